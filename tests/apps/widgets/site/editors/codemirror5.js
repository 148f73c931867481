import CodeMirror from "codemirror5";
import "codemirror5/lib/codemirror.css";
import "codemirror5/mode/python/python.js";
import "codemirror5/addon/edit/closebrackets.js";
import { editFile } from "../office.js";

editFile((parent, value) => {
  const editor = CodeMirror(parent, { value, mode: "python", lineNumbers: true, indentUnit: 4, autoCloseBrackets: true });
  editor.setSize(null, "100%");
  return () => editor.getValue();
});
