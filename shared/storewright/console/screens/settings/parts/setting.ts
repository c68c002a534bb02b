// A document of settings, as a screen edits it.

import { useRef, useState } from "preact/hooks";
import type { Values } from "../../../client/http";
import { storageKey } from "../../../client/store";
import { type At, type Draft, same, useDraft, valueAt } from "../../../drafts/draft";
import { useHere } from "../../../live/presence";

export interface Setting extends Draft {
  /** The value as it is now, which may be later than when a dialog was opened. */
  latest: (at: At) => unknown;
}

export function useSetting(path: string): Setting {
  const draft = useDraft(path);
  const current = useRef(draft);
  current.current = draft;
  useHere(path);
  return { ...draft, latest: (at) => valueAt(current.current.values, at) };
}

export const listOf = <Item>(value: unknown) => (Array.isArray(value) ? (value as Item[]) : []);

/** Applies what a person changed in a dialog, and keeps what others have changed meanwhile. */
export function withEdits<Row extends object>(current: Row | undefined, opened: Row | undefined, edited: Row): Row {
  const merged = { ...(current ?? opened) } as Values;
  for (const [key, value] of Object.entries(edited)) {
    if (same(value, valueAt(opened, [key]))) continue;
    if (value === undefined) delete merged[key];
    else merged[key] = value;
  }
  return merged as Row;
}

/** Gives the list with a dialog's row in the place of the one that was opened, or else at its end. */
export function withRow<Row extends object>(rows: Row[], id: keyof Row, opened: Row | undefined, edited: Row) {
  const place = opened ? rows.findIndex((row) => row[id] === opened[id]) : -1;
  return rows.toSpliced(place < 0 ? rows.length : place, 1, withEdits(rows[place], opened, edited));
}

export function moved<Row>(rows: Row[], place: number, by: number) {
  const row = rows[place];
  return row === undefined || place + by < 0 ? rows : rows.toSpliced(place, 1).toSpliced(place + by, 0, row);
}

/** A text that waits for its form's button, and meanwhile survives a reload. Undefined while nothing is typed. */
export function useTyped(name: string) {
  const key = storageKey(`typed.${name}`);
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? undefined);
  const type = (typed: string) => {
    sessionStorage.setItem(key, typed);
    setText(typed);
  };
  /** What was typed after the form was sent stays. */
  const noteSent = () => {
    if (sessionStorage.getItem(key) !== text) return;
    sessionStorage.removeItem(key);
    setText(undefined);
  };
  return { text, type, noteSent };
}
