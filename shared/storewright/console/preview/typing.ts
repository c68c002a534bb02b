// In the frame: typing over a run of plain text, where it stands.

import type { Said } from "./messages";
import { type Caret, type Run, rangeOf } from "./runs";

export const say = (said: Said) => parent.postMessage(said, "*");

export const isTypedIn = (event: Event) =>
  event.target instanceof Element &&
  Boolean(event.target.closest("sw-typing") ?? event.target.querySelector("sw-typing:focus"));

export function startTyping(run: Run, caret?: Caret) {
  const { source } = run;
  const range = rangeOf(run);
  const before = range.toString();
  const box = document.createElement("sw-typing");
  Object.assign(box, { textContent: before, contentEditable: "plaintext-only", role: "textbox", ariaLabel: "Text" });
  range.deleteContents();
  range.insertNode(box);
  // A link would be dragged, where the person means to select its words.
  box.closest("a")?.setAttribute("draggable", "false");
  const tell = () => say({ type: "typing", source, text: box.textContent ?? "" });
  box.addEventListener("input", tell);
  box.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
  box.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.isComposing) return;
    // In a button or a summary, the browser takes a space for a click.
    if (event.key === " " && box.closest("button, summary")) {
      event.preventDefault();
      document.execCommand("insertText", false, " ");
    }
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    const holder = box.parentElement;
    box.blur();
    holder?.focus({ preventScroll: true });
  });
  box.focus({ preventScroll: true });
  getSelection()?.collapse(box.firstChild ?? box, Math.min(caret?.offset ?? before.length, before.length));
  say({ type: "typing", source });
  const finish = () => {
    box.replaceWith(box.textContent ?? "");
    say({ type: "typing", source, isDone: true });
  };
  box.addEventListener("blur", finish, { once: true });
}
