// .ci/lint-others installs these outside the checkout, and points NODE_PATH at them.
const js = require("@eslint/js");
const globals = require("globals");

const onNode = ["examples/**/*.js", "**/testdata/*.js", "**/*.cjs"];

module.exports = [
  js.configs.recommended,
  { ignores: onNode, languageOptions: { sourceType: "module", globals: globals.browser } },
  { files: onNode, languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
