import { latestOnly } from "./api.js";
import { disputeCard } from "./dispute-card.js";
import { act, button, hint } from "../shared/console-parts.js";
import { el, fill } from "../shared/dom.js";
import { errorLine } from "../shared/forms.js";
import { t } from "../shared/i18n.js";

/** Showing an open dispute costs a model call. */
const CARDS_AT_ONCE = 10;

/** @returns {import("./types.js").Tab} */
export function disputesTab() {
  const get = latestOnly();
  const problem = errorLine();
  const summary = el("p", { class: "hint" });
  const list = el("div", { id: "dispute-list", class: "stack" });
  const more = button("more", t("desk.more"), () => draw(shown + CARDS_AT_ONCE));
  /**
   * Kept across reloads of the list, with their drafts and fresh answers.
   * @type {Map<number, import("./dispute-card.js").DisputeCard>}
   */
  const cards = new Map();
  /** @type {{reviewer: string | null, disputes: import("./types.js").Dispute[]}} */
  let queue = { reviewer: null, disputes: [] };
  let filter = "open";
  let shown = CARDS_AT_ONCE;

  /**
   * A decided card stays where it is, so that it can be followed up or undone.
   * @param {import("./types.js").Dispute} changed
   * @returns {void}
   */
  function onChange(changed) {
    queue.disputes = Array.from(queue.disputes, (dispute) => {
      if (dispute.id === changed.id) return changed;
      return dispute.word === changed.word ? { ...dispute, facts: changed.facts } : dispute;
    });
    for (const card of cards.values()) card.follow(changed);
    summarise();
  }

  /** @returns {void} */
  function summarise() {
    const count = queue.disputes.filter(({ status }) => (status === "open") === (filter === "open")).length;
    fill(summary, t(`disputes.count_${filter}`, { count }), queue.reviewer && ` · ${t("disputes.reviewer", { model: queue.reviewer })}`);
  }

  /**
   * @param {number} count
   * @returns {void}
   */
  function draw(count) {
    shown = count;
    const nodes = Array.from(queue.disputes.slice(0, shown), (dispute) => {
      const card = cards.get(dispute.id) ?? disputeCard(dispute, queue.reviewer !== null, onChange);
      cards.set(dispute.id, card);
      card.show(dispute);
      return card.node;
    });
    fill(list, nodes.length ? nodes : el("div", { class: "card" }, hint(t(`disputes.none_${filter}`))));
    more.hidden = shown >= queue.disputes.length;
    summarise();
  }

  /**
   * @param {string} status
   * @returns {Promise<void>}
   */
  async function load(status) {
    const reply = await get(`disputes?status=${status}`);
    if (!reply) return;
    const count = status === filter ? shown : CARDS_AT_ONCE;
    [queue, filter] = [reply, status];
    for (const chip of chips) chip.ariaPressed = String(chip.value === filter);
    draw(count);
  }

  const chips = Array.from(["open", "decided"], (status) => {
    const onclick = act(problem, () => load(status));
    return el("button", { id: `disputes-${status}`, class: "chip", value: status, onclick }, t(`disputes.${status}`));
  });
  return { content: [el("div", { class: "actions" }, chips, summary), problem, list, more], refresh: () => load(filter) };
}
