// A run's state and controls, as both the front page and the run's own page show them.
import { get, pagePath, post } from "./api.js";
import { capInput, typed } from "./fields.js";
import { stateTag } from "./parts.js";
import { act, button, meanwhile, money, statusLine } from "../shared/console-parts.js";
import { openDialog } from "../shared/dialog.js";
import { announce, el } from "../shared/dom.js";
import { errorLine, field } from "../shared/forms.js";
import { lang, serverMessage, t } from "../shared/i18n.js";

/** @typedef {import("./types.js").Run} Run */

/**
 * @param {Run} run
 * @returns {string}
 */
export function startedAt(run) {
  return new Date(run.created_at).toLocaleString(lang, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * @param {Run} run
 * @param {boolean} admin
 * @returns {HTMLElement}
 */
export function runTags(run, admin) {
  const state = (run.waiting && "waiting") || (run.playing && "playing") || run.status;
  return el("p", { class: "byline" }, stateTag(state), admin && run.published && stateTag("published"));
}

/**
 * @param {Run} run
 * @returns {HTMLElement}
 */
export function runProgress({ matches, cost_usd, cap_usd }) {
  return el(
    "p",
    { class: "byline" },
    matches.planned > 1 && el("progress", { max: matches.planned, value: matches.complete, "aria-hidden": "true" }),
    el("span", {}, t("run.progress", { count: matches.planned, complete: matches.complete })),
    cost_usd !== null && el("span", {}, t(cap_usd === null ? "run.cost" : "run.spent", { cost: money(cost_usd), cap: money(cap_usd) })),
  );
}

/**
 * @param {Run} run
 * @returns {HTMLElement[]}
 */
export function runNotes({ playing, stop_reason, warnings, japanese }) {
  const say = (/** @type {string} */ english) => serverMessage(english, japanese).text;
  const stopped = stop_reason && !playing ? [t("run.stop_reason", { reason: say(stop_reason) })] : [];
  return Array.from([...stopped, ...Array.from(warnings, say)], (text) => el("p", { class: "aside" }, text));
}

/**
 * Opens the seat that waits. A run does not say which match has it, so the list is searched.
 * @param {Run} run
 * @returns {Promise<void>}
 */
async function takeSeat({ run }) {
  for (let from = 0; ; ) {
    /** @type {import("./types.js").RunDetail} */
    const { matches, total } = await get(`/runs/${encodeURIComponent(run)}?from=${from}`);
    const waiting = matches.find((match) => match.state === "waiting");
    if (waiting) return location.assign(pagePath("seat", waiting.id));
    from += matches.length;
    if (matches.length === 0 || from >= total) return location.assign(pagePath("runs", run));
  }
}

/**
 * @param {Run} run
 * @param {(body: object) => Promise<void>} resume
 * @returns {void}
 */
function askToResume(run, resume) {
  const cap = capInput("resume-cap", run.cap_usd ?? "");
  const problem = errorLine();
  const status = statusLine();
  const onsubmit = act(problem, async () => {
    await meanwhile(status, t("start.starting"), resume({ cap: typed(cap) || null }));
    dialog.close();
  });
  const form = el(
    "form",
    { class: "stack", onsubmit },
    field(t("start.cap"), cap, t("run.resume_hint")),
    runProgress(run),
    problem,
    status,
    el("div", { class: "actions" }, el("button", { id: "resume-submit", class: "button primary" }, t("run.resume"))),
  );
  const dialog = openDialog("resume", t("run.resume_title"), form);
}

/**
 * @param {Run} run
 * @param {() => Promise<void>} refresh
 * @param {boolean} [publishing] Whether to offer publishing too.
 * @returns {HTMLElement | null}
 */
export function runControls(run, refresh, publishing = false) {
  const problem = errorLine();

  /**
   * @param {string} action
   * @param {string} news Names a `run.` string.
   * @param {object} [body]
   * @returns {Promise<void>}
   */
  async function change(action, news, body) {
    await post(`/runs/${encodeURIComponent(run.run)}/${action}`, body);
    await refresh();
    announce(t(`run.${news}`));
    // The pressed button has been redrawn, which drops the keyboard focus.
    const card = `[data-run="${CSS.escape(run.run)}"]`;
    const next = document.querySelector(`${card} .${action}`) ?? document.querySelector(`${card} .button`);
    if (next instanceof HTMLElement) setTimeout(() => next.focus({ preventScroll: true }));
  }

  const publish = () => change("publish", run.published ? "now_private" : "now_public", { published: !run.published });
  const resume = () => askToResume(run, (body) => change("resume", "resumed", body));
  const buttons = [
    run.waiting && button("primary take-seat", t("seat.take"), act(problem, () => takeSeat(run))),
    run.playing && button("danger stop", t("run.stop"), act(problem, () => change("stop", "stopping"))),
    !run.playing && run.status === "stopped" && button("resume", t("run.resume"), resume),
    publishing && button("publish", t(run.published ? "run.unpublish" : "run.publish"), act(problem, publish)),
  ];
  return buttons.some(Boolean) ? el("div", { class: "stack" }, problem, el("div", { class: "actions" }, buttons)) : null;
}
