import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  js.configs.recommended,
  { files: ["src/**/*.ts"], extends: [typescript.configs.recommendedTypeChecked], languageOptions: { parserOptions: { projectService: true } } },
  // The tests hand functions to the browser.
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
