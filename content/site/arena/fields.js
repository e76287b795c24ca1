// The controls of the forms that start a run.
import { button, hint } from "../shared/console-parts.js";
import { el } from "../shared/dom.js";
import { field } from "../shared/forms.js";
import { t } from "../shared/i18n.js";
import { icon } from "../shared/icons.js";
import { sendOnEnter } from "../shared/ime.js";

/** The model name that seats the admin. */
export const HUMAN = "human";
/** The id of the list of suggested models. */
export const SUGGESTIONS = "known-models";

/**
 * A name or an amount as meant: a Japanese keyboard may have typed it full-width.
 * @param {HTMLInputElement} input
 * @returns {string}
 */
export function typed(input) {
  return input.value.normalize("NFKC").trim();
}

/**
 * @param {string} id
 * @param {string} value
 * @param {boolean} [required]
 * @returns {HTMLInputElement}
 */
export function capInput(id, value, required = false) {
  return el("input", { id, value, required, inputmode: "decimal", autocomplete: "off" });
}

/**
 * @param {string} id
 * @param {number} value
 * @param {number} [min]
 * @returns {HTMLInputElement}
 */
export function countInput(id, value, min = 1) {
  return el("input", { id, type: "number", value, min, step: 1, required: true });
}

/**
 * A line of prose, where the Enter that confirms an IME conversion must not start a run.
 * @param {string} id
 * @param {boolean} [required]
 * @returns {HTMLInputElement}
 */
export function proseInput(id, required = false) {
  const input = el("input", { id, required, autocomplete: "off" });
  sendOnEnter(input, () => input.form?.requestSubmit());
  return input;
}

/**
 * @param {string} id
 * @param {boolean} [required]
 * @returns {HTMLInputElement}
 */
export function modelInput(id, required = true) {
  const plain = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  return el("input", { id, required, list: SUGGESTIONS, placeholder: "provider/model", ...plain });
}

/**
 * @param {string} id
 * @param {string} label
 * @returns {{node: HTMLElement, box: HTMLInputElement}}
 */
export function checkbox(id, label) {
  const box = el("input", { id, type: "checkbox" });
  return { node: el("label", { class: "check" }, box, label), box };
}

/**
 * A seat for a model, or for the admin.
 * @param {string} id
 * @param {string} label
 * @returns {{node: HTMLElement, read: () => string}}
 */
export function seatField(id, label) {
  const input = modelInput(id);
  const myself = checkbox(`${id}-myself`, t("start.myself"));
  myself.box.ariaLabel = `${t("start.myself")} (${label})`;
  myself.box.addEventListener("change", () => (input.disabled = myself.box.checked));
  const node = field(label, input);
  node.classList.add("seat-field");
  node.append(myself.node);
  return { node, read: () => (myself.box.checked ? HUMAN : typed(input)) };
}

/**
 * One model or several.
 * @param {string} id Its inputs are `id`-1, `id`-2 and so on.
 * @param {{label: string, add: string, note: string}} wording
 * @returns {{node: HTMLElement, first: HTMLInputElement, read: () => string[]}}
 */
export function modelList(id, { label, add, note }) {
  const first = modelInput(`${id}-1`);
  first.ariaLabel = label;
  const rows = el("div", { class: "field" }, first);
  let made = 1;
  const more = button("add", add, () => {
    const input = modelInput(`${id}-${++made}`, false);
    input.ariaLabel = `${label} ${made}`;
    const onclick = () => {
      row.remove();
      more.focus();
    };
    const remove = el("button", { class: "icon-button", type: "button", "aria-label": t("form.remove"), onclick }, icon("close"));
    const row = el("div", { class: "removable" }, input, remove);
    rows.append(row);
    input.focus();
  });
  more.className = "text-button add";
  const node = el("fieldset", { class: "field" }, el("legend", {}, label), rows, el("div", { class: "heading" }, hint(note), more));
  return { node, first, read: () => Array.from(rows.querySelectorAll("input"), typed).filter(Boolean) };
}
