// The fields that a person has changed and the store has not yet taken. The store merges them, so each keeps the
// value that it was made from.

import type { Shape, Values } from "../client/http";
import type { Edit } from "./kept";
import { same } from "./values";

export class Edits {
  pending = new Map<string, Edit>();
  /** Fields that stay as they are shown, whatever others do to them. */
  #held = new Map<string, { value: unknown; holders: number }>();

  over(stored: Values): Values {
    const values = { ...stored };
    for (const [key, { value }] of this.#held) values[key] = value;
    for (const [key, { after }] of this.pending) values[key] = after;
    return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
  }

  set(key: string, shown: unknown, after: unknown) {
    const before = this.pending.has(key) ? this.pending.get(key)?.before : shown;
    this.pending.set(key, { before, after });
    const held = this.#held.get(key);
    if (held) held.value = after;
  }

  hold(key: string, shown: unknown) {
    const held = this.#held.get(key) ?? { value: shown, holders: 0 };
    held.holders += 1;
    this.#held.set(key, held);
  }

  release(key: string) {
    const held = this.#held.get(key);
    if (held && --held.holders === 0) this.#held.delete(key);
  }

  drop(key: string) {
    const held = this.#held.get(key);
    if (held && this.pending.has(key)) held.value = this.pending.get(key)?.before;
    this.pending.delete(key);
  }

  /** Forgets those that were typed back to what they were. Only while no save is on its way. */
  toSend(): Shape<"FieldEdit">[] {
    for (const [key, { before, after }] of this.pending) if (same(before, after)) this.pending.delete(key);
    return [...this.pending].map(([key, edit]) => ({ key, ...edit }));
  }

  /** What was typed while the save was on its way is now an edit of what was sent. */
  noteSaved(sent: Shape<"FieldEdit">) {
    const edit = this.pending.get(sent.key);
    if (!edit || same(edit.after, sent.after)) this.pending.delete(sent.key);
    else this.pending.set(sent.key, { before: sent.after, after: edit.after });
  }
}
