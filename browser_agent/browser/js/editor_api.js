// Runs in the page's own world, where an editor's element leads to the library's object.

/** @typedef {{ text: () => string, showLine: (line: number) => void }} Api Lines count from 0. */

/** @type {Record<string, (root: any) => Api>} */
const APIS = {
  codemirror6(root) {
    const content = root.querySelector(".cm-content");
    // As EditorView.findFromDOM does, in the releases that have had each name.
    const view = content.cmTile?.root?.view ?? content.cmView?.rootView?.view ?? content.cmView.view;
    return {
      text: () => view.state.doc.toString(),
      showLine: (line) => view.dispatch({ effects: view.constructor.scrollIntoView(view.state.doc.line(line + 1).from, { y: "center" }) }),
    };
  },
  codemirror5: ({ CodeMirror: editor }) => ({
    text: () => editor.getValue("\n"),
    showLine: (line) => editor.scrollIntoView({ line, ch: 0 }, editor.getScrollInfo().clientHeight / 2),
  }),
  ace: ({ env: { editor } }) => ({
    text: () => editor.session.getDocument().getAllLines().join("\n"),
    showLine: (line) => editor.scrollToLine(line, true, false),
  }),
};

/** @type {(root: Element, library: string, request: keyof Api, line: number) => string | void} */
export const ask = (root, library, request, line) => APIS[library](root)[request](line);
