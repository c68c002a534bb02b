// A form made from field declarations, over a draft.

import { attempt, fill, h } from "../lib/ui.js";
import { watching } from "../lib/view.js";
import { control } from "./fields.js";
import { merged } from "./merge.js";

/**
 * Returns the form, and a line that says how saving goes. A field may bring its own `control(value, set)`.
 * @param {import("./draft.js").Draft} draft
 */
export function formOf(draft, fields, { schemaId = null, readOnly = false } = {}) {
  const slots = new Map(fields.map((each) => [each.key, h("div")]));
  const outdated = new Set();
  const draw = (key) => {
    const declaration = fields.find((each) => each.key === key),
      slot = slots.get(key);
    if (!declaration) return;
    const hadFocus = slot.contains(document.activeElement);
    // Drawing would move the caret of someone who is typing here, so it waits until they leave the field.
    if (hadFocus && key in draft.edits && draft.autosaves) {
      outdated.add(key);
      return;
    }
    outdated.delete(key);
    let shown = draft.values[key];
    const set = (value) => {
      draft.set(key, draft.autosaves ? (merged(shown, value, draft.values[key]) ?? null) : value);
      shown = value;
    };
    fill(
      slot,
      declaration.control?.(draft.values[key], set) ??
        control(declaration, draft.values[key], set, { schemaId, field: key }),
    );
    if (hadFocus) slot.querySelector("input, textarea, select, [contenteditable]")?.focus();
  };
  for (const [key, slot] of slots) {
    draw(key);
    slot.addEventListener("focusout", () =>
      setTimeout(() => outdated.has(key) && !slot.contains(document.activeElement) && draw(key)),
    );
  }
  const status = h("small", { role: "status" });
  draft.onRemote = draw;
  draft.onStatus = (textContent, isProblem) =>
    Object.assign(status, { textContent, className: isProblem ? "problem" : "" });
  draft.element = watching(
    () => attempt(() => draft.load()),
    h("fieldset", { className: "stack bare", inert: readOnly }, [...slots.values()]),
  );
  return { form: draft.element, status };
}
