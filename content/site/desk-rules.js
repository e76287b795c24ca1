import { desk } from "./desk-api.js";
import { editor } from "./desk-editor.js";
import { card, hint } from "./desk-parts.js";
import { t } from "./i18n.js";

/** @returns {import("./desk-types.js").Tab} */
export function rulesTab() {
  const file = editor({
    id: "rules-toml",
    label: t("house.file"),
    rows: 24,
    code: true,
    preview: (toml) => ({ rules_toml: toml }),
    async save(toml) {
      await desk("rules", { toml });
    },
  });
  return {
    content: [card(t("house.title"), hint(t("house.scope")), file.node)],
    refresh: async () => file.offer((await desk("rules")).toml),
  };
}
