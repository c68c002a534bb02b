// Names the page's nodes, and measures them. All files of this folder run as one script, out of the page's reach.

const WRAPPER = "data-sw";
const LAYOUT = "templates/web/layout";

function remembered(compute) {
  const answers = new Map();
  return (key) => {
    if (!answers.has(key)) answers.set(key, compute(key));
    return answers.get(key);
  };
}

const styleOf = remembered((element) => getComputedStyle(element));

/** The element and those around it, from the inside out. */
const lineOf = remembered((element) => (element ? [element, ...lineOf(element.parentElement)] : []));

/** A template's wrapper has no box, so it is measured by what is in it. */
const boxOf = remembered((element) => {
  if (styleOf(element).display !== "contents") return element.getBoundingClientRect();
  const range = document.createRange();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
});

const withBox = (element) => lineOf(element).find((each) => styleOf(each).display !== "contents");

const isPlaced = (element) => ["absolute", "fixed"].includes(styleOf(element).position);

/** The elements that may cut this one off or scroll it. A placed element escapes some of those around it. */
const holdersOf = remembered((element) => {
  const position = styleOf(element).position;
  const around = lineOf(element.parentElement).filter((each) => styleOf(each).display !== "contents");
  const holder = around.find((each) => {
    const style = styleOf(each);
    if (style.transform !== "none") return true;
    return position !== "fixed" && (position !== "absolute" || style.position !== "static");
  });
  return holder ? [holder, ...holdersOf(holder)] : [];
});

const isWindow = (element) => element === document.documentElement || element === document.body;

/** Whether a visitor is meant to see it. What is there for screen readers alone is not. */
const isShown = remembered((element) => {
  const boxed = withBox(element);
  if (!boxed.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  if (element.closest("[inert], details:not([open]) > :not(summary)")) return false;
  return !lineOf(boxed).some(isFoldedAway);
});

const isFoldedAway = remembered((element) => {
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

function shared(one, other) {
  const left = Math.max(one.left, other.left);
  const top = Math.max(one.top, other.top);
  const width = Math.min(one.right, other.right) - left;
  const height = Math.min(one.bottom, other.bottom) - top;
  return new DOMRect(left, top, Math.max(0, width), Math.max(0, height));
}

/** Each run of shown text: its element, its words, and a box for each of its lines. */
function textsIn(root) {
  const texts = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.parentElement;
    if (!node.data.trim() || element.closest("svg, select, textarea") || !isShown(element)) continue;
    range.selectNodeContents(node);
    const lines = [...range.getClientRects()].filter((line) => line.width > 1 && line.height > 1);
    if (lines.length) texts.push({ element, words: node.data, lines });
  }
  return texts;
}

function quoted(words) {
  const plain = words.replace(/\s+/g, " ").trim();
  return `“${plain.length > 40 ? `${plain.slice(0, 40)}…` : plain}”`;
}

/** A short selector that holds within the node's template. */
function selectorOf(element) {
  const steps = [];
  for (const each of lineOf(element)) {
    if (each.hasAttribute(WRAPPER) || (isWindow(each) && steps.length) || steps.length === 3) break;
    const classes = [...each.classList].slice(0, 2).map((name) => `.${CSS.escape(name)}`);
    const id = each.getAttribute("id");
    steps.unshift(each.localName + (id ? `#${CSS.escape(id)}` : classes.join("")));
    if (id) break;
  }
  return steps.join(" > ");
}

function finding(kind, element, message) {
  const box = boxOf(element);
  return {
    check: kind,
    message: message.slice(0, 400),
    selector: selectorOf(element).slice(0, 300),
    template: (element.closest(`[${WRAPPER}]`)?.getAttribute(WRAPPER) ?? LAYOUT).slice(0, 300),
    top: box.height ? Math.round(box.top + scrollY) : null,
  };
}
