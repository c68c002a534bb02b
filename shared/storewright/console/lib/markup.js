// Formatted text, built from the server's sanitised tree. The console itself never parses markup.

import { core, fileUrl } from "./api.js";
import { h } from "./ui.js";

// What lays a table or a list out. Any other attribute is only kept, so it cannot style or name anything here.
const SHOWN = ["colspan", "rowspan", "start", "alt"];

/** `source` is `{html}` or `{markdown}`. */
export async function nodesOf(source) {
  return (await core("/project/markup", source)).nodes.map(built);
}

/** As `nodesOf`, with a sentence on what the site would not show of it, if there is any such thing. */
export async function editableNodesOf(html) {
  const { nodes, warning = "" } = await core("/project/markup", { html });
  return { nodes: nodes.map(built), warning };
}

export function built(node) {
  if (typeof node === "string") return document.createTextNode(node);
  const { tag, attributes } = node;
  const element = h(tag, {}, (node.children ?? []).map(built));
  element.dataset.kept = JSON.stringify(attributes);
  for (const name of SHOWN) if (name in attributes) element.setAttribute(name, attributes[name]);
  if (tag === "img" && fileUrl(attributes.src)) element.src = fileUrl(attributes.src);
  if (tag === "a" && /^https?:\/\//.test(attributes.href)) {
    Object.assign(element, { href: attributes.href, target: "_blank", rel: "noopener noreferrer" });
  }
  return element;
}

/** The HTML of an edited element, with the attributes that its nodes came with. */
export function htmlOf(root) {
  const inert = document.implementation.createHTMLDocument();
  const copy = (node) => {
    if (!(node instanceof HTMLElement)) return inert.createTextNode(node.textContent);
    const element = inert.createElement(node.localName);
    const own = node.dataset.kept
      ? JSON.parse(node.dataset.kept)
      : node.localName === "a" && { href: node.getAttribute("href") };
    for (const [name, value] of Object.entries(own)) element.setAttribute(name, value);
    element.append(...[...node.childNodes].map(copy));
    return element;
  };
  inert.body.append(...[...root.childNodes].map(copy));
  // Splitting a paragraph copies its id. It stays with the first part that has any text.
  const holders = new Map();
  for (const element of inert.body.querySelectorAll("[id]")) {
    const { id } = element;
    const holder = holders.get(id);
    const takesOver = !holder || (!holder.textContent && element.textContent);
    (takesOver ? holder : element)?.removeAttribute("id");
    if (takesOver) holders.set(id, element);
  }
  return inert.body.innerHTML;
}
