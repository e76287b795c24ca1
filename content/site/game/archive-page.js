import { api } from "../shared/api.js";
import { el } from "../shared/dom.js";
import { daySquare, starLegend } from "./hoshitori.js";
import { formatDate, lang, t } from "../shared/i18n.js";

/** @typedef {import("../shared/types.js").Day} Day */

/**
 * @param {Day[]} days One month's, oldest first.
 * @returns {HTMLElement}
 */
function calendar(days) {
  const firstWeekday = lang === "es" || lang === "zh" ? 1 : 0;
  // 2023 began on the first day of an English week.
  const weekdays = Array.from({ length: 7 }, (_, index) =>
    el("span", {}, formatDate(`2023-01-0${1 + firstWeekday + index}`, { weekday: "short" })),
  );
  const squares = Array.from(days, (day) => {
    const square = daySquare(day);
    square.style.gridColumn = String(1 + ((new Date(day.date).getUTCDay() + 7 - firstWeekday) % 7));
    return square;
  });
  return el(
    "section",
    { class: "card" },
    el("h2", {}, formatDate(days[0].date, { year: "numeric", month: "long" })),
    el("div", { class: "weekdays", "aria-hidden": "true" }, weekdays),
    el("ol", { class: "hoshitori" }, squares),
  );
}

/** @returns {Promise<import("../shared/types.js").Page>} */
export async function archivePage() {
  /** @type {{days: Day[]}} */
  const { days } = await api("/api/twenty/days");
  /** @type {Record<string, Day[]>} */
  const months = {};
  for (const day of days) (months[day.date.slice(0, "YYYY-MM".length)] ??= []).unshift(day);

  const title = t("nav.archive");
  const node = el(
    "div",
    { id: "archive", class: "page" },
    el("header", {}, el("h1", {}, title), el("p", {}, t("archive.lead")), starLegend()),
    el("div", { class: "columns" }, Array.from(Object.values(months), calendar)),
  );
  return { title, node };
}
