import { el, spoken } from "../shared/dom.js";
import { formatPercent, lang, t } from "../shared/i18n.js";

const NO_FIGURE = "–";

/**
 * A row of headline numbers.
 * @param {[label: string, value: string | number][]} items
 * @returns {HTMLElement}
 */
export function figures(items) {
  return el(
    "dl",
    { class: "figures" },
    Array.from(items, ([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value.toLocaleString(lang)))),
  );
}

/**
 * @param {number} part
 * @param {number} whole
 * @returns {string}
 */
export function rate(part, whole) {
  return whole ? formatPercent(part / whole) : NO_FIGURE;
}

/**
 * @param {number[]} counts
 * @returns {string} The mean number of questions in a win.
 */
export function average(counts) {
  const wins = counts.reduce((sum, count) => sum + count, 0);
  const questions = counts.reduce((sum, count, index) => sum + count * (index + 1), 0);
  return wins ? (questions / wins).toLocaleString(lang, { maximumFractionDigits: 1 }) : NO_FIGURE;
}

/**
 * Wins by the number of questions they took.
 * @param {number[]} counts Index 0 is a win with one question.
 * @param {number} [own] The player's number of questions, to point out.
 * @returns {HTMLElement}
 */
export function histogram(counts, own) {
  const tallest = Math.max(1, ...counts);
  const columns = Array.from(counts, (count, index) => {
    const used = index + 1;
    const mine = used === own;
    const label = `${t("result.won_in", { count: used })}: ${count}`;
    const showCount = count > 0 && (tallest < 100 || mine || count === tallest);
    const bar = el("span", { class: "bar", "aria-hidden": "true" }, el("span", {}, showCount && count));
    bar.style.height = `${(100 * count) / tallest}%`;
    return el(
      "li",
      { class: mine && "own", title: label, "aria-hidden": !count && "true" },
      bar,
      el("span", { class: "tick", "aria-hidden": "true" }, (mine || used === 1 || used % 5 === 0) && used),
      mine && el("span", { class: "tick you", "aria-hidden": "true" }, t("histogram.you")),
      spoken(mine ? `${label} (${t("histogram.you")})` : label),
    );
  });
  return el("figure", { class: "histogram" }, el("ol", {}, columns), el("figcaption", {}, t("histogram.caption")));
}
