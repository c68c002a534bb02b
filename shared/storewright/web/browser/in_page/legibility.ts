// The checks of what a visitor can read and hit, by WCAG 2.2 at level AA.

import { colourOf, hex, luminance, over } from "./colours";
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
} from "./nodes";

const TAP_SIZE = 24;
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

/** The colour behind an element's text, or null where a picture or a gradient leaves it unknown. */
const groundOf = remembered((element: Element | null): number[] | null => {
  if (!element) return windowColour();
  const style = styleOf(element);
  const own = colourOf(style.backgroundColor);
  if (style.backgroundImage !== "none" && !element.matches("select")) return null;
  if (own.alpha === 1) return own.channels;
  const behind = groundOf(element.parentElement);
  return behind && over(own, behind);
});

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

export function* contrast({ texts }: Page) {
  const painted = once(() =>
    [...document.body.querySelectorAll("*")].filter((each) => {
      const style = styleOf(each);
      const hasPaint = style.backgroundImage !== "none" || colourOf(style.backgroundColor).alpha > 0;
      return (hasPaint || each.matches(MEDIA)) && isShown(each);
    }),
  );
  let found = 0;
  for (const { element, words, lines } of texts) {
    const style = styleOf(element);
    const ground = groundOf(element);
    const ink = colourOf(style.webkitTextFillColor);
    if (!ground || !ink.alpha || !/[\p{L}\p{N}]/u.test(words) || style.textShadow !== "none") continue;
    if (element.closest(":disabled, [aria-disabled=true], [aria-hidden=true], label:has(:disabled)")) continue;
    const opacity = lineOf(element).reduce((product, each) => product * Number(styleOf(each).opacity), 1);
    const shown = over(ink, ground, opacity);
    const darker = Math.min(luminance(shown), luminance(ground));
    const lighter = Math.max(luminance(shown), luminance(ground));
    const ratio = (lighter + 0.05) / (darker + 0.05);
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
