import { el } from "./dom.js";
import { t } from "./i18n.js";
import { icon } from "./icons.js";
import { remember } from "./storage.js";

const root = document.documentElement;
const systemDark = matchMedia("(prefers-color-scheme: dark)");

/** @returns {boolean} */
function isDark() {
  return root.dataset.theme ? root.dataset.theme === "dark" : systemDark.matches;
}

/**
 * Switches between light and dark. Switching back to the system's theme follows the system again.
 * @returns {void}
 */
function toggleTheme() {
  const dark = !isDark();
  if (dark === systemDark.matches) delete root.dataset.theme;
  else root.dataset.theme = dark ? "dark" : "light";
  remember("theme", root.dataset.theme ?? null);
}

/** @returns {HTMLElement} */
export function themeSwitch() {
  const label = t("nav.dark");
  const button = el("button", { id: "theme", class: "icon-button", "aria-label": label, title: label }, icon("theme"));
  button.ariaPressed = String(isDark());
  button.addEventListener("click", () => {
    toggleTheme();
    button.ariaPressed = String(isDark());
  });
  return button;
}
