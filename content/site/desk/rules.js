import { desk } from "./api.js";
import { editor } from "./editor.js";
import { card, hint } from "../shared/console-parts.js";
import { t } from "../shared/i18n.js";

/** @returns {import("./types.js").Tab} */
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
