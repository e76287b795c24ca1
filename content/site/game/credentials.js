import { ApiError } from "../shared/api.js";
import { el } from "../shared/dom.js";
import { attempt, errorLine, field } from "../shared/forms.js";
import { t } from "../shared/i18n.js";

/**
 * A name and password form. Its controls are #ID-name, #ID-password and #ID-submit.
 * @param {"sign-in" | "sign-up" | "setup"} id
 * @param {string} label
 * @param {(credentials: {name: string, password: string}) => Promise<unknown>} submit
 * @returns {HTMLElement}
 */
export function credentialsForm(id, label, submit) {
  const creating = id !== "sign-in";
  const name = el("input", {
    id: `${id}-name`,
    name: "name",
    type: "text",
    autocomplete: "username",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const password = el("input", {
    id: `${id}-password`,
    name: "password",
    type: "password",
    autocomplete: creating ? "new-password" : "current-password",
  });
  const problem = errorLine();

  /** @returns {Promise<void>} */
  async function send() {
    // Not `required`: the browser's message would be in its own language rather than the site's.
    if (!name.value.trim() || !password.value) throw new ApiError("missing_credentials");
    await submit({ name: name.value.trim(), password: password.value });
  }

  return el(
    "form",
    { id, class: "stack", onsubmit: attempt(problem, send) },
    field(t("account.name"), name, creating ? t("account.name_hint") : undefined),
    field(t("account.password"), password, creating ? t("account.password_hint") : undefined),
    problem,
    el("button", { id: `${id}-submit`, class: creating ? "button primary" : "button" }, label),
  );
}
