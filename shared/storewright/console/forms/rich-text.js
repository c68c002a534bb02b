// A rich-text editor that keeps whatever the site can show, tables and images included.

import { built, editableNodesOf, htmlOf } from "../lib/markup.js";
import { attempt, button, checkbox, field, fill, formDialog, h, input } from "../lib/ui.js";
import { pickFile } from "./file-picker.js";

const node = (tag, children = [], attributes = {}) => ({ tag, children, attributes });
const tableRow = (tag, length) =>
  node(
    "tr",
    Array.from({ length }, () => node(tag, [node("br")])),
  );

export function richText(label, value, set) {
  const area = h("div", {
    className: "rich prose",
    role: "textbox",
    dir: "auto",
    ariaMultiLine: "true",
    ariaLabel: label,
    tabIndex: 0,
  });
  const changed = () => set({ type: "html", value: htmlOf(area) });
  const leftOut = h("small", { role: "status" });
  let range = null;

  async function nodesOf(html) {
    const { nodes, warning } = await editableNodesOf(html);
    if (warning) leftOut.textContent = warning;
    return nodes;
  }

  function restoreCaret() {
    area.focus();
    if (range && area.contains(range.startContainer))
      getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
    return getSelection().getRangeAt(0);
  }

  function command(name, argument) {
    restoreCaret();
    document.execCommand(name, false, argument);
    range = getSelection().getRangeAt(0).cloneRange();
  }

  const around = (selector) => {
    const start = restoreCaret().startContainer;
    return (start instanceof Element ? start : start.parentElement).closest(selector);
  };

  function insert(nodes) {
    const caret = restoreCaret(),
      block = around(".rich > *");
    caret.deleteContents();
    // A block cannot stand inside a paragraph.
    if (block && nodes.some((each) => each.matches?.("p, div, table, ul, ol, h1, h2, h3, h4, blockquote, pre")))
      block.after(...nodes);
    else for (const each of nodes.toReversed()) caret.insertNode(each);
    if (nodes.length)
      getSelection().collapse(
        nodes.at(-1).parentNode,
        [...nodes.at(-1).parentNode.childNodes].indexOf(nodes.at(-1)) + 1,
      );
    changed();
  }

  function addTableOrRow() {
    const current = around("tr");
    if (!current) return insert([built(node("table", [node("tbody", [tableRow("th", 3), tableRow("td", 3)])]))]);
    current.after(built(tableRow("td", current.children.length)));
    changed();
  }

  function toggleHeading() {
    const kept = around("p, h1, h2, h3, h4, h5, h6")?.getAttribute("data-kept");
    command("formatBlock", around("h2") ? "p" : "h2");
    // The browser makes a new element, which would not have the old one's anchor.
    if (kept) around("p, h2")?.setAttribute("data-kept", kept);
    changed();
  }

  function link(href, opensNewTab) {
    command("createLink", href);
    const selected = getSelection().getRangeAt(0);
    for (const anchor of area.querySelectorAll("a")) {
      if (anchor.getAttribute("href") !== href || !selected.intersectsNode(anchor)) continue;
      const kept = { ...JSON.parse(anchor.dataset.kept ?? "{}"), href, target: opensNewTab ? "_blank" : undefined };
      anchor.dataset.kept = JSON.stringify(kept);
    }
    changed();
  }

  const addLink = () =>
    formDialog(
      "Link",
      "Add link",
      ({ href, newTab }) => void setTimeout(() => link(href, newTab)),
      field("Address", input("href", { placeholder: "/about or https://…" })),
      checkbox("Open in a new tab", { name: "newTab" }),
    );
  const addImage = () => pickFile({}, ({ src, alt = "" }) => insert([built(node("img", [], { src, alt }))]));
  const tools = {
    Bold: () => command("bold"),
    Italic: () => command("italic"),
    Heading: toggleHeading,
    List: () => command("insertUnorderedList"),
    Link: addLink,
    Image: addImage,
    "Table or row": addTableOrRow,
  };

  area.oninput = changed;
  area.onfocus = () => document.execCommand("defaultParagraphSeparator", false, "p");
  area.onblur = () => (range = getSelection().rangeCount ? getSelection().getRangeAt(0).cloneRange() : null);
  area.ondrop = (event) => event.preventDefault();
  area.onpaste = (event) => {
    event.preventDefault();
    const html = event.clipboardData.getData("text/html");
    range = null;
    if (html) attempt(async () => insert(await nodesOf(html)));
    else command("insertText", event.clipboardData.getData("text/plain"));
  };
  attempt(async () => (fill(area, await nodesOf(value?.value || "<p><br></p>")).contentEditable = "true"));
  const toolbar = h(
    "div",
    { className: "toolbar" },
    Object.entries(tools).map(([name, action]) => button(name, action, "quiet small")),
  );
  return h(
    "div",
    { className: "field" },
    h("span", {}, label),
    h("div", { className: "editor" }, toolbar, area),
    leftOut,
  );
}
