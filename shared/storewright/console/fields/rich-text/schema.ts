// The editor's nodes and marks. Each carries the attributes that it came with in `kept`, and the editor's own page gets
// only those that lay text out, so a store's text can neither style nor name anything in the console.

import { Extension, Mark, markInputRule, Node } from "@tiptap/core";
import { Table, TableCell, TableHeader, TableRow } from "@tiptap/extension-table";
import type { Attrs, DOMOutputSpec } from "@tiptap/pm/model";
import StarterKit from "@tiptap/starter-kit";
import { fileUrl } from "../../client/store";
import { type Attributes, attributesOf, BOXES, find, OBJECTS, PHRASES, type Tree, treeOf, wordsOf } from "./markup";

export const keptOf = ({ attrs }: { attrs: Attrs }): Attributes => attrs.kept ?? {};

/** An attribute that is read from the element, and not drawn. */
const noted = <Value>(otherwise: Value, parseHTML: (element: HTMLElement) => Value) => ({
  default: otherwise,
  parseHTML,
  rendered: false,
});

const kept = {
  default: {},
  parseHTML: attributesOf,
  renderHTML: (attrs: Attrs) => ({ dir: attrs.kept?.dir, lang: attrs.kept?.lang }),
};

/** Two like elements side by side would otherwise become one. */
function isSecondOfPair(element: Element) {
  let isSecond = false;
  for (let before = element.previousSibling; before?.nodeName === element.nodeName; before = before.previousSibling)
    isSecond = !isSecond;
  return isSecond;
}

function mark(name: string, tags: string[], { shortcut = "", typed = undefined as RegExp | undefined } = {}) {
  return Mark.create({
    name,
    addAttributes: () => ({
      tag: noted(tags[0], (element) => element.localName),
      isSecond: noted(false, isSecondOfPair),
      kept,
    }),
    parseHTML: () => tags.map((tag) => ({ tag })),
    renderHTML: ({ mark, HTMLAttributes }) => [
      tags.includes(mark.attrs.tag) ? mark.attrs.tag : "span",
      HTMLAttributes,
      0,
    ],
    addKeyboardShortcuts() {
      return shortcut ? { [shortcut]: () => this.editor.commands.toggleMark(name) } : {};
    },
    addInputRules() {
      return typed ? [markInputRule({ find: typed, type: this.type })] : [];
    },
  });
}

const MARKS = [
  mark("link", ["a"]).extend({ inclusive: false }),
  mark("phrase", PHRASES).extend({ excludes: "", inclusive: false }),
  mark("bold", ["strong", "b"], { shortcut: "Mod-b", typed: /(?:^|\s)(\*\*([^*\s][^*]*)\*\*)$/ }),
  mark("italic", ["em", "i"], { shortcut: "Mod-i" }),
  mark("underline", ["u"], { shortcut: "Mod-u" }),
  mark("strike", ["s", "del", "strike"], { shortcut: "Mod-Shift-s" }),
  mark("code", ["code"], { shortcut: "Mod-e", typed: /(?:^|\s)(`([^`]+)`)$/ }),
  mark("subscript", ["sub"]),
  mark("superscript", ["sup"]),
];

const Box = Node.create({
  name: "box",
  group: "block",
  content: "block+",
  defining: true,
  addAttributes: () => ({ tag: noted("div", (element) => element.localName), kept }),
  parseHTML: () => [{ tag: "[data-box]", priority: 70 }, ...BOXES.map((tag) => ({ tag }))],
  renderHTML: ({ node, HTMLAttributes }) => ["div", { ...HTMLAttributes, "data-tag": node.attrs.tag }, 0],
});

const CodeBlock = Node.create({
  name: "codeBlock",
  group: "block",
  content: "inline*",
  code: true,
  defining: true,
  addAttributes: () => ({ kept }),
  parseHTML: () => [{ tag: "pre", preserveWhitespace: "full" }],
  renderHTML: () => ["pre", { dir: "ltr" }, 0],
});

const chip = (words: string): DOMOutputSpec => ["span", { class: "rich-chip" }, words];

const Picture = Node.create({
  name: "picture",
  group: "inline",
  inline: true,
  draggable: true,
  // `upload` names a file that is still on its way. Until it is there, the picture is not saved.
  addAttributes: () => ({ kept, upload: noted("", (element) => element.dataset.upload ?? "") }),
  parseHTML: () => [{ tag: "img" }],
  renderHTML({ node }) {
    if (node.attrs.upload) return chip("Uploading a picture…");
    const { src = "", alt = "" } = keptOf(node);
    const address = fileUrl(src.split("?")[0] ?? "");
    // The console loads nothing from other sites.
    return address ? ["img", { src: `${address}?w=960`, alt }] : chip(`Picture on another site: ${alt || src}`);
  },
});

const whole = { tree: noted<Tree | null>(null, treeOf) };

const KeptObject = Node.create({
  name: "object",
  group: "inline",
  inline: true,
  atom: true,
  addAttributes: () => whole,
  parseHTML: () => [{ tag: "[data-object]", priority: 70 }, ...OBJECTS.map((tag) => ({ tag }))],
  renderHTML({ node }) {
    const object: Tree = node.attrs.tree;
    const file = (object.attributes.src ?? find(object, "source")?.attributes.src)?.split("/").at(-1) ?? "";
    if (object.tag === "video") return chip(`Video ${file}`);
    return object.tag === "audio" ? chip(`Audio ${file}`) : ["span", { class: "rich-unseen" }];
  },
});

const Embed = Node.create({
  name: "embed",
  group: "block",
  atom: true,
  draggable: true,
  addAttributes: () => whole,
  parseHTML: () => [{ tag: "figure.sw-embed", priority: 70 }],
  renderHTML({ node }) {
    const link = find(node.attrs.tree, "a");
    const address = link?.attributes.href ?? "";
    const title = wordsOf(link) === address ? "" : wordsOf(link);
    const caption = wordsOf(find(node.attrs.tree, "figcaption"));
    return ["div", { class: "rich-embed" }, ["b", title || "Video, map or audio"], ["small", address], caption];
  },
});

/** The <thead>, <tbody> or <tfoot> of a row. */
export interface Section {
  tag: string;
  attributes: Attributes;
  place: number;
}

function sectionOf({ parentElement: section }: Element): Section | null {
  if (!section?.matches("thead, tbody, tfoot")) return null;
  const place = [...(section.parentElement?.children ?? [])].indexOf(section);
  return { tag: section.localName, attributes: attributesOf(section), place };
}

const TABLES = [
  Table.extend({
    addAttributes: () => ({
      preamble: noted<Tree[]>([], (table) =>
        [...table.querySelectorAll(":scope > :is(caption, colgroup)")].map(treeOf),
      ),
    }),
    parseHTML: () => [{ tag: "table" }, { tag: "caption", ignore: true }, { tag: "colgroup", ignore: true }],
    addNodeView: () => null,
    renderHTML({ node, HTMLAttributes }) {
      const caption = wordsOf(node.attrs.preamble.find(({ tag }: Tree) => tag === "caption"));
      const above = caption ? [["caption", { contenteditable: "false" }, caption]] : [];
      return ["div", { class: "rich-table" }, ["table", HTMLAttributes, ...above, ["tbody", 0]]];
    },
    addKeyboardShortcuts() {
      // In the last cell, Tab leaves the editor.
      return { ...this.parent?.(), Tab: () => this.editor.commands.goToNextCell() };
    },
  }),
  TableRow.extend({ addAttributes: () => ({ section: noted(null, sectionOf) }) }),
  TableHeader,
  TableCell,
];

const Kept = Extension.create({
  name: "kept",
  addGlobalAttributes: () => [
    {
      types: [
        ...["paragraph", "heading", "blockquote", "bulletList", "orderedList", "listItem", "horizontalRule"],
        ...["hardBreak", "table", "tableRow", "tableHeader", "tableCell"],
      ],
      attributes: { kept },
    },
    {
      types: ["paragraph"],
      // The tag that its words stood in without a <p>, or with one. "" is the text itself.
      attributes: {
        looseIn: noted(null, (element) => element.dataset.looseIn ?? null),
        writtenIn: noted(null, (element) =>
          "looseIn" in element.dataset ? null : (element.parentElement?.localName ?? null),
        ),
      },
    },
  ],
});

export const CONTENT = [
  StarterKit.configure({
    bold: false,
    code: false,
    codeBlock: false,
    italic: false,
    link: false,
    strike: false,
    trailingNode: false,
    underline: false,
  }),
  ...MARKS,
  ...TABLES,
  Box,
  CodeBlock,
  Picture,
  KeptObject,
  Embed,
  Kept,
];
