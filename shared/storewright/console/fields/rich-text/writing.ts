// The editor's document as the HTML that is stored.

import type { Fragment, Mark, Node } from "@tiptap/pm/model";
import { type Attributes, changed, type Tree, tree, wordsOf } from "./markup";
import { keptOf, type Section } from "./schema";

type Parts = Tree["children"];

const TAG_OF: Record<string, string> = {
  paragraph: "p",
  blockquote: "blockquote",
  bulletList: "ul",
  orderedList: "ol",
  listItem: "li",
  codeBlock: "pre",
  horizontalRule: "hr",
  hardBreak: "br",
  picture: "img",
  table: "table",
  tableRow: "tr",
  tableHeader: "th",
  tableCell: "td",
};
const TIGHT = ["li", "td", "th"];
const BODY: Section = { tag: "tbody", attributes: {}, place: -1 };

function attributesFor(node: Node): Attributes {
  const counts = ["colspan", "rowspan", "start"].filter((name) => name in node.attrs);
  const said = counts.map((name) => [name, node.attrs[name] === 1 ? undefined : String(node.attrs[name])]);
  return changed(keptOf(node), Object.fromEntries(said));
}

/** The mark that runs longest goes outermost, so that no element is cut in two. */
function inlineParts(nodes: readonly Node[], open: readonly Mark[] = []): Parts {
  const parts: Parts = [];
  let start = 0;
  for (let node = nodes[0]; node; node = nodes[start]) {
    let outer: Mark | undefined;
    let end = start;
    for (const mark of node.marks.filter((each) => !each.isInSet(open))) {
      let reach = start;
      while (mark.isInSet(nodes[reach]?.marks ?? [])) reach += 1;
      if (reach <= end) continue;
      outer = mark;
      end = reach;
    }
    if (outer) parts.push(tree(outer.attrs.tag, keptOf(outer), inlineParts(nodes.slice(start, end), [...open, outer])));
    else if (!node.attrs.upload) parts.push(node.text ?? nodeTree(node));
    start = Math.max(end, start + 1);
  }
  return parts;
}

function tableParts(table: Node): Parts {
  const parts: Parts = structuredClone(table.attrs.preamble);
  let section: Section | undefined;
  let rows: Parts = [];
  table.forEach((row, _, index) => {
    // A new row joins the body above it, or else the rows below it.
    const neighbours = section?.tag === "tbody" ? section : (table.maybeChild(index + 1)?.attrs.section ?? BODY);
    const own: Section = row.attrs.section ?? neighbours;
    if (own.place !== section?.place) {
      rows = [];
      parts.push(tree(own.tag, own.attributes, rows));
    }
    section = own;
    rows.push(nodeTree(row));
  });
  return parts;
}

function nodeTree(node: Node): Tree {
  if (node.attrs.tree) return structuredClone(node.attrs.tree);
  const tag: string = node.attrs.tag ?? TAG_OF[node.type.name] ?? `h${node.attrs.level}`;
  return tree(tag, attributesFor(node), tag === "table" ? tableParts(node) : partsOf(node.content, tag).flat());
}

function mayBeLoose(node: Node | null, holder: string | undefined) {
  if (node?.type.name !== "paragraph" || Object.keys(keptOf(node)).length) return false;
  return node.attrs.looseIn === holder || (TIGHT.includes(holder ?? "") && node.attrs.writtenIn !== holder);
}

/** What each block becomes. `holder` is the tag around them, or "" for the text itself. */
export function partsOf(content: Fragment, holder?: string): Parts[] {
  if (content.firstChild?.isInline) return [inlineParts(content.content)];
  return content.content.map((node, index) => {
    const beside = [content.maybeChild(index - 1), content.maybeChild(index + 1)];
    const isLoose = mayBeLoose(node, holder) && !beside.some((each) => mayBeLoose(each, holder));
    return isLoose ? inlineParts(node.children) : [nodeTree(node)];
  });
}

/** Splitting a paragraph copies its id. It stays with the first part that has any words. */
export function dropRepeatedIds(parts: Parts, holders = new Map<string, Tree>()) {
  for (const part of parts) {
    if (typeof part === "string") continue;
    const { id } = part.attributes;
    if (id) {
      const holder = holders.get(id);
      const takesOver = !holder || (!wordsOf(holder) && wordsOf(part));
      const loser = takesOver ? holder : part;
      if (loser) loser.attributes = changed(loser.attributes, { id: undefined });
      if (takesOver) holders.set(id, part);
    }
    dropRepeatedIds(part.children, holders);
  }
}
