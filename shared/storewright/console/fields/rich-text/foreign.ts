// Tidies what is pasted from Word, Google Docs or a web page: its structure and emphasis stay, and its looks go.

import { isBlank, isBlock, UNSEEN, unwrap } from "./shaping";

const MEANINGFUL = new Set(["href", "src", "alt", "colspan", "rowspan", "start", "controls"]);

function styleOf(element: Element, property: string) {
  const declared = (element.getAttribute("data-sw-style") ?? "").split(";").map((each) => each.split(":"));
  const found = declared.findLast(([name]) => name?.trim().toLowerCase() === property);
  return found?.[1]?.trim().toLowerCase() ?? "";
}

function renamed(element: Element, tag: string) {
  const other = element.ownerDocument.createElement(tag);
  if (element.getAttribute("dir") === "rtl") other.setAttribute("dir", "rtl");
  other.append(...element.childNodes);
  element.replaceWith(other);
  return other;
}

/** Word writes a list as paragraphs, each of which begins with its bullet or number as text. */
function rebuildWordLists(root: Element) {
  let open: { list: Element; level: number }[] = [];
  let lastName: string | undefined;
  for (const paragraph of root.querySelectorAll("p")) {
    const [, name, depth] = /^(l\d+) level(\d+)/.exec(styleOf(paragraph, "mso-list")) ?? [];
    if (!name) continue;
    const level = Number(depth);
    const marker = [...paragraph.querySelectorAll("span")].find((span) => styleOf(span, "mso-list") === "ignore");
    const sign = marker?.textContent?.trim() ?? "";
    marker?.remove();
    if (paragraph.previousElementSibling !== open[0]?.list || (level === 1 && name !== lastName)) open = [];
    if (level === 1) lastName = name;
    open = open.filter((each) => each.level <= level);
    if (open.at(-1)?.level !== level) {
      const list = root.ownerDocument.createElement(/^\(?[\p{L}\d.]+[.)]$|^\d/u.test(sign) ? "ol" : "ul");
      if (level === 1 && Number.parseInt(sign, 10) > 1) list.setAttribute("start", String(Number.parseInt(sign, 10)));
      const above = open.at(-1)?.list.lastElementChild;
      if (above) above.append(list);
      else paragraph.before(list);
      open.push({ list, level });
    }
    open.at(-1)?.list.append(renamed(paragraph, "li"));
  }
}

function stylesAsTags(element: Element) {
  const weight = styleOf(element, "font-weight");
  const lines = styleOf(element, "text-decoration") + styleOf(element, "text-decoration-line");
  const wanted = {
    strong: (weight === "bold" || Number(weight) >= 600) && !element.closest("h1, h2, h3, h4, h5, h6, th, b, strong"),
    em: styleOf(element, "font-style") === "italic" && !element.closest("i, em"),
    u: lines.includes("underline") && !element.closest("a, u"),
    s: lines.includes("line-through") && !element.closest("s, del"),
    sup: styleOf(element, "vertical-align") === "super",
    sub: styleOf(element, "vertical-align") === "sub",
  };
  for (const [tag, isWanted] of Object.entries(wanted)) {
    if (!isWanted || !element.textContent?.trim()) continue;
    const wrapper = element.ownerDocument.createElement(tag);
    wrapper.append(...element.childNodes);
    element.append(wrapper);
  }
  // Google Docs puts all that is copied in a <b> that is not bold.
  if (element.matches("b, strong") && (weight === "normal" || weight === "400")) unwrap(element);
}

function dropLooks(element: Element) {
  const isEmbed = element.matches("figure.sw-embed");
  for (const { name, value } of [...element.attributes]) {
    const stays = MEANINGFUL.has(name) || (name === "dir" && value.toLowerCase() === "rtl");
    if (!stays && !(name === "title" && element.localName === "iframe")) element.removeAttribute(name);
  }
  if (isEmbed) element.className = "sw-embed";
}

export function tidy(root: Element) {
  const all = (selector: string) => [...root.querySelectorAll(selector)];
  for (const element of all(`${UNSEEN}, svg, button, select, colgroup`)) element.remove();
  rebuildWordLists(root);
  for (const heading of all("p[role=heading][aria-level]"))
    renamed(heading, `h${Math.min(6, Number(heading.getAttribute("aria-level")) || 2)}`);
  for (const element of all("b[data-sw-style], strong[data-sw-style]")) stylesAsTags(element);
  for (const element of all("span[data-sw-style]")) stylesAsTags(element);
  // The page's title is its one first-level heading.
  if (root.querySelector("h1"))
    for (const heading of all("h1, h2, h3, h4, h5")) renamed(heading, `h${Number(heading.localName[1]) + 1}`);
  for (const element of all("*")) dropLooks(element);
  for (const element of all("span, font, a:not([href])")) unwrap(element);
  for (const box of all("div, section, article, main, header, footer, center").reverse()) {
    if ([...box.children].some(isBlock)) unwrap(box);
    else renamed(box, "p");
  }
  for (const paragraph of all("p, b, strong, i, em, u"))
    if (!paragraph.textContent?.trim() && !paragraph.querySelector("img, iframe, video, audio")) {
      if (paragraph.localName === "p") paragraph.remove();
      else unwrap(paragraph);
    }
  for (const paragraph of all(":is(li, td, th) > p:only-of-type:not([dir])")) unwrap(paragraph);
  const hasLooseWords = [...root.childNodes].some((node) => node.nodeName !== "BR" && !isBlank(node) && !isBlock(node));
  if (!hasLooseWords) for (const lineBreak of all(":scope > br")) lineBreak.remove();
}
