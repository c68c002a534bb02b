// The checks of what a visitor can read and hit, by WCAG 2.2 at level AA.

import { type Colour, colourOf, contrastOf, hex, over } from "./colours";
import { liesOver } from "./layout";
import {
  boxOf,
  CONTROLS,
  finding,
  isShown,
  lineOf,
  MEDIA,
  once,
  type Page,
  quoted,
  remembered,
  SLACK,
  shared,
  shownWords,
  styleOf,
  type Text,
} from "./nodes";

const TAP_SIZE = 24;
const MAX_GROUNDS = 64;
const FIELDS =
  "select, textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=image], [type=file])";
export const TOUCH_WIDTH = 820;

function windowColour() {
  const declared = styleOf(document.documentElement).colorScheme;
  const schemes =
    declared === "normal"
      ? (document.querySelector<HTMLMetaElement>("meta[name=color-scheme]")?.content ?? "")
      : declared;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  return schemes.includes("dark") && (prefersDark || !schemes.includes("light")) ? [18, 18, 18] : [255, 255, 255];
}

function hasPlacedPart(element: Element) {
  return ["::before", "::after"].some((part) => {
    const style = getComputedStyle(element, part);
    const isPainted = colourOf(style.backgroundColor).alpha > 0 || style.backgroundImage !== "none";
    return style.content !== "none" && style.position === "absolute" && isPainted && parseFloat(style.height) > 8;
  });
}

/** What these colours give over each of those behind them. None, if that is unknown. */
function layered(colours: Colour[], behind: number[][]) {
  if (colours.every((each) => each.alpha === 1)) return colours.map((each) => each.channels);
  if (colours.length * behind.length > MAX_GROUNDS) return [];
  return colours.flatMap((each) => behind.map((ground) => over(each, ground)));
}

/** The colour behind an element's text, or each of a gradient's. None, where a picture leaves it unknown. */
const groundsOf = remembered((element: Element | null): number[][] => {
  if (!element) return [windowColour()];
  const { backgroundColor, backgroundImage, backgroundSize } = styleOf(element);
  const plain = layered([colourOf(backgroundColor)], groundsOf(element.parentElement));
  if (backgroundImage === "none" || element.matches("select")) return plain;
  const isOneGradient = backgroundImage.split("gradient(").length === 2 && !backgroundImage.includes("url(");
  if (!isOneGradient || backgroundSize !== "auto") return [];
  const stops = backgroundImage.match(/\b(rgba?|(ok)?(lab|lch)|color)\([^()]*\)/g) ?? [];
  return layered(stops.map(colourOf), plain);
});

/** What is typed or chosen in a field is no text node. */
function fieldTexts(elements: Element[]): Text[] {
  return elements
    .filter((each) => each.matches(FIELDS) && isShown(each) && boxOf(each).width > SLACK)
    .map((element) => ({
      element,
      words: (element as HTMLInputElement).value || "Typed text",
      lines: [boxOf(element)],
    }));
}

/** Whether something other than the elements around the text is painted behind it. */
function hasOtherGround(element: Element, line: DOMRect, painted: Element[]) {
  const around = lineOf(element);
  const solid = around.find((each) => colourOf(styleOf(each).backgroundColor).alpha === 1) ?? document.documentElement;
  if (around.slice(0, around.indexOf(solid) + 1).some(hasPlacedPart)) return true;
  return painted.some((other) => {
    const both = shared(boxOf(other), line);
    return both.width > SLACK && both.height > SLACK && solid.contains(other) && !other.contains(element);
  });
}

export function* contrast({ elements, texts }: Page) {
  const painted = once(() =>
    [...document.body.querySelectorAll("*")].filter((each) => {
      const style = styleOf(each);
      const hasPaint = style.backgroundImage !== "none" || colourOf(style.backgroundColor).alpha > 0;
      return (hasPaint || each.matches(MEDIA)) && isShown(each);
    }),
  );
  let found = 0;
  for (const { element, words, lines } of [...texts, ...fieldTexts(elements)]) {
    const style = styleOf(element);
    const ink = colourOf(style.webkitTextFillColor);
    if (!ink.alpha || !/[\p{L}\p{N}]/u.test(words) || style.textShadow !== "none") continue;
    if (element.closest(":disabled, [aria-disabled=true], [aria-hidden=true], label:has(:disabled)")) continue;
    const opacity = lineOf(element).reduce((product, each) => product * Number(styleOf(each).opacity), 1);
    const ratioOn = (ground: number[]) => contrastOf(over(ink, ground, opacity), ground);
    // Where on a gradient the text lies is not known, so the best of its colours counts.
    const [ground] = [...groundsOf(element)].sort((one, other) => ratioOn(other) - ratioOn(one));
    if (!ground) continue;
    const shown = over(ink, ground, opacity);
    const ratio = ratioOn(ground);
    const isLarge = parseFloat(style.fontSize) >= (Number(style.fontWeight) >= 700 ? 18.66 : 24);
    const needed = isLarge ? 3 : 4.5;
    if (ratio >= needed || hasOtherGround(element, lines[0], painted())) continue;
    const measured = `${hex(shown)} on ${hex(ground)}, a contrast of ${Math.floor(ratio * 10) / 10}`;
    yield finding("contrast", element, `${quoted(words)} is ${measured}. It needs ${needed}.`);
    if (++found === 200) return;
  }
}

/** What a finger can hit of a control: itself, with its label or its picture. */
function targetOf(control: Element) {
  const boxes = [control, ...((control as HTMLInputElement).labels ?? []), ...control.querySelectorAll(MEDIA)].map(
    boxOf,
  );
  return boxes.reduce((best, box) =>
    Math.min(box.width, box.height) > Math.min(best.width, best.height) ? box : best,
  );
}

function isInSentence(control: Element) {
  if (styleOf(control).display !== "inline") return false;
  const block = lineOf(control).find((each) => !["inline", "contents"].includes(styleOf(each).display));
  const hasWords = (node: Node): boolean =>
    node instanceof Text
      ? /[\p{L}\p{N}]/u.test(node.data)
      : node instanceof Element &&
        !node.matches(CONTROLS) &&
        styleOf(node).display === "inline" &&
        [...node.childNodes].some(hasWords);
  return [...(block?.childNodes ?? [])].some(hasWords);
}

export function* tapTargets({ elements }: Page) {
  if (innerWidth > TOUCH_WIDTH) return;
  const targets = elements
    .filter((each) => each.matches(CONTROLS) && !each.matches(":disabled") && isShown(each))
    .map((control) => ({ control, box: targetOf(control) }))
    .filter(({ box }) => box.width > 1 && box.height > 1);
  for (const { control, box } of targets) {
    const width = Math.round(box.width);
    const height = Math.round(box.height);
    if (Math.min(width, height) >= TAP_SIZE || isInSentence(control)) continue;
    // Such a link is stretched over its whole card.
    if (["::before", "::after"].some((part) => getComputedStyle(control, part).position === "absolute")) continue;
    const middle = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
    const isNear = (other: { control: Element; box: DOMRect }) => {
      if (Math.abs(other.box.top - box.top) > other.box.height + TAP_SIZE * 2) return false;
      const href = control.getAttribute("href");
      if (other.control.contains(control) || (href && href === other.control.getAttribute("href"))) return false;
      const across = Math.max(other.box.left - middle.x, 0, middle.x - other.box.right);
      const down = Math.max(other.box.top - middle.y, 0, middle.y - other.box.bottom);
      if (Math.hypot(across, down) >= TAP_SIZE / 2) return false;
      return !liesOver(control, other.control) && !liesOver(other.control, control);
    };
    const isTiny = Math.max(width, height) < TAP_SIZE && !shownWords(control).match(/^[\p{L}\p{N}]{2}/u);
    if (!isTiny && !targets.some(isNear)) continue;
    const what = shownWords(control) ? quoted(shownWords(control)) : "It";
    const size = `${width} × ${height} px${isTiny ? "" : ", and close to another"}`;
    yield finding("small_tap_target", control, `${what} is ${size}. A finger needs ${TAP_SIZE} × ${TAP_SIZE}.`);
  }
}
