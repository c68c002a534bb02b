// Keeps unsaved edits in this browser, so that they outlive a reload, a closed tab or a crash.

import type { Shape, Values } from "../client/http";
import { storageKey } from "../client/store";
import { TAB } from "../live/poll";

/** A top-level field as the person found it, and as they have made it. */
export interface Edit {
  before: unknown;
  after: unknown;
}

export type SaveRequest = Omit<Shape<"SaveBody">, "storeId">;

export interface Kept {
  path: string;
  rev: number;
  start: Values;
  changeId: string;
  isManual: boolean;
  edits: [string, Edit][];
  /** A save that has had no answer. It may have been applied, so it is sent again just as it was. */
  unanswered: SaveRequest | undefined;
}

const prefix = () => storageKey("unsaved/");

/** False if the browser has no room for it. */
export function keep(path: string, kept: Kept | undefined) {
  const key = `${prefix()}${TAB}/${path}`;
  try {
    // An older copy must not outlive a newer one that does not fit.
    localStorage.removeItem(key);
    if (kept) localStorage.setItem(key, JSON.stringify(kept));
    return true;
  } catch {
    return false;
  }
}

/** Hands over what other tabs have left, each once it has closed: a tab holds a lock for as long as it is open. */
export function takeOverLeftEdits(take: (kept: Kept) => Promise<void>) {
  void navigator.locks.request(TAB, () => new Promise(() => {}));
  const awaited = new Set([TAB]);
  const keysOf = (start: string) => Object.keys(localStorage).filter((key) => key.startsWith(prefix() + start));
  const takeFrom = async (key: string) => {
    const text = localStorage.getItem(key);
    if (text) await take(JSON.parse(text));
    localStorage.removeItem(key);
  };
  const watch = (key: string | null) => {
    const tab = key?.startsWith(prefix()) && key.slice(prefix().length).split("/")[0];
    if (!tab || awaited.has(tab)) return;
    awaited.add(tab);
    void navigator.locks.request(tab, () => Promise.allSettled(keysOf(`${tab}/`).map(takeFrom)));
  };
  for (const key of keysOf("")) watch(key);
}
