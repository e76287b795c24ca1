import { el, fill } from "../shared/dom.js";
import { t } from "../shared/i18n.js";
import { sendOnEnter } from "../shared/ime.js";

/**
 * Unsent text by game, which outlives a change of page or language.
 * @type {Record<string, string>}
 */
const drafts = {};

/**
 * @typedef {object} Composer
 * @property {HTMLElement} node
 * @property {HTMLInputElement} input
 * @property {(text?: string, aside?: string) => void} notify Shows a reply, or clears it.
 */

/**
 * The question box, with a line above it for replies that use no turn.
 * @param {string | number} gameId
 * @param {(text: string) => Promise<boolean>} ask Resolves to whether the text is done with.
 * @returns {Composer}
 */
export function createComposer(gameId, ask) {
  const input = el("input", {
    id: "question",
    type: "text",
    autocomplete: "off",
    enterkeyhint: "send",
    placeholder: t("ask.placeholder"),
    "aria-label": t("ask.label"),
    value: drafts[gameId],
  });
  input.addEventListener("input", () => (drafts[gameId] = input.value));
  const notice = el("div", { id: "notice", role: "status" });

  /** @returns {Promise<void>} */
  async function send() {
    // The input is never disabled, which would close the on-screen keyboard.
    input.focus();
    const sent = input.value;
    if (!(await ask(sent.trim()))) return;
    // Keep whatever was typed while waiting.
    if (input.value.startsWith(sent)) input.value = input.value.slice(sent.length);
    drafts[gameId] = input.value;
  }

  const button = el("button", { id: "ask", class: "button primary" }, t("ask.send"));
  const node = el("form", { id: "ask-form", class: "composer" }, notice, el("div", { class: "ask-row" }, input, button));
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  sendOnEnter(input, send);

  return {
    node,
    input,
    notify(text, aside) {
      fill(notice, text && el("p", { class: "notice" }, text, " ", aside && el("small", {}, aside)));
    },
  };
}
