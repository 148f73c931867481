import "monaco-editor/esm/vs/editor/editor.all.js";
import "monaco-editor/esm/vs/basic-languages/python/python.contribution.js";
import { editor } from "monaco-editor/esm/vs/editor/editor.api.js";
import { editFile } from "../office.js";

self.MonacoEnvironment = { getWorker: () => new Worker("/editors/monaco-worker.js", { type: "module" }) };

editFile((parent, value) => {
  const view = editor.create(parent, { value, language: "python" });
  return () => view.getValue();
});
