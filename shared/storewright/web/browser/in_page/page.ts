// What the browser function calls.

import { clipped, emptyBoxes, overlapping, sideways } from "./layout";
import { contrast, TOUCH_WIDTH, tapTargets } from "./legibility";
import { boxOf, finding, isPlaced, type Page, textsIn } from "./nodes";
import { leftOverhang, unfold } from "./unfolding";

interface Mishap {
  check: string;
  message: string;
  url?: string;
  source?: string;
}

const WAIT_MS = 4000;
const FINDINGS_OF_A_CHECK = 200;

const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

const atMost = (work: Promise<unknown>) => Promise.race([work, new Promise((done) => setTimeout(done, WAIT_MS))]);

/** Brings the page to how it ends up for a visitor who reads all of it, and measures it. */
export async function settle({ toTop }: { toTop: boolean }) {
  if (toTop) unfold();
  const waiting = [...document.images].filter((image) => !image.complete);
  for (const image of waiting) image.loading = "eager";
  await atMost(Promise.allSettled([document.fonts.ready, ...waiting.map((image) => image.decode())]));
  if (toTop) {
    await revealOnScroll();
    scrollTo({ left: 0, top: 0, behavior: "instant" });
  }
  for (const animation of document.getAnimations()) {
    const ends = Number.isFinite(animation.effect?.getComputedTiming().endTime);
    if (ends && animation.playbackRate) animation.finish();
  }
  const height = Math.max(document.documentElement.scrollHeight, innerHeight);
  return { title: document.title.slice(0, 200), height, left: leftOverhang(), top: Math.round(scrollY) };
}

/** Sections that fade in as they are scrolled to would else be blank in the picture. */
async function revealOnScroll() {
  const MAX_SCREENS = 30;
  if (!document.querySelector("script:not([type*=json])")) return;
  let reached = innerHeight;
  let screens = 0;
  for (const element of document.querySelectorAll("body :not(input)")) {
    const style = getComputedStyle(element);
    if (style.opacity !== "0" || isPlaced(element)) continue;
    const top = element.getBoundingClientRect().top + scrollY;
    if (top < reached - innerHeight / 3 || ++screens > MAX_SCREENS) continue;
    scrollTo({ top: top - innerHeight / 4, behavior: "instant" });
    reached = scrollY + innerHeight;
    await nextFrame();
    await nextFrame();
  }
}

function elementAt(selector: string) {
  try {
    const all = [...document.querySelectorAll(selector)];
    return all.find((each) => boxOf(each).width >= 1 && boxOf(each).height >= 1) ?? null;
  } catch {
    return null;
  }
}

export function locate({ selector }: { selector: string }) {
  const element = elementAt(selector);
  if (!element) return null;
  const box = boxOf(element);
  return { x: box.left + scrollX + leftOverhang(), y: box.top + scrollY, width: box.width, height: box.height };
}

function* brokenImages({ elements }: Page) {
  for (const image of elements.filter((each) => each instanceof HTMLImageElement)) {
    if (!image.complete || image.naturalWidth || !image.checkVisibility()) continue;
    const source = image.currentSrc || image.getAttribute("src");
    // Another site's picture is never asked for, so it is not known to be broken.
    if (source && /^https?:/.test(source) && !source.startsWith(`${location.origin}/`)) continue;
    const message = source ? `The image ${source.slice(0, 200)} did not load.` : "This image has no address.";
    yield { ...finding("broken_image", image, message), url: image.currentSrc.slice(0, 2000) };
  }
}

function* viewport({ elements }: Page) {
  if (innerWidth > TOUCH_WIDTH || elements[0] !== document.body) return;
  if (document.querySelector("meta[name=viewport][content*=width]")) return;
  const tag = '<meta name="viewport" content="width=device-width, initial-scale=1">';
  yield finding("no_viewport", document.head, `A phone shrinks this page from a desktop's width. Add ${tag}.`);
}

/** The node that asked for an address, or the script whose source starts so. */
function causeOf({ url, source }: Mishap) {
  if (source) {
    const script = [...document.scripts].find((each) => each.text.startsWith(source));
    // An element's script is in the head, and starts by finding its placements.
    const placements = source.match(/querySelectorAll\(("\[data-sw=.*?\]")\)/);
    const wrapper = placements && elementAt(JSON.parse(placements[1] ?? ""));
    return wrapper?.firstElementChild ?? script;
  }
  return [...document.querySelectorAll<HTMLImageElement | HTMLLinkElement>("[src], link[href]")].find(
    (each) => ("src" in each ? each.src : each.href) === url,
  );
}

function withBackground(url: string) {
  return [...document.querySelectorAll("*")].find((each) =>
    [null, "::before", "::after"].some((part) => getComputedStyle(each, part).backgroundImage.includes(`"${url}"`)),
  );
}

function placed(mishap: Mishap) {
  const { check, message, url } = mishap;
  const cause = causeOf(mishap);
  if (cause) return { url, ...finding(check, cause, message) };
  const backed = url && check === "failed_request" && withBackground(url);
  if (backed) return { url, ...finding("broken_image", backed, `Its background image ${url} did not load.`) };
  return { check, message, url };
}

export function check({ selector, mishaps }: { selector: string | null; mishaps: Mishap[] }) {
  const root = selector ? elementAt(selector) : document.body;
  const found: object[] = mishaps.map(placed);
  if (!root || document.contentType !== "text/html") return found;
  const page = { elements: [root, ...root.querySelectorAll(":not(svg *)")], texts: textsIn(root) };
  for (const each of [sideways, clipped, overlapping, brokenImages, emptyBoxes, contrast, tapTargets, viewport]) {
    let count = 0;
    for (const fault of each(page)) {
      found.push(fault);
      if (++count === FINDINGS_OF_A_CHECK) break;
    }
  }
  return found;
}
