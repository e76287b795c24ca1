// A text with Preview and Save: a sheet, a word or the rules.
import { deskJob } from "./api.js";
import { act, button, hint, meanwhile, statusLine } from "../shared/console-parts.js";
import { previewReport } from "./preview.js";
import { el, fill } from "../shared/dom.js";
import { errorLine, field } from "../shared/forms.js";
import { t } from "../shared/i18n.js";

/**
 * @typedef {object} Editor
 * @property {HTMLElement} node
 * @property {HTMLTextAreaElement} input
 * @property {HTMLButtonElement} saveButton
 * @property {() => boolean} edited Whether it holds typing that is not saved.
 * @property {(text: string) => void} open Starts again with this text.
 * @property {(text: string) => void} offer Takes this text, unless that would lose some typing.
 */

/** @type {Editor[]} */
const editors = [];

addEventListener("beforeunload", (event) => {
  if (editors.some((one) => one.edited())) event.preventDefault();
});

/**
 * @param {object} options
 * @param {string} options.id
 * @param {string} options.label
 * @param {number} options.rows
 * @param {boolean} [options.code]
 * @param {(text: string) => object} options.preview The body of the preview's request.
 * @param {(text: string) => Promise<import("../shared/dom.js").Child | void>} options.save May return something to show.
 * @returns {Editor}
 */
export function editor({ id, label, rows, code, preview, save }) {
  const input = el("textarea", { id, rows, class: code && "code", spellcheck: "false", autocapitalize: "off" });
  const problem = errorLine();
  const status = statusLine();
  const remarks = el("div", { class: "output" });
  const report = el("div", { class: "output stack preview-report" });
  let untouched = "";
  let previewed = "";
  let opened = 0;

  /** @returns {void} */
  function markStale() {
    report.classList.toggle("stale", input.value !== previewed);
  }

  /** @returns {Promise<void>} */
  async function runPreview() {
    const [text, turn] = [input.value, opened];
    const reply = await meanwhile(status, t("preview.running"), deskJob("preview", preview(text)));
    if (turn !== opened) return;
    previewed = text;
    fill(report, el("p", { class: "notice stale-note" }, t("preview.stale")), previewReport(reply));
    fill(status, t("preview.done"));
    markStale();
  }

  /** @returns {Promise<void>} */
  async function runSave() {
    const [text, turn] = [input.value, opened];
    fill(status);
    const remark = await save(text);
    if (turn !== opened) return;
    untouched = text;
    fill(remarks, remark ?? null);
    fill(status, t("editor.saved"));
  }

  input.addEventListener("input", () => {
    markStale();
    if (status.textContent !== t("preview.running")) fill(status);
  });
  const saveButton = button("primary save", t("editor.save"), act(problem, runSave));
  const actions = el("div", { class: "actions" }, button("preview", t("editor.preview"), act(problem, runPreview)), saveButton);

  /** @type {Editor} */
  const self = {
    node: el("div", { class: "stack" }, field(label, input), actions, hint(t("editor.hint")), problem, status, remarks, report),
    input,
    saveButton,
    edited: () => input.value !== untouched,
    open(text) {
      opened += 1;
      for (const node of [problem, status, remarks, report]) fill(node);
      input.value = untouched;
      self.offer(text);
    },
    offer(text) {
      if (self.edited()) return;
      input.value = text;
      // Read back, because a textarea changes line endings.
      untouched = input.value;
      markStale();
    },
  };
  editors.push(self);
  return self;
}
