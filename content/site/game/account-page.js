import { api, ApiError } from "../shared/api.js";
import { credentialsForm } from "./credentials.js";
import { confirmAction } from "../shared/dialog.js";
import { announce, el, fill } from "../shared/dom.js";
import { attempt, errorLine } from "../shared/forms.js";
import { errorText, t } from "../shared/i18n.js";
import { navigate } from "./router.js";
import { site } from "../shared/site.js";
import { disputeList } from "./stats-page.js";

/**
 * @param {"sign-in" | "sign-up"} action
 * @param {string} label
 * @returns {HTMLElement}
 */
function entryCard(action, label) {
  const form = credentialsForm(action, label, async (credentials) => {
    await api(`/api/account/${action}`, credentials);
    // Only a game's address is followed, whatever the link said.
    const next = new URLSearchParams(location.search).get("next") ?? "";
    await navigate(/^\/(day\/\d+)?$/.test(next) ? next : "/account");
    announce(t("account.signed_in", { name: credentials.name }));
  });
  const provider = action === "sign-in" && site.oidc;
  return el(
    "section",
    { class: "card" },
    el("h2", {}, label),
    form,
    provider && el("a", { id: "oidc", class: "button", href: "/auth/oidc/start" }, t("account.oidc", { provider })),
  );
}

/**
 * @param {NonNullable<import("../shared/types.js").Me["account"]>} account
 * @returns {HTMLElement}
 */
function profileCard({ name, admin, dispute_score }) {
  const problem = errorLine();
  const signOut = attempt(problem, async () => {
    await api("/api/account/sign-out", {});
    await navigate("/account");
    announce(t("account.signed_out"));
  });
  return el(
    "section",
    { id: "profile", class: "card" },
    el("p", { id: "account-name", class: "nameplate", dir: "auto" }, name),
    el("p", {}, t("account.score"), " ", el("b", { id: "dispute-score" }, String(dispute_score).replace("-", "−"))),
    el("p", { class: "hint" }, t("dispute.stakes")),
    problem,
    el(
      "div",
      { class: "actions" },
      admin && el("a", { id: "desk", class: "button primary", href: "/desk" }, t("account.desk")),
      el("button", { id: "sign-out", class: "button", onclick: signOut }, t("account.sign_out")),
    ),
  );
}

/** @returns {HTMLElement} */
function dataCard() {
  const problem = errorLine();
  const erase = attempt(problem, async () => {
    const wording = { title: t("data.confirm_title"), text: t("data.confirm_text"), action: t("data.delete") };
    if (!(await confirmAction(wording))) return;
    await api("/api/account/delete", {});
    await navigate("/account");
    const done = el("p", { id: "deleted", class: "aside" }, t("data.deleted"));
    document.querySelector("#account > header")?.append(done);
    announce(t("data.deleted"));
  });
  return el(
    "section",
    { class: "card" },
    el("h2", {}, t("data.title")),
    el("p", {}, t("data.lead")),
    problem,
    el(
      "div",
      { class: "actions" },
      el("a", { id: "export", class: "button", href: "/api/account/export", download: true }, t("data.export")),
      el("button", { id: "delete", class: "button danger", onclick: erase }, t("data.delete")),
    ),
  );
}

/** @returns {Promise<import("../shared/types.js").Page>} */
export async function accountPage() {
  /** @type {import("../shared/types.js").Me} */
  const me = await api("/api/me");
  const problem = errorLine();
  const title = t("nav.account");
  const cards = me.account
    ? [profileCard(me.account), dataCard()]
    : [entryCard("sign-up", t("account.sign_up")), entryCard("sign-in", t("account.sign_in"))];
  const node = el(
    "div",
    { id: "account", class: "page" },
    el("header", {}, el("h1", {}, title), !me.account && el("p", {}, t("account.lead")), problem),
    el("div", { class: "columns" }, cards),
    me.account ? disputeList(me) : dataCard(),
  );

  /** @returns {void} */
  function mounted() {
    const code = new URLSearchParams(location.search).get("error");
    if (code) fill(problem, errorText(new ApiError(code), "oidc"));
  }
  return { title, node, mounted };
}

/**
 * Creates the admin. The token is in the fragment, which keeps it out of access logs.
 * @returns {Promise<import("../shared/types.js").Page>}
 */
export async function setupPage() {
  const token = location.hash.slice(1);
  const form = credentialsForm("setup", t("setup.submit"), async (credentials) => {
    await api("/api/account/setup", { token, ...credentials });
    location.replace("/desk");
  });
  const title = t("setup.title");
  const node = el(
    "div",
    { class: "page narrow" },
    el("header", {}, el("h1", {}, title), el("p", {}, t("setup.lead"))),
    el("div", { class: "card" }, token ? form : el("p", { class: "error" }, t("error.bad_link"))),
  );
  return { title, node };
}
