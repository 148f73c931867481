import { basicSetup, EditorView } from "codemirror";
import { editFile } from "../office.js";

editFile((parent, doc) => {
  const height = EditorView.theme({ "&": { height: "100%" }, ".cm-scroller": { overflow: "auto" } });
  const view = new EditorView({ parent, doc, extensions: [basicSetup, height] });
  return () => view.state.doc.toString();
});
