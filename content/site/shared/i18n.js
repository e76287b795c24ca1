import { api, ApiError } from "./api.js";
import { recall } from "./storage.js";

/** @type {Record<string, string>} */
export const LANGUAGES = { ja: "日本語", en: "English", es: "Español", zh: "中文", ko: "한국어" };

/** The language in use. */
export let lang = "en";

/** @type {Record<string, string | Record<string, string>>} */
let strings = {};

/**
 * The remembered language, else the browser's first that the site has.
 * @returns {string}
 */
export function preferredLanguage() {
  const tags = [recall("lang") ?? "", ...navigator.languages, document.documentElement.lang];
  const codes = Array.from(tags, (tag) => tag.toLowerCase().split("-")[0]);
  return codes.find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";
}

/**
 * A warning or an error from the server, in the page's language if the server sent it in that too.
 * @param {string} english
 * @param {Record<string, string>} japanese
 * @returns {{text: string, lang: string}}
 */
export function serverMessage(english, japanese) {
  return lang === "ja" && Object.hasOwn(japanese, english) ? { text: japanese[english], lang } : { text: english, lang: "en" };
}

/**
 * Loads a language's strings. On failure the current language stays.
 * @param {string} code
 * @param {string[]} [sets] The files to merge, each named without its language.
 * @returns {Promise<void>}
 */
export async function loadLanguage(code, sets = ["shared/strings"]) {
  const files = await Promise.all(Array.from(sets, (set) => api(`/assets/${set}-${code}.json`)));
  strings = Object.assign({}, ...files);
  lang = code;
  document.documentElement.lang = code;
}

/**
 * Fills in `{name}` placeholders.
 * @param {string} template
 * @param {Record<string, string | number>} values
 * @returns {string}
 */
export function interpolate(template, values) {
  return template.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}

/**
 * Looks a string up. `values.count` chooses among plural forms.
 * @param {string} id
 * @param {Record<string, string | number>} [values]
 * @returns {string}
 */
export function t(id, values = {}) {
  const entry = strings[id] ?? id;
  if (typeof entry === "string") return interpolate(entry, values);
  const count = Number(values.count);
  const form = entry[new Intl.PluralRules(lang).select(count)] ?? entry.other;
  return interpolate(form, { ...values, count: count.toLocaleString(lang) });
}

/**
 * What to tell the player about a failure.
 * @param {unknown} error
 * @param {string} [fallback] The code to use for one that has no translation.
 * @returns {string}
 */
export function errorText(error, fallback = "internal") {
  if (!(error instanceof ApiError)) console.error(error);
  const known = error instanceof ApiError && `error.${error.code}` in strings;
  return t(`error.${known ? error.code : fallback}`);
}

/**
 * Formats a calendar date, which must not shift with the reader's time zone.
 * @param {string} date Such as "2026-12-25".
 * @param {Intl.DateTimeFormatOptions} [options]
 * @returns {string}
 */
export function formatDate(date, options = { month: "long", day: "numeric" }) {
  return new Date(`${date}T00:00:00Z`).toLocaleDateString(lang, { ...options, timeZone: "UTC" });
}

/**
 * @param {number} share From 0 to 1.
 * @returns {string}
 */
export function formatPercent(share) {
  return share.toLocaleString(lang, { style: "percent" });
}
