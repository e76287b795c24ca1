import { desk } from "./desk-api.js";
import { act, card, statusLine, table, wordLink } from "./desk-parts.js";
import { el, fill } from "./dom.js";
import { errorLine, field } from "./forms.js";
import { formatDate, t } from "./i18n.js";

/**
 * @typedef {import("./desk-types.js").ScheduledDay} Day
 * @typedef {(schedule: {days: Day[]}) => void} Show
 */

/**
 * @param {HTMLSelectElement[]} pickers
 * @param {Show} show
 * @returns {HTMLElement}
 */
function swapCard([first, second], show) {
  const problem = errorLine();
  const status = statusLine();
  const onsubmit = act(problem, async () => {
    fill(status);
    const days = { a: Number(first.value), b: Number(second.value) };
    if (days.a === days.b) return fill(problem, t("schedule.same_day"));
    show(await desk("schedule/swap", days));
    fill(status, t("schedule.swapped", days));
  });
  const submit = el("div", { class: "actions" }, el("button", { id: "swap", class: "button" }, t("schedule.swap")));
  const form = el("form", { class: "stack", onsubmit }, field(t("schedule.first"), first), field(t("schedule.second"), second), submit);
  return card(t("schedule.swap_title"), form, problem, status);
}

/**
 * @param {Show} show
 * @returns {HTMLElement}
 */
function importCard(show) {
  const problem = errorLine();
  const status = statusLine();
  const text = el("textarea", { id: "import-text", class: "code", rows: 6, required: true, spellcheck: "false" });
  const file = el("input", { id: "import-file", type: "file", accept: ".txt,.csv,text/plain,text/csv" });
  const read = async () => {
    text.value = (await file.files?.[0]?.text()) ?? text.value;
  };
  file.addEventListener("change", act(problem, read));
  const onsubmit = act(problem, async () => {
    fill(status);
    show(await desk("schedule/import", { text: text.value }));
    fill(status, t("schedule.imported"));
  });
  const form = el(
    "form",
    { class: "stack", onsubmit },
    field(t("schedule.list"), text, t("schedule.list_hint")),
    field(t("schedule.file"), file),
    el("div", { class: "actions" }, el("button", { id: "import", class: "button" }, t("schedule.import"))),
  );
  return card(t("schedule.import_title"), form, problem, status);
}

/** @returns {import("./desk-types.js").Tab} */
export function scheduleTab() {
  const list = el("div", { id: "schedule-days" });
  const pickers = Array.from(["swap-a", "swap-b"], (id) => el("select", { id, required: true }));

  /** @type {Show} */
  function show({ days }) {
    const dateOf = (/** @type {Day} */ day) => formatDate(day.date, { month: "short", day: "numeric", weekday: "short" });
    fill(
      list,
      table(t("schedule.days"), days, [
        ["number", (day) => day.number, "number"],
        ["date", dateOf],
        ["word", (day) => [wordLink(day.word, day.name), " ", day.locked && el("span", { class: "tag" }, t("schedule.locked"))], "prose"],
      ]),
    );
    const free = days.filter((day) => !day.locked);
    for (const [index, picker] of pickers.entries()) {
      const chosen = free.find((day) => String(day.number) === picker.value) ?? free[index];
      const options = Array.from(free, (day) =>
        el("option", { value: day.number, selected: day === chosen }, `${day.number} · ${dateOf(day)} · ${day.name}`),
      );
      fill(picker, options);
    }
  }

  const tools = el("div", { class: "stack" }, swapCard(pickers, show), importCard(show));
  return {
    content: [el("div", { class: "columns" }, card(t("schedule.days"), list), tools)],
    refresh: async () => show(await desk("schedule")),
  };
}
