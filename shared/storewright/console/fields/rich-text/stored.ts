// A stored text, read into the editor and written back. A block that was not edited is written as it came, so that a
// review shows, and a merge meets, only what the person changed.

import { DOMParser, type Node as EditorNode, type Schema } from "@tiptap/pm/model";
import { parseInertly, withStyles } from "./inert";
import { htmlOf, TAGS } from "./markup";
import { isBlank, isBlock, shape } from "./shaping";
import { dropRepeatedIds, partsOf } from "./writing";

function blocksOf(doc: EditorNode) {
  const blocks = partsOf(doc.content, "");
  dropRepeatedIds(blocks.flat());
  return blocks.map((parts) => parts.map(htmlOf).join(""));
}

/** Each block, or run of loose words, in an element of its own with the blank space that follows it. */
function piecesOf(body: Element) {
  const pieces: Element[] = [];
  let last: "block" | "words" | undefined;
  for (const node of [...body.childNodes]) {
    const kind = isBlank(node) ? undefined : isBlock(node) ? "block" : "words";
    const startsAnother = last && kind && (kind === "block" || last === "block");
    if (startsAnother || !pieces.length) pieces.push(body.ownerDocument.createElement("div"));
    pieces.at(-1)?.append(node);
    last = kind ?? last;
  }
  return pieces;
}

export class StoredText {
  readonly doc: EditorNode;
  /** The tags in it that the site leaves out. */
  readonly unshown: string[];
  /** Each block as it came, by how the editor would write it. */
  readonly #sources = new Map<string, string>();

  constructor(html: string, schema: Schema) {
    const body = parseInertly(html);
    const tags = [...body.querySelectorAll(":not(iframe[src], meta, noframes, svg *)")].map((each) => each.localName);
    this.unshown = [...new Set(tags)].filter((tag) => !TAGS.has(tag));
    const parser = DOMParser.fromSchema(schema);
    const blocks = piecesOf(body).flatMap((piece) => {
      const source = withStyles(piece.innerHTML);
      shape(piece);
      if (!piece.hasChildNodes()) return [];
      const { children } = parser.parse(piece, { preserveWhitespace: true });
      return children.map((node) => ({ node, source: children.length === 1 ? source : undefined }));
    });
    const nodes = blocks.map(({ node }) => node);
    this.doc = schema.node("doc", null, nodes.length ? nodes : schema.node("paragraph"));
    blocksOf(this.doc).forEach((written, index) => {
      const source = blocks[index]?.source;
      if (source && !this.#sources.has(written)) this.#sources.set(written, source);
    });
  }

  write(doc: EditorNode) {
    const blocks = blocksOf(doc);
    if (blocks.length === 1 && blocks[0] === "<p></p>") return "";
    return blocks.map((written) => this.#sources.get(written) ?? written).join("");
  }
}
