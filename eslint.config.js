import js from "@eslint/js";
import globals from "globals";

// A forgotten import of one of these would find the window's own.
const ALSO_ON_WINDOW = ["close", "event", "find", "focus", "length", "name", "open", "origin", "parent", "scroll", "top"];

export default [
  {
    files: ["browser_agent/browser/js/**/*.js"],
    languageOptions: { ecmaVersion: 2024, globals: globals.browser },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "no-duplicate-imports": "error",
      "no-restricted-globals": ["error", ...ALSO_ON_WINDOW],
      "no-sequences": ["error", { allowInParentheses: false }],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      // The linker takes one name from each `export const`, and runs each module in a plain function.
      "one-var": ["error", "never"],
      "no-restricted-syntax": [
        "error",
        { selector: ":matches(AwaitExpression, ForOfStatement[await=true]):not(:function *)", message: "No top-level await." },
      ],
    },
  },
];
