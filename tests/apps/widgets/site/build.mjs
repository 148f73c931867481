import { build } from "esbuild";

await build({
  entryPoints: ["office.css", "pages/*", "editors/*"],
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  jsx: "automatic",
  loader: { ".ttf": "file" },
  alias: { vue: "vue/dist/vue.esm-bundler.js" }, // The build that compiles templates.
  define: {
    __VUE_OPTIONS_API__: "true",
    __VUE_PROD_DEVTOOLS__: "false",
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false",
  },
});
