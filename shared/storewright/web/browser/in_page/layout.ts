// The checks of where things are: overflow, text that is cut off or overlaps, and empty boxes.

import { colourOf } from "./colours";
import {
  boxOf,
  CONTROLS,
  finding,
  holdersOf,
  isPlaced,
  isShown,
  isWindow,
  lineOf,
  MEDIA,
  type Page,
  quoted,
  SLACK,
  selectorOf,
  shared,
  shownWords,
  styleOf,
  type Text,
  withBox,
} from "./nodes";

interface Line {
  text: Text;
  box: DOMRect;
}

const EMPTY_HEIGHT = 240;

/** The element, if it is not inline, and its holders: those of them that cut off or scroll along an axis. */
function limitsOf(element: Element, overflow: "overflowX" | "overflowY") {
  const boxed = withBox(element);
  return [boxed, ...holdersOf(boxed)].filter(
    (each) => !isWindow(each) && styleOf(each).display !== "inline" && styleOf(each)[overflow] !== "visible",
  );
}

function sidewaysReach(box: DOMRect) {
  return Math.round(Math.max(box.right + scrollX - document.documentElement.clientWidth, -box.left - scrollX));
}

export function* sideways({ elements, texts }: Page) {
  const screen = document.documentElement.clientWidth;
  const extra = document.documentElement.scrollWidth - screen;
  const isLocked = [document.documentElement, document.body].some((each) =>
    ["hidden", "clip"].includes(styleOf(each).overflowX),
  );
  const scrolls = extra >= SLACK && !isLocked;
  const kind = scrolls ? "overflow" : "off_screen";
  const effect = scrolls ? "so the page scrolls sideways" : "where nobody can reach it";
  const isFree = (element: Element) => !limitsOf(element, "overflowX").some((each) => each !== element);
  const named = new Set();
  const isNew = (element: Element) => !lineOf(element).some((each) => named.has(each));
  for (const element of elements) {
    const box = boxOf(element);
    if (sidewaysReach(box) < SLACK || !box.height || styleOf(element).display === "contents") continue;
    // Decoration may reach past the edge, as long as it does not widen the page.
    const widens = scrolls && (box.right + scrollX > screen || styleOf(document.body).direction === "rtl");
    const matters = widens ? styleOf(element).position !== "fixed" : element.matches(CONTROLS) && isShown(element);
    if (!matters || !isFree(element) || !isNew(element) || isMoving(element)) continue;
    named.add(element);
    const what = shownWords(element) ? quoted(shownWords(element)) : "It";
    yield finding(kind, element, `${what} reaches ${sidewaysReach(box)} px past the screen's edge, ${effect}.`);
  }
  for (const { element, words, lines } of texts) {
    const reach = Math.max(...lines.map(sidewaysReach));
    if (reach < SLACK || limitsOf(element, "overflowX").length || !isNew(element) || isMoving(element)) continue;
    named.add(element);
    yield finding(kind, element, `${quoted(words)} reaches ${reach} px past the screen's edge, ${effect}.`);
  }
  if (scrolls && !named.size && elements[0] === document.body) {
    yield finding(kind, document.body, `The page is ${extra} px wider than the screen, and scrolls sideways.`);
  }
  // In a row that scrolls, most links may wait. A visitor who cannot read the page will not look there.
  for (const link of elements.filter((each) => each.matches("a[hreflang]") && isShown(each) && isNew(each))) {
    if (sidewaysReach(boxOf(link)) < boxOf(link).width / 2 + SLACK) continue;
    yield finding("off_screen", link, `The link to the language ${quoted(link.textContent)} is off the screen.`);
  }
}

function isMoving(element: Element) {
  return lineOf(element).some((each) => styleOf(each).animationIterationCount.includes("infinite"));
}

/** Whether its author meant it to show only a part: with an ellipsis, a fade, or as a slide show. */
function cutsOnPurpose(limit: Element, element: Element) {
  const style = styleOf(limit);
  if (style.textOverflow !== "clip" || style.webkitLineClamp !== "none" || style.maskImage !== "none") return true;
  if (style.scrollSnapType !== "none" || element.closest("[aria-roledescription], [aria-hidden=true]")) return true;
  const line = lineOf(element);
  return line.slice(0, line.indexOf(limit)).some((each) => {
    const inner = styleOf(each);
    const slides = /transform|translate/.test(inner.transitionProperty + inner.willChange);
    const isSlide = boxOf(each).left >= boxOf(limit).right - SLACK && boxOf(each).width > boxOf(limit).width * 0.8;
    return slides || isSlide || inner.transform !== "none" || inner.animationName !== "none";
  });
}

/** A line's box is taller than its letters, and in tightly set text it overlaps the next. */
function lettersOf(line: DOMRect) {
  return new DOMRect(line.left, line.top + line.height * 0.25, line.width, line.height * 0.5);
}

export function* clipped({ texts }: Page) {
  const axes = [
    ["overflowX", "left", "right"],
    ["overflowY", "top", "bottom"],
  ] as const;
  for (const { element, words, lines } of texts) {
    for (const [overflow, start, end] of axes) {
      const [limit] = limitsOf(element, overflow);
      if (!limit || !["hidden", "clip"].includes(styleOf(limit)[overflow])) continue;
      const box = boxOf(limit);
      const lost = lines.map(lettersOf).map((line) => Math.max(line[end] - box[end], box[start] - line[start]));
      if (Math.max(...lost) < SLACK || cutsOnPurpose(limit, element)) continue;
      // Words that are indented far out of a logo are for screen readers.
      if (parseFloat(styleOf(element).textIndent) < -99) continue;
      const by = limit === element ? "its own box" : selectorOf(limit);
      yield finding("clipped_text", element, `${quoted(words)} is cut off by ${by}, which hides its overflow.`);
      break;
    }
  }
}

/** Whether the one is in a menu, a dialog or a bar that lies over the other, as such things do. */
export function liesOver(one: Element, other: Element) {
  return lineOf(one).some((each) => {
    const style = styleOf(each);
    if (each.contains(other)) return false;
    if (["fixed", "sticky"].includes(style.position)) return true;
    if (style.position !== "absolute") return false;
    return lineOf(one).some((inner) => each.contains(inner) && colourOf(styleOf(inner).backgroundColor).alpha > 0.8);
  });
}

export function* overlapping({ texts }: Page) {
  const BAND = 40;
  const bands = new Map<number, Line[]>();
  for (const text of texts) {
    if (text.element.closest("[aria-hidden=true]")) continue;
    const limits = [...limitsOf(text.element, "overflowX"), ...limitsOf(text.element, "overflowY")].map(boxOf);
    let met: Text | undefined;
    for (const line of text.lines) {
      const box = limits.reduce(shared, lettersOf(line));
      if (!box.width || !box.height) continue;
      for (let band = Math.floor(box.top / BAND); band <= Math.floor(box.bottom / BAND); band++) {
        const earlier = bands.get(band) ?? [];
        met ??= earlier.find((each) => collide(each, { text, box }))?.text;
        earlier.push({ text, box });
        bands.set(band, earlier);
      }
    }
    if (!met) continue;
    const other = `${quoted(met.words)} (${selectorOf(met.element)})`;
    yield finding("overlapping_text", text.element, `${quoted(text.words)} overlaps ${other}.`);
  }
}

function collide(one: Line, other: Line) {
  const both = shared(one.box, other.box);
  if (both.width < 4 || both.height < SLACK) return false;
  // A line with an ellipsis is listed twice: whole, and as it shows.
  if (one.text === other.text && Math.abs(one.box.top - other.box.top) < 1) return false;
  return !liesOver(one.text.element, other.text.element) && !liesOver(other.text.element, one.text.element);
}

function showsSomething(element: Element) {
  if (element.matches(`${MEDIA}, input, select, textarea`)) return true;
  if (styleOf(element).backgroundImage.includes("url(") || styleOf(element).maskImage !== "none") return true;
  return ["::before", "::after"].some((part) => {
    const style = getComputedStyle(element, part);
    return (
      !["none", "normal", '""'].includes(style.content) || (style.backgroundImage + style.maskImage).includes("url(")
    );
  });
}

export function* emptyBoxes({ elements, texts }: Page) {
  const worded = new Set(texts.flatMap((text) => lineOf(text.element)));
  let last: Element | undefined;
  for (const element of elements) {
    const box = boxOf(element);
    if (box.height < EMPTY_HEIGHT || box.width < 100 || worded.has(element) || last?.contains(element)) continue;
    const style = styleOf(element);
    const isPainted = colourOf(style.backgroundColor).alpha > 0 || style.backgroundImage !== "none";
    if (!isPainted && style.aspectRatio === "auto" && !parseFloat(style.borderLeftWidth)) continue;
    if (isWindow(element) || isPlaced(element) || !isShown(element) || element.closest(MEDIA)) continue;
    if ([element, ...element.querySelectorAll("*")].some(showsSomething)) continue;
    if (texts.some((text) => shared(text.lines[0], box).width * shared(text.lines[0], box).height > 0)) continue;
    last = element;
    yield finding("empty_box", element, `This box is ${Math.round(box.height)} px tall, and shows nothing.`);
  }
}
