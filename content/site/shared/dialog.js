import { el } from "./dom.js";
import { t } from "./i18n.js";
import { icon } from "./icons.js";

/**
 * Opens a modal dialog, which leaves the document when it closes.
 * @param {string} id
 * @param {string} title
 * @param {...import("./dom.js").Child} content
 * @returns {HTMLDialogElement}
 */
export function openDialog(id, title, ...content) {
  const close = el("button", { class: "icon-button", type: "button", "aria-label": t("close") }, icon("close"));
  const dialog = el(
    "dialog",
    { id, "aria-labelledby": `${id}-title` },
    el("header", {}, el("h2", { id: `${id}-title` }, title), close),
    content,
  );
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before something that cannot be undone. The safe choice has the focus.
 * @param {{title: string, text: string, action: string}} wording
 * @returns {Promise<boolean>}
 */
export function confirmAction({ title, text, action }) {
  const buttons = el(
    "form",
    { method: "dialog", class: "actions" },
    el("button", { id: "confirm-no", class: "button", autofocus: true }, t("cancel")),
    el("button", { id: "confirm-yes", class: "button primary", value: "yes" }, action),
  );
  const dialog = openDialog("confirm", title, el("p", {}, text), buttons);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
