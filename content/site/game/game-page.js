import { api } from "../shared/api.js";
import { noteDay } from "./banners.js";
import { el } from "../shared/dom.js";
import { lang, t } from "../shared/i18n.js";
import { playSheet } from "./play.js";
import { resultSheet } from "./result.js";
import { refreshSite, site, siteEvents } from "../shared/site.js";
import { createStage } from "./stage.js";

/** @typedef {import("../shared/types.js").Game} Game */

/**
 * @param {Game} game
 * @returns {string}
 */
function phase(game) {
  if (game.status !== "playing") return "over";
  return game.questions.length ? "playing" : "opening";
}

/**
 * Today's game, or the game of the day in the address.
 * @param {AbortSignal} signal
 * @param {string[]} match
 * @returns {Promise<import("../shared/types.js").Page>}
 */
export async function gamePage(signal, [, number]) {
  /** @type {Game} */
  const game = await api("/api/twenty/games", { lang, number: number ? Number(number) : undefined });
  noteDay(game.number);
  if (game.number > site.today.number) refreshSite();

  const stage = createStage(game);
  const sheet = game.status === "playing" ? playSheet(game, stage, update) : resultSheet(game);
  const node = el("div", { id: "game", class: "game", "data-phase": phase(game) }, stage.node, sheet);
  stage.show(game);

  /**
   * @param {Game} next
   * @returns {void}
   */
  function update(next) {
    node.dataset.phase = phase(next);
    stage.show(next);
    if (next.status === "playing" || !sheet.isConnected) return;
    const result = resultSheet(next);
    sheet.replaceWith(result);
    node.classList.add("just-finished");
    scrollTo(0, 0);
    result.querySelector("h2")?.focus({ preventScroll: true });
  }

  /**
   * After midnight "/" means another game, so this one moves to its own address and survives a reload.
   * @returns {void}
   */
  function keepAddress() {
    if (site.today.number > game.number) history.replaceState(null, "", `/day/${game.number}`);
  }
  siteEvents.addEventListener("change", keepAddress, { signal });

  /** @returns {void} */
  function mounted() {
    const typing = matchMedia("(pointer: fine)").matches && document.activeElement === document.body;
    if (typing) document.getElementById("question")?.focus();
  }
  return { title: t("day.number", { number: game.number }), node, mounted };
}
