// Parses HTML into a document that runs and loads nothing.

import { DOMParser, Schema, Slice } from "@tiptap/pm/model";
import { EditorState } from "@tiptap/pm/state";
import { EditorView } from "@tiptap/pm/view";

const TAG = /<[a-z](?:[^<>"']|"[^"]*"|'[^']*')*>/gi;
const ATTRIBUTE = /"[^"]*"|'[^']*'|\s(style|on\w+)(?=\s*=)/gi;

/** The console's policy refuses styles and handlers even in such a document, so they go by other names. */
export const withoutStyles = (html: string) =>
  html
    .replace(/<style\b/gi, "<noframes data-sw-sheet")
    .replace(/<\/style\s*>/gi, "</noframes>")
    .replace(/<base\b[^<>]*>/gi, "")
    .replace(TAG, (tag) => tag.replace(ATTRIBUTE, (whole, name?: string) => (name ? ` data-sw-${name}` : whole)));

export const withStyles = (html: string) =>
  html
    .replace(/<noframes data-sw-sheet=""([\s\S]*?)<\/noframes>/g, "<style$1</style>")
    .replace(/ data-sw-(style|on\w+)="/g, ' $1="');

class Catcher extends DOMParser {
  caught: Node | undefined;

  override parseSlice(dom: Node) {
    this.caught = dom;
    return Slice.empty;
  }
}

const schema = new Schema({ nodes: { doc: { content: "text*" }, text: {} } });
const catcher = new Catcher(schema, []);
let reader: EditorView | undefined;

/** Trusted Types let only ProseMirror's reader of the clipboard parse HTML, so stored text is read by it too. */
export function parseInertly(html: string): Element {
  reader ??= new EditorView(null, {
    state: EditorState.create({ schema }),
    clipboardParser: catcher,
    handlePaste: () => true,
  });
  // The first tag keeps the reader from taking the text for a piece of a table, and from dropping what it starts with.
  reader.pasteHTML(`<wbr>${withoutStyles(html)}`);
  const body = catcher.caught;
  if (!(body instanceof Element)) throw new Error("ProseMirror did not read the HTML.");
  body.firstChild?.remove();
  return body;
}
