// Makes a picture of the whole page show what a visitor sees who scrolls through it.

export function unfold() {
  letTheWindowScroll();
  fixPointerQueries([...document.styleSheets]);
  for (const element of document.querySelectorAll<HTMLElement>("body *")) {
    // The browser draws such a section only while it is near the window.
    if (getComputedStyle(element).contentVisibility !== "auto") continue;
    element.style.setProperty("content-visibility", "visible", "important");
  }
}

/** With `html, body { height: 100%; overflow-x: hidden }` the body scrolls, and the page is one window tall. */
function letTheWindowScroll() {
  if (!document.body || getComputedStyle(document.documentElement).overflow === "visible") return;
  const { overflowX, overflowY } = getComputedStyle(document.body);
  if (!["auto", "scroll"].includes(overflowY) || document.body.scrollHeight <= document.body.clientHeight) return;
  document.body.style.setProperty("overflow", overflowX === "hidden" ? "clip visible" : "visible", "important");
}

/** Chromium forgets that it is a touch screen while it draws beyond the window. */
function fixPointerQueries(parts: (CSSStyleSheet | CSSRule)[]) {
  const POINTER = /\((any-)?(hover|pointer)\b[^)]*\)/g;
  const fixed = (query: string) => (matchMedia(query).matches ? "(min-width: 0px)" : "(max-width: 0px)");
  for (const part of parts) {
    if ((part instanceof CSSStyleSheet || part instanceof CSSMediaRule) && part.media.mediaText.match(POINTER)) {
      part.media.mediaText = part.media.mediaText.replace(POINTER, fixed);
    }
    try {
      if ("cssRules" in part) fixPointerQueries([...part.cssRules]);
    } catch {
      // A sheet from another origin does not show its rules.
    }
  }
}

/** How far a right-to-left page that is too wide reaches to the left of the window. Pictures count from there. */
export function leftOverhang() {
  const { scrollWidth, clientWidth } = document.documentElement;
  return getComputedStyle(document.body ?? document.documentElement).direction === "rtl"
    ? scrollWidth - clientWidth
    : 0;
}
