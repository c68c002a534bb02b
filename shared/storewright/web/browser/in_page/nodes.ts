// Names the page's nodes, and measures them.

export const SLACK = 2;
export const MEDIA = "img, svg, video, canvas, iframe, object, embed";
export const CONTROLS = "a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button]";
const WRAPPER = "data-sw";
const LAYOUT = "templates/web/layout";

export function remembered<Key, Value>(work: (key: Key) => Value) {
  const known = new Map<Key, Value>();
  return (key: Key) => {
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key) as Value;
  };
}

export const once = <Value>(work: () => Value) => remembered<void, Value>(work);

export const styleOf = remembered((element: Element) => getComputedStyle(element));

/** The element and those around it, from the inside out. */
export const lineOf = remembered((element: Element | null): Element[] =>
  element ? [element, ...lineOf(element.parentElement)] : [],
);

/** A template's wrapper has no box, so it is measured by what is in it. */
export const boxOf = remembered((element: Element) => {
  if (styleOf(element).display !== "contents") return element.getBoundingClientRect();
  const range = document.createRange();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
});

export const withBox = (element: Element) =>
  lineOf(element).find((each) => styleOf(each).display !== "contents") ?? document.documentElement;

export const isPlaced = (element: Element) => ["absolute", "fixed"].includes(styleOf(element).position);

/** The elements that may cut this one off or scroll it. A placed element escapes some of those around it. */
export const holdersOf = remembered((element: Element): Element[] => {
  const position = styleOf(element).position;
  const around = lineOf(element.parentElement).filter((each) => styleOf(each).display !== "contents");
  const holder = around.find((each) => {
    const style = styleOf(each);
    if (style.transform !== "none") return true;
    return position !== "fixed" && (position !== "absolute" || style.position !== "static");
  });
  return holder ? [holder, ...holdersOf(holder)] : [];
});

export const isWindow = (element: Element) => element === document.documentElement || element === document.body;

/** Whether a visitor is meant to see it. What is there for screen readers alone is not. */
export const isShown = remembered((element: Element) => {
  const boxed = withBox(element);
  if (!boxed.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  if (element.closest("[inert], details:not([open]) > :not(summary)")) return false;
  return !lineOf(boxed).some(isFoldedAway);
});

const isFoldedAway = remembered((element: Element) => {
  const style = styleOf(element);
  if (isWindow(element) || style.display === "contents") return false;
  const box = boxOf(element);
  if (style.overflow !== "visible" && (box.width <= 1 || box.height <= 1)) return true;
  if (style.clip !== "auto" || /^inset\((50|100)%/.test(style.clipPath)) return true;
  // As skip links and closed drawers are.
  const isMoved = isPlaced(element) || style.transform !== "none" || style.translate !== "none";
  const isAside = box.right <= 0 || box.left >= document.documentElement.clientWidth;
  return isMoved && (isAside || box.bottom + scrollY <= 0) && box.width > 0;
});

export function shared(one: DOMRect, other: DOMRect) {
  const left = Math.max(one.left, other.left);
  const top = Math.max(one.top, other.top);
  const width = Math.min(one.right, other.right) - left;
  const height = Math.min(one.bottom, other.bottom) - top;
  return new DOMRect(left, top, Math.max(0, width), Math.max(0, height));
}

/** Each run of shown text: its element, its words, and a box for each of its lines. */
export function textsIn(root: Element) {
  const texts: Text[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.parentElement;
    const words = node.textContent ?? "";
    if (!element || !words.trim() || element.closest("svg, select, textarea") || !isShown(element)) continue;
    range.selectNodeContents(node);
    const [first, ...others] = [...range.getClientRects()].filter((line) => line.width > 1 && line.height > 1);
    if (first) texts.push({ element, words, lines: [first, ...others] });
  }
  return texts;
}

// biome-ignore lint/performance/useDomNodeTextContent: hidden words must be left out
export const shownWords = (element: Element) => (element instanceof HTMLElement ? element.innerText.trim() : "");

export function quoted(words: string) {
  const plain = words.replace(/\s+/g, " ").trim();
  return `“${plain.length > 40 ? `${plain.slice(0, 40)}…` : plain}”`;
}

/** A short selector that holds within the node's template. */
export function selectorOf(element: Element) {
  const steps: string[] = [];
  for (const each of lineOf(element)) {
    if (each.hasAttribute(WRAPPER) || (isWindow(each) && steps.length) || steps.length === 3) break;
    const classes = [...each.classList].slice(0, 2).map((name) => `.${CSS.escape(name)}`);
    const id = each.getAttribute("id");
    steps.unshift(each.localName + (id ? `#${CSS.escape(id)}` : classes.join("")));
    if (id) break;
  }
  return steps.join(" > ");
}

export function finding(check: string, element: Element, message: string) {
  const box = boxOf(element);
  return {
    check,
    message: message.slice(0, 400),
    selector: selectorOf(element).slice(0, 300),
    template: (element.closest(`[${WRAPPER}]`)?.getAttribute(WRAPPER) ?? LAYOUT).slice(0, 300),
    top: box.height ? Math.round(box.top + scrollY) : null,
  };
}

export interface Text {
  element: Element;
  words: string;
  lines: [DOMRect, ...DOMRect[]];
}

/** What each check is given. */
export interface Page {
  elements: Element[];
  texts: Text[];
}
