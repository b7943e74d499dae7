import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["out"] },
  js.configs.recommended,
  ...typescript.configs.recommendedTypeChecked.map((config) => ({ ...config, files: ["src/**/*.ts"] })),
  { files: ["src/**/*.ts"], languageOptions: { parserOptions: { projectService: true } } },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
