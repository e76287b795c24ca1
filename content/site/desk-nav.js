// The header controls that the desk and the arena share.
import { byId, el, fill } from "./dom.js";
import { lang, LANGUAGES, t } from "./i18n.js";
import { icon } from "./icons.js";
import { remember } from "./storage.js";
import { isDark, toggleTheme } from "./theme.js";

/**
 * @param {HTMLElement[]} links Shown before the account, language and theme controls.
 * @returns {void}
 */
export function renderNav(...links) {
  const other = lang === "ja" ? "en" : "ja";
  const switchLanguage = () => {
    remember("lang", other);
    location.reload();
  };
  const theme = el("button", { id: "theme", class: "icon-button", "aria-label": t("nav.dark"), title: t("nav.dark") }, icon("theme"));
  theme.ariaPressed = String(isDark());
  theme.addEventListener("click", () => {
    toggleTheme();
    theme.ariaPressed = String(isDark());
  });
  fill(
    byId("nav"),
    ...links,
    el("a", { class: "icon-button", href: "/account" }, icon("account"), el("span", { class: "nav-label" }, t("nav.account"))),
    el(
      "button",
      { id: "language", class: "icon-button", lang: other, onclick: switchLanguage },
      icon("language"),
      el("span", { class: "nav-label" }, LANGUAGES[other]),
    ),
    theme,
  );
}
