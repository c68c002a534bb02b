// HTML as plain data, and what of it the site shows. A test holds these lists to content/templates/sanitize.py.

export type Attributes = Record<string, string>;

export interface Tree {
  tag: string;
  attributes: Attributes;
  children: (Tree | string)[];
}

const listed = (names: string) => names.split(" ");

/** They hold blocks or words, and the editor has no command for them. */
export const BOXES = listed(
  "address article aside center dd details div dl dt figcaption figure footer header hgroup nav section summary",
);
/** They hold words, and the editor has no shortcut for them. */
export const PHRASES = listed(
  "abbr acronym bdi bdo cite data dfn ins kbd mark picture q rp rt rtc ruby samp small span time tt var",
);
/** They are kept whole, with nothing to type in. */
export const OBJECTS = listed("area audio map source video wbr");
export const TEXT_BLOCKS = listed("p h1 h2 h3 h4 h5 h6 pre");
export const BLOCKS = [...BOXES, ...TEXT_BLOCKS, ...listed("blockquote hr li ol table td th tr ul")];
export const INLINES = [...PHRASES, ...listed("a b code del em i s strike strong sub sup u")];
export const TAGS = new Set([
  ...BLOCKS,
  ...INLINES,
  ...OBJECTS,
  ...listed("br caption col colgroup img tbody tfoot thead"),
]);

const VOID_TAGS = new Set(listed("area br col hr img source wbr"));
const ATTRIBUTES = new Set([
  ...listed("id class dir lang title role aria-label aria-labelledby aria-describedby aria-hidden"),
  ...listed("href hreflang name rel target download cite datetime open start reversed type"),
  ...listed("src srcset sizes alt width height loading poster controls loop muted playsinline media"),
  ...listed("align char charoff span summary headers scope colspan rowspan size"),
]);

export const tree = (tag: string, attributes: Attributes = {}, children: Tree["children"] = []): Tree => ({
  tag,
  attributes,
  children,
});

export const attributesOf = (element: Element): Attributes =>
  Object.fromEntries(
    [...element.attributes].filter(({ name }) => ATTRIBUTES.has(name)).map(({ name, value }) => [name, value]),
  );

/** Leaves out those that are undefined. */
export const changed = (attributes: Attributes, changes: Record<string, string | undefined>): Attributes =>
  Object.fromEntries(
    Object.entries({ ...attributes, ...changes }).filter((pair): pair is [string, string] => pair[1] !== undefined),
  );

function childrenOf(element: Element): Tree["children"] {
  return [...element.childNodes].flatMap((child) => {
    if (child instanceof Element) return TAGS.has(child.localName) ? [treeOf(child)] : childrenOf(child);
    return child instanceof Text ? [child.data] : [];
  });
}

export const treeOf = (element: Element): Tree => tree(element.localName, attributesOf(element), childrenOf(element));

export const wordsOf = (part: Tree | string | undefined): string =>
  typeof part === "object" ? part.children.map(wordsOf).join("") : (part ?? "");

export function find(within: Tree, tag: string): Tree | undefined {
  if (within.tag === tag) return within;
  return within.children.map((child) => (typeof child === "string" ? undefined : find(child, tag))).find(Boolean);
}

const ENTITIES: Attributes = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\u00a0": "&nbsp;" };
const escaped = (text: string, special: RegExp) => text.replace(special, (each) => ENTITIES[each] ?? each);

export function htmlOf(part: Tree | string): string {
  if (typeof part === "string") return escaped(part, /[&<>\u00a0]/g);
  const attributes = Object.entries(part.attributes).map(([name, value]) => ` ${name}="${escaped(value, /[&<>"]/g)}"`);
  const opening = `<${part.tag}${attributes.join("")}>`;
  if (VOID_TAGS.has(part.tag)) return opening;
  const inner = part.children.map(htmlOf).join("");
  // A parser drops the line break that directly follows <pre>.
  return `${opening}${part.tag === "pre" && inner.startsWith("\n") ? "\n" : ""}${inner}</${part.tag}>`;
}

/** `owner` must be a document that loads nothing. */
export function domOf(part: Tree | string, owner: Document): Node {
  if (typeof part === "string") return owner.createTextNode(part);
  const element = owner.createElement(part.tag);
  for (const [name, value] of Object.entries(part.attributes)) element.setAttribute(name, value);
  element.append(...part.children.map((child) => domOf(child, owner)));
  return element;
}

export const embedTree = (address: string, title = "", caption = "") =>
  tree("figure", { class: "sw-embed" }, [
    tree("a", { href: address }, [title || address]),
    ...(caption ? [tree("figcaption", {}, [caption])] : []),
  ]);
