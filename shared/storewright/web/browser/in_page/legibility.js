// The checks of what a visitor can read and hit, by WCAG 2.2 at level AA.

const TAP_SIZE = 24;
const TOUCH_WIDTH = 820;

const paper = remembered(() => new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));

/** Any CSS colour in sRGB. Painting it spares a parser for oklch() and the like. */
const colourOf = remembered((css) => {
  const canvas = paper();
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
  return { channels: [red, green, blue], alpha: alpha / 255 };
});

function over(colour, ground, opacity = 1) {
  const share = colour.alpha * opacity;
  return colour.channels.map((channel, index) => channel * share + ground[index] * (1 - share));
}

function luminance(channels) {
  const [red, green, blue] = channels.map((channel) => {
    const share = channel / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

const hex = (channels) => `#${channels.map((each) => Math.round(each).toString(16).padStart(2, "0")).join("")}`;

function windowColour() {
  const declared = styleOf(document.documentElement).colorScheme;
  const schemes = declared === "normal" ? (document.querySelector("meta[name=color-scheme]")?.content ?? "") : declared;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  return schemes.includes("dark") && (prefersDark || !schemes.includes("light")) ? [18, 18, 18] : [255, 255, 255];
}

function hasPlacedPart(element) {
  return ["::before", "::after"].some((part) => {
    const style = getComputedStyle(element, part);
    const isPainted = colourOf(style.backgroundColor).alpha > 0 || style.backgroundImage !== "none";
    return style.content !== "none" && style.position === "absolute" && isPainted && parseFloat(style.height) > 8;
  });
}

/** The colour behind an element's text, or null where a picture or a gradient leaves it unknown. */
const groundOf = remembered((element) => {
  if (!element) return windowColour();
  const style = styleOf(element);
  const own = colourOf(style.backgroundColor);
  if (style.backgroundImage !== "none" && !element.matches("select")) return null;
  if (own.alpha === 1) return own.channels;
  const behind = groundOf(element.parentElement);
  return behind && over(own, behind);
});

/** Whether something other than the elements around the text is painted behind it. */
function hasOtherGround(element, line, painted) {
  const around = lineOf(element);
  const solid = around.find((each) => colourOf(styleOf(each).backgroundColor).alpha === 1) ?? around.at(-1);
  if (around.slice(0, around.indexOf(solid) + 1).some(hasPlacedPart)) return true;
  return painted.some((other) => {
    const both = shared(boxOf(other), line);
    return both.width > SLACK && both.height > SLACK && solid.contains(other) && !other.contains(element);
  });
}

function* contrast({ texts }) {
  const painted = remembered(() =>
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
    const opacity = lineOf(element).reduce((product, each) => product * styleOf(each).opacity, 1);
    const shown = over(ink, ground, opacity);
    const [darker, lighter] = [luminance(shown), luminance(ground)].sort((one, other) => one - other);
    const ratio = (lighter + 0.05) / (darker + 0.05);
    const isLarge = parseFloat(style.fontSize) >= (style.fontWeight >= 700 ? 18.66 : 24);
    const needed = isLarge ? 3 : 4.5;
    if (ratio >= needed || hasOtherGround(element, lines[0], painted())) continue;
    const measured = `${hex(shown)} on ${hex(ground)}, a contrast of ${Math.floor(ratio * 10) / 10}`;
    yield finding("contrast", element, `${quoted(words)} is ${measured}. It needs ${needed}.`);
    if (++found === 200) return;
  }
}

/** What a finger can hit of a control: itself, with its label or its picture. */
function targetOf(control) {
  const boxes = [control, ...(control.labels ?? []), ...control.querySelectorAll(MEDIA)].map(boxOf);
  return boxes.reduce((best, box) =>
    Math.min(box.width, box.height) > Math.min(best.width, best.height) ? box : best,
  );
}

function isInSentence(control) {
  if (styleOf(control).display !== "inline") return false;
  const block = lineOf(control).find((each) => !["inline", "contents"].includes(styleOf(each).display));
  const hasWords = (node) =>
    node.nodeType === Node.TEXT_NODE
      ? /[\p{L}\p{N}]/u.test(node.data)
      : node.nodeType === Node.ELEMENT_NODE &&
        !node.matches(CONTROLS) &&
        styleOf(node).display === "inline" &&
        [...node.childNodes].some(hasWords);
  return [...block.childNodes].some(hasWords);
}

function* tapTargets({ elements }) {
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
    const isNear = (other) => {
      if (Math.abs(other.box.top - box.top) > other.box.height + TAP_SIZE * 2) return false;
      if (other.control.contains(control) || (control.href && control.href === other.control.href)) return false;
      const across = Math.max(other.box.left - middle.x, 0, middle.x - other.box.right);
      const down = Math.max(other.box.top - middle.y, 0, middle.y - other.box.bottom);
      if (Math.hypot(across, down) >= TAP_SIZE / 2) return false;
      return !liesOver(control, other.control) && !liesOver(other.control, control);
    };
    const isTiny = Math.max(width, height) < TAP_SIZE && !control.innerText?.trim().match(/^[\p{L}\p{N}]{2}/u);
    if (!isTiny && !targets.some(isNear)) continue;
    const what = control.innerText?.trim() ? quoted(control.innerText) : "It";
    const size = `${width} × ${height} px${isTiny ? "" : ", and close to another"}`;
    yield finding("small_tap_target", control, `${what} is ${size}. A finger needs ${TAP_SIZE} × ${TAP_SIZE}.`);
  }
}
