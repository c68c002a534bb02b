// Runs in the sandboxed frame, beside the store's own scripts. It holds nothing secret.

import type { Marks, Told } from "./messages";
import { caretAt, type Run, runAt, runsOf } from "./runs";
import { isTypedIn, say, startTyping } from "./typing";

const STYLE = `
[data-sw-hover]:not(sw-typing){outline:2px dashed #1d9b76;outline-offset:-2px;cursor:pointer}
[data-sw-hover=text]{cursor:text}
[data-sw-chosen]{outline:3px solid #1d9b76;outline-offset:-3px}
:is(a,p,h1,h2,h3,h4,li,span,div:has(>p)):is([data-sw-chosen],[data-sw-hover]:not(sw-typing)){outline-offset:3px}
sw-typing{outline:2px solid #1d9b76;outline-offset:3px;border-radius:2px;white-space:pre-wrap;cursor:text;user-select:text}
sw-typing:empty{display:inline-block;min-width:2em}`;

let marks: Marks = { isPicking: false };

const nodesWith = (uid: string) => [...document.querySelectorAll(`[uid="${CSS.escape(uid)}"]`)];
const numberIn = (element: Element | null, name: string) => Number(element?.getAttribute(name) ?? -1);
const isTypable = (run?: Run) => run !== undefined && Boolean(marks.typable?.includes(run.source));

function selectorOf(element: Element) {
  const steps = [];
  for (
    let node = element;
    node.parentElement && steps.length < 4 && node.hasAttribute("uid");
    node = node.parentElement
  ) {
    steps.unshift(node.localName + [...node.classList].map((name) => `.${CSS.escape(name)}`).join(""));
  }
  return steps.join(" > ") || element.localName;
}

function pick(target: Element, point?: MouseEvent) {
  const under = point ? document.elementsFromPoint(point.clientX, point.clientY) : [];
  const caret = point && caretAt(point);
  // A card's link is often stretched over its text and its picture.
  const found = target.matches("[data-sw-picture]") ? undefined : runAt(target, caret?.node);
  const picture = [target, ...under].find((each) => each.matches("[data-sw-picture]"));
  const run = picture && !caret ? undefined : found;
  const node = target.closest("[uid]") ?? target;
  const uid = node.getAttribute("uid") ?? "";
  say({
    type: "picked",
    uid,
    selector: selectorOf(node),
    text: node.textContent?.replace(/\s+/g, " ").trim() || node.getAttribute("alt") || "",
    copies: nodesWith(uid).length,
    address: target.closest("a[href]")?.getAttribute("href") ?? "",
    source: run?.source ?? numberIn(picture ?? null, "data-sw-picture"),
    section: numberIn(target.closest("[data-sw-section]"), "data-sw-section"),
    run: caret?.node.textContent ?? "",
    offset: caret?.offset ?? -1,
  });
  if (run && isTypable(run)) startTyping(run, caret);
}

function clicked(event: MouseEvent) {
  const { target } = event;
  if (!(target instanceof Element)) return;
  const href = target.closest("a[href]")?.getAttribute("href");
  if (marks.isPicking) {
    event.stopPropagation();
    // An answer that is folded away must still be reachable.
    if (!target.closest("details:not([open]) > summary")) event.preventDefault();
    // A space that is typed in a button clicks it.
    if (!isTypedIn(event)) pick(target, event.detail ? event : undefined);
  } else if (href) {
    event.preventDefault();
    if (href.startsWith("#")) document.getElementById(href.slice(1))?.scrollIntoView();
    else say({ type: "navigate", address: href });
  }
}

function pressed(event: KeyboardEvent) {
  const { target } = event;
  if (!marks.isPicking || event.key !== "Enter" || isTypedIn(event) || !(target instanceof Element)) return;
  event.preventDefault();
  event.stopPropagation();
  pick(target);
}

function mark(name: string, elements: Element[], value = "") {
  for (const each of document.querySelectorAll(`[${name}]`)) each.removeAttribute(name);
  for (const each of elements) each.setAttribute(name, value);
}

function hovered({ target }: MouseEvent) {
  const isMarked = marks.isPicking && target instanceof Element;
  mark("data-sw-hover", isMarked ? [target] : [], isMarked && isTypable(runAt(target)) ? "text" : "");
}

function applyMarks(given: Marks, isNewPage = false) {
  // A section's wrapper has no box of its own.
  const { outlined } = given;
  const parts = [...document.querySelectorAll(`[data-sw-section="${outlined}"] > *, [data-sw-picture="${outlined}"]`)];
  if (!isNewPage && outlined !== marks.outlined && parts[0]?.localName !== "img")
    parts[0]?.scrollIntoView({ block: "nearest" });
  marks = given;
  mark("data-sw-chosen", marks.uid ? nodesWith(marks.uid) : parts);
  if (!marks.typable) return;
  const reachable = [
    ...runsOf().map((run) => run.start.parentElement),
    ...document.querySelectorAll("[data-sw-picture]"),
  ];
  for (const each of reachable) if (each instanceof HTMLElement && each.tabIndex < 0) each.tabIndex = 0;
}

function show({ html, scroll, marks: given }: Told & { type: "show" }) {
  document.open();
  // Opening the document has dropped every listener.
  listen();
  document.write(html);
  document.close();
  const ready = () => {
    document.head.appendChild(document.createElement("style")).textContent = STYLE;
    scrollTo({ top: scroll, behavior: "instant" });
    applyMarks(given, true);
    say({ type: "shown" });
  };
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", ready);
  else ready();
}

function listen() {
  addEventListener("click", clicked, true);
  addEventListener("keydown", pressed, true);
  addEventListener("mouseover", hovered);
  addEventListener("scroll", () => say({ type: "scrolled", top: scrollY }));
  addEventListener("message", ({ source, data }: MessageEvent<Told>) => {
    if (source !== parent) return;
    if (data.type === "show") show(data);
    else applyMarks(data.marks);
  });
}

listen();
addEventListener("load", () => say({ type: "empty" }), { once: true });
