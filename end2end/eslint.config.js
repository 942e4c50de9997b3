// Run from the repository's root, so that it reaches the scripts outside this folder too.

import js from "@eslint/js";
import playwright from "eslint-plugin-playwright";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/target/", "data/", "end2end/test-results/", "end2end/playwright-report/"]),
  js.configs.recommended,
  { files: ["{examples,scripts}/**/*.mjs", "end2end/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["crates/sandbox/**/*.{js,cjs}"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
  { files: ["public/**/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["end2end/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
  },
  { files: ["end2end/tests/**/*.ts"], extends: [playwright.configs["flat/recommended"]] },
);
