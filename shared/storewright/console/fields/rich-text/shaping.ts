// Gives parsed HTML the shape that the editor's schema needs, with notes by which `writing.ts` takes that back.

import { BLOCKS, BOXES, domOf, embedTree, INLINES, OBJECTS, TAGS, TEXT_BLOCKS } from "./markup";

const ANY_BLOCK = [...BLOCKS, "iframe[src]"].join();
const HOLDERS = new Set([...BOXES, "blockquote", "li", "td", "th"]);
export const UNSEEN = "script, noframes, noscript, template, title, meta, link, xml, iframe:not([src])";

export const isBlock = (node: Node) =>
  node instanceof Element && (node.matches(ANY_BLOCK) || node.querySelector(ANY_BLOCK) !== null);

export const isBlank = (node: Node) =>
  node instanceof Element ? node.matches(UNSEEN) : !(node instanceof Text) || !/[^ \t\r\n]/.test(node.data);

export const unwrap = (element: Element) => element.replaceWith(...element.childNodes);

function framesAsEmbeds(root: Element) {
  for (const frame of root.querySelectorAll("iframe[src]")) {
    const embed = embedTree(frame.getAttribute("src") ?? "", frame.getAttribute("title") ?? "");
    const around = frame.parentElement;
    const isAlone =
      around?.localName === "p" && [...around.childNodes].every((each) => each === frame || isBlank(each));
    (isAlone ? around : frame).replaceWith(domOf(embed, root.ownerDocument));
  }
}

/** Line breaks that only lay the source out go. Typed spaces stay, since a merge may come between two words. */
function closeUpLines(block: Element) {
  const walker = block.ownerDocument.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  for (let text = walker.nextNode(); text instanceof Text; text = walker.nextNode()) {
    const isAtEdge = (neighbour: Node | null) => (neighbour ? neighbour.nodeName === "BR" : text?.parentNode === block);
    const { data, previousSibling, nextSibling } = text;
    text.data = data.replace(/[ \t\r\n]+/g, (space, at: number) => {
      if (!space.includes("\n")) return space;
      const isFirst = at === 0 && isAtEdge(previousSibling);
      return isFirst || (at + space.length === data.length && isAtEdge(nextSibling)) ? "" : " ";
    });
  }
}

/** The editor holds words only in paragraphs, so those that stand loose in `holder` get one. */
function wrapLooseWords(holder: Element, tag: string) {
  const loose = () => {
    const paragraph = holder.ownerDocument.createElement("p");
    paragraph.dataset.looseIn = tag;
    return paragraph;
  };
  let open: Element | undefined;
  for (const child of [...holder.childNodes]) {
    if (isBlock(child)) open = undefined;
    else if (!open && isBlank(child)) child.remove();
    else {
      open ??= holder.insertBefore(loose(), child);
      open.append(child);
    }
  }
  const first = holder.firstElementChild;
  if (tag && (!first || (tag === "li" && first.localName !== "p"))) holder.prepend(loose());
}

function shapeInside(element: Element) {
  for (const child of element.children) {
    const tag = child.localName;
    if (OBJECTS.includes(tag) || child.matches("figure.sw-embed, caption")) continue;
    const isInline = INLINES.includes(tag);
    if (HOLDERS.has(tag) || (isInline && isBlock(child))) {
      if (isInline) child.setAttribute("data-box", "");
      wrapLooseWords(child, tag);
    } else if (isInline && !child.textContent && !child.querySelector("img, br")) {
      child.setAttribute("data-object", "");
      continue;
    } else if (TEXT_BLOCKS.includes(tag) && tag !== "pre") closeUpLines(child);
    shapeInside(child);
  }
}

export function shape(root: Element) {
  for (const element of root.querySelectorAll(UNSEEN)) element.remove();
  framesAsEmbeds(root);
  for (const element of root.querySelectorAll("*")) if (!TAGS.has(element.localName)) unwrap(element);
  // The editor would give each of these an item or a cell, which visitors would see.
  for (const empty of root.querySelectorAll(":is(ul, ol):not(:has(li)), table:not(:has(td, th))")) unwrap(empty);
  root.normalize();
  if (!root.matches("table, tbody, tr")) wrapLooseWords(root, "");
  shapeInside(root);
}
