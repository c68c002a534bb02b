// A browser sends the caret to the end of a box that is given a new value. This puts it back among the same words.

const CONTEXT_CHARACTERS = 20;

export function placeIn(after: string, before: string, place: number) {
  if (after.startsWith(before.slice(0, place))) return place;
  if (after.endsWith(before.slice(place))) return after.length - (before.length - place);
  const context = before.slice(Math.max(0, place - CONTEXT_CHARACTERS), place);
  const found = after.indexOf(context);
  return found < 0 ? place : found + context.length;
}

/** Runs what may change the text of the box that has the focus. */
export function keepingCaret(change: () => void) {
  const box = document.activeElement;
  if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement)) return change();
  const { value, selectionStart, selectionEnd } = box;
  change();
  if (selectionStart === null || selectionEnd === null) return;
  // Preact has queued its drawing by now, so this follows it, and no keystroke comes between.
  queueMicrotask(() => {
    if (box.value === value) return;
    box.setSelectionRange(placeIn(box.value, value, selectionStart), placeIn(box.value, value, selectionEnd));
  });
}
