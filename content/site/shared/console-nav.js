// The language and the header controls that the desk and the arena share.
import { byId, el, fill } from "./dom.js";
import { lang, LANGUAGES, loadLanguage, preferredLanguage, t } from "./i18n.js";
import { icon } from "./icons.js";
import { remember } from "./storage.js";
import { themeSwitch } from "./theme.js";

const RETRY_MS = 3000;

/**
 * Loads Japanese or English, and keeps trying: without strings there is no way to word an error.
 * @param {...string} sets Further files of strings, each named without its language.
 * @returns {Promise<void>}
 */
export async function loadStrings(...sets) {
  for (;;) {
    try {
      return await loadLanguage(preferredLanguage() === "ja" ? "ja" : "en", ["shared/strings", "shared/console-strings", ...sets]);
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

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
    themeSwitch(),
  );
}
