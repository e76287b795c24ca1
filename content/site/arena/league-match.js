// The record of one league match: its eight steps, and who did each.
import { enter, get, post } from "./api.js";
import { serverHtml, stateTag } from "./parts.js";
import { act, button, meanwhile, statusLine } from "../shared/console-parts.js";
import { el } from "../shared/dom.js";
import { errorLine } from "../shared/forms.js";
import { t } from "../shared/i18n.js";

/** @typedef {import("./types.js").Step} Step */

/**
 * @param {Step} step
 * @returns {HTMLElement}
 */
function stepCard({ number, title, by, done, html }) {
  return el(
    "section",
    { id: `step-${number}`, class: "card step", "data-done": done },
    el(
      "div",
      { class: "heading" },
      el("h2", {}, el("span", { class: "step-number" }, number), " ", title),
      el("p", { class: "byline" }, by.length > 0 && t("step.by", { names: by.join(" · ") }), !done && stateTag("pending")),
    ),
    html && serverHtml(html),
  );
}

/**
 * @param {string} label
 * @returns {Promise<import("./types.js").Page>}
 */
export async function leagueMatchPage(label) {
  const path = `/league/matches/${label}`;
  /** @type {import("./types.js").LeagueMatch} */
  const { title, state, preface_html, steps, afterword_html } = await get(path);
  const problem = errorLine();
  const status = statusLine();
  const resume = act(problem, async () => enter(await meanwhile(status, t("start.starting"), post(`${path}/resume`))));
  const links = Array.from(steps, (step) =>
    el("a", { class: "chip", href: `#step-${step.number}`, "data-done": step.done }, el("b", {}, step.number), step.title),
  );
  return {
    title,
    trail: [["/arena/league", t("home.league")]],
    narrow: true,
    content: [
      el("div", { class: "heading" }, stateTag(state), state === "unfinished" && button("primary resume", t("step.resume"), resume)),
      problem,
      status,
      el("nav", { class: "choices steps", "aria-label": t("step.all") }, links),
      preface_html && el("div", { class: "card" }, serverHtml(preface_html)),
      ...Array.from(steps, stepCard),
      afterword_html && el("div", { class: "card" }, serverHtml(afterword_html)),
    ],
  };
}
