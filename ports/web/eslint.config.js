import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["assets/web/**"], languageOptions: { globals: globals.browser } },
  // The tests hand functions to the browser.
  { files: ["ports/web/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
