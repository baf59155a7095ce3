import js from "@eslint/js";
import globals from "globals";

export default [
  {ignores: ["build/"]},
  js.configs.recommended,
  {languageOptions: {globals: globals.browser}, rules: {"eqeqeq": "error", "max-len": ["error", 120]}},
  {files: ["tests/**", "scripts/**"], languageOptions: {globals: globals.node}},
  {
    files: ["apps/**"],
    rules: {
      // Names come from files and peers, and must stay text.
      "no-restricted-properties": ["error", {property: "innerHTML"}, {property: "insertAdjacentHTML"}],
    },
  },
];
