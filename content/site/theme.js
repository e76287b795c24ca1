import { remember } from "./storage.js";

const root = document.documentElement;
const systemDark = matchMedia("(prefers-color-scheme: dark)");

/** @returns {boolean} */
export function isDark() {
  return root.dataset.theme ? root.dataset.theme === "dark" : systemDark.matches;
}

/**
 * Switches between light and dark. Switching back to the system's theme follows the system again.
 * @returns {void}
 */
export function toggleTheme() {
  const dark = !isDark();
  if (dark === systemDark.matches) delete root.dataset.theme;
  else root.dataset.theme = dark ? "dark" : "light";
  remember("theme", root.dataset.theme ?? null);
}
