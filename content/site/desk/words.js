import { desk, latestOnly } from "./api.js";
import { editor } from "./editor.js";
import { act, button, card, explain, wordLink } from "../shared/console-parts.js";
import { sweepForm } from "./sweep.js";
import { confirmAction } from "../shared/dialog.js";
import { el, fill } from "../shared/dom.js";
import { errorLine, field } from "../shared/forms.js";
import { lang, LANGUAGES, serverMessage, t } from "../shared/i18n.js";

/** @returns {string} */
function template() {
  const names = Array.from(Object.keys(LANGUAGES), (code) => `${code} = []\n`).join("");
  return `# ${t("words.template_id")}\nid = ""\n\n# ${t("words.template_facts")}\nfacts = """\n"""\n\n# ${t("words.template_names")}\n[names]\n${names}`;
}

/**
 * @param {import("./types.js").Warning[]} warnings
 * @param {Record<string, string>} japanese
 * @returns {HTMLElement | null}
 */
function warningList(warnings, japanese) {
  if (warnings.length === 0) return null;
  const items = Array.from(warnings, ({ word, kind, detail }) => {
    const message = serverMessage(detail, japanese);
    return el("li", { lang: message.lang }, wordLink(word), ` (${kind}): ${message.text}`);
  });
  return el("div", { class: "aside" }, el("strong", {}, t("words.warnings")), el("ul", { class: "warnings" }, items));
}

/** @returns {import("./types.js").Tab} */
export function wordsTab() {
  const [getList, getWord] = [latestOnly(), latestOnly()];
  const problem = errorLine();
  const query = el("input", { id: "word-query", type: "search", autocomplete: "off" });
  const count = el("p", { class: "hint", role: "status" });
  const list = el("ul", { class: "word-list" });
  const title = el("h2", { tabindex: -1 });
  /** @type {string | null} Null for a new word. */
  let current = null;

  const file = editor({
    id: "word-toml",
    label: t("words.file"),
    rows: 22,
    code: true,
    preview: (toml) => ({ word_toml: toml }),
    async save(toml) {
      const { warnings, japanese } = await desk("words", { toml });
      // The word is saved even if the list cannot be reloaded.
      search().catch((error) => fill(problem, explain(error)));
      return warningList(warnings, japanese);
    },
  });
  const editing = el("section", { id: "word-editor", class: "card", hidden: true }, title, file.node);

  /**
   * @param {string | null} id Null starts a new word.
   * @returns {Promise<void>}
   */
  async function open(id) {
    if (id === null || id !== current || !file.edited()) {
      const word = id === null ? { toml: template() } : await getWord(`words/${encodeURIComponent(id)}`);
      const wording = { title: t("words.discard_title"), text: t("words.discard_text"), action: t("words.discard") };
      if (!word || (file.edited() && !(await confirmAction(wording)))) return;
      current = id;
      file.open(word.toml);
      fill(title, id ?? t("words.new"));
    }
    editing.hidden = false;
    // The tab itself may be waiting for this before it shows.
    setTimeout(() => {
      title.focus({ preventScroll: true });
      editing.scrollIntoView();
    });
  }

  /** @returns {Promise<void>} */
  async function search() {
    /** @type {{total: number, words: import("./types.js").Word[]} | null} */
    const found = await getList(`words?${new URLSearchParams({ q: query.value.trim() })}`);
    if (!found) return;
    const chips = Array.from(found.words, ({ id, category, names }) => {
      const name = names[lang]?.[0] ?? id;
      const attributes = { class: "chip", "data-word": id, title: category, onclick: act(problem, () => open(id)) };
      return el("li", {}, el("button", attributes, name, name !== id && el("small", {}, id)));
    });
    fill(list, chips);
    fill(count, t("desk.showing", { shown: chips.length, count: found.total }));
  }

  /** @returns {Promise<void>} A dispute may have changed the open word's sheet. */
  async function reloadWord() {
    const word = current !== null && (await getWord(`words/${encodeURIComponent(current)}`));
    if (word) file.offer(word.toml);
  }

  const form = el(
    "form",
    { class: "inline-form", role: "search", onsubmit: act(problem, search) },
    field(t("words.query"), query),
    el("button", { class: "button" }, t("words.search")),
    button("new-word", t("words.new"), act(problem, () => open(null))),
  );
  return {
    content: [card(t("words.bank"), form, problem, count, list), editing, card(t("sweep.title"), sweepForm("sweep", "", lang))],
    async refresh(id) {
      await search();
      fill(problem);
      await (id ? open(id) : reloadWord()).catch((error) => fill(problem, explain(error)));
    },
  };
}
