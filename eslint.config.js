import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["content/site/**"], languageOptions: { globals: globals.node } },
  // Browser tests pass functions to the page, so they see both sets of globals.
  { files: ["**/tests/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["content/site/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Build nodes with dom.js, so that players' text stays text.",
        })),
      ],
    },
  },
];
