import ace from "ace-builds";
import "ace-builds/src-noconflict/mode-python.js";
import { editFile } from "../office.js";

editFile((parent, value) => {
  const editor = ace.edit(parent, { value, mode: "ace/mode/python" });
  return () => editor.getValue();
});
