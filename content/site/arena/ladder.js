// A player's ladder: for each skill, the stage reached and the evidence for it.
import { pagePath } from "./api.js";
import { named, stateTag } from "./parts.js";
import { hint } from "../shared/console-parts.js";
import { el } from "../shared/dom.js";
import { t } from "../shared/i18n.js";

const STAGES = ["not_acquired", "understood", "guided", "independent", "consolidating", "retained", "mastered"];

/**
 * @param {string} label Such as "DLM-2026-014".
 * @param {number | null} [turn]
 * @returns {HTMLElement} A link to a league match, or to one turn of it.
 */
export function recordLink(label, turn = null) {
  const path = pagePath("league", label);
  if (turn === null) return el("a", { href: path }, label);
  return el("a", { href: `${path}#turn-${turn}` }, `${label} · ${t("match.turn", { number: turn })}`);
}

/**
 * @param {import("./types.js").Evidence} evidence
 * @returns {HTMLElement}
 */
function evidenceItem({ match, turn, kind, note, stage_after, relapse, by_owner }) {
  const byline = el(
    "p",
    { class: "byline" },
    match && recordLink(match, turn),
    el("b", {}, named("evidence", kind)),
    el("span", {}, t("ladder.after", { stage: named("stage", stage_after) })),
    relapse && stateTag("relapse"),
    by_owner && stateTag("by_owner"),
  );
  return el("li", {}, byline, note && el("p", { class: "quoted" }, note));
}

/**
 * @param {import("./types.js").Skill} skill
 * @returns {HTMLElement}
 */
function skillItem({ title, stage, carried_over, needs, evidence }) {
  const reached = STAGES.indexOf(stage);
  const steps = Array.from(STAGES, (name, at) =>
    el("li", { "data-reached": at <= reached, "aria-current": at === reached && "step" }, el("span", {}, t(`stage.${name}`))),
  );
  const proof = el(
    "details",
    {},
    el("summary", {}, t("ladder.evidence", { count: evidence.length })),
    el("ol", { class: "notes" }, Array.from(evidence, evidenceItem)),
  );
  return el(
    "li",
    { class: "skill", "data-stage": stage },
    el("div", { class: "heading" }, el("h4", {}, title), el("p", { class: "byline" }, carried_over && stateTag("carried_over"), el("b", {}, named("stage", stage)))),
    el("ol", { class: "ladder", "aria-label": title }, steps),
    needs && hint(t("ladder.needs", { needs })),
    evidence.length > 0 && proof,
  );
}

/**
 * @param {import("./types.js").Player} player
 * @returns {HTMLElement}
 */
export function ladderCard({ name, skills }) {
  return el("article", { class: "card" }, el("h3", {}, name), el("ul", { class: "stack" }, Array.from(skills, skillItem)));
}
