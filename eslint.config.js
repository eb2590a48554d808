import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", "fuzz"] },
  js.configs.recommended,
  { files: ["assets/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { ignores: ["assets"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
