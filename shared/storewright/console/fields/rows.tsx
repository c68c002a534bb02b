// What lists, galleries and variants share: rows that stay themselves while the list changes around them.

import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { type At, isObject, same } from "../drafts/values";
import { IconButton } from "../ui/button";
import { Setting } from "./context";

export interface Row {
  key: number;
  item: unknown;
}

/** How much two items have in common: their equal members, or the start that two texts share. */
function likeness(left: unknown, right: unknown): number {
  if (same(left, right)) return 1;
  if (typeof left === "string" && typeof right === "string") {
    const differsAt = left.split("").findIndex((letter, place) => letter !== right[place]);
    return (differsAt < 0 ? left.length : differsAt) / (Math.max(left.length, right.length) + 1);
  }
  if (!isObject(left) || !isObject(right)) return 0;
  const keys = Object.keys({ ...left, ...right });
  return keys.reduce((sum, key) => sum + likeness(left[key], right[key]), 0) / keys.length;
}

let lastKey = 0;

function matched(before: readonly Row[], items: readonly unknown[]): Row[] {
  const keys = new Map<number, number>();
  const free = new Set(before);
  const take = (place: number, row: Row | undefined) => {
    if (row && !keys.has(place) && free.delete(row)) keys.set(place, row.key);
  };
  const unmatched = () => [...items.keys()].filter((place) => !keys.has(place));
  for (const place of unmatched()) if (same(before[place]?.item, items[place])) take(place, before[place]);
  for (const place of unmatched())
    take(
      place,
      [...free].find((row) => same(row.item, items[place])),
    );
  const pairs = unmatched().flatMap((place) =>
    [...free].map((row) => ({ place, row, score: likeness(row.item, items[place]) })),
  );
  for (const { place, row } of pairs.sort((left, right) => right.score - left.score)) take(place, row);
  return items.map((item, place) => ({ item, key: keys.get(place) ?? ++lastKey }));
}

/** Items have no ids. With their places as keys, a row that someone adds above would get the person's typing. */
export function useRows(items: readonly unknown[], at: At) {
  const { onSet } = useContext(Setting);
  const latest = useRef<{ items?: readonly unknown[]; rows: Row[] }>({ rows: [] });
  if (latest.current.items !== items) latest.current = { items, rows: matched(latest.current.rows, items) };
  const box = useRef<HTMLDivElement>(null);
  const focusNext = useRef<() => HTMLElement | null | undefined>(undefined);
  useLayoutEffect(() => {
    focusNext.current?.()?.focus();
    focusNext.current = undefined;
  });
  // A dialog may stay open for long, so each of these starts from the list as it is by then.
  const now = () => latest.current.rows.map((row) => row.item);
  const placeOf = (row: Row) => latest.current.rows.findIndex(({ key }) => key === row.key);
  const firstIn = (place: number, selector: string) =>
    box.current?.children[place]?.querySelector<HTMLElement>(selector);
  return {
    rows: latest.current.rows,
    /** For the element whose children are the rows. */
    box,
    add(...added: unknown[]) {
      const place = now().length;
      focusNext.current = () => firstIn(place, "input, textarea, select") ?? firstIn(place, "button");
      onSet(at, [...now(), ...added]);
    },
    move(row: Row, by: number) {
      const from = placeOf(row);
      if (from + by < 0 || from + by >= now().length) return;
      const pressed = document.activeElement;
      focusNext.current = () => (pressed instanceof HTMLElement ? pressed : null);
      onSet(
        at,
        now()
          .toSpliced(from, 1)
          .toSpliced(from + by, 0, now()[from]),
      );
    },
    remove(row: Row) {
      const place = placeOf(row);
      const isLast = place === now().length - 1;
      focusNext.current = () =>
        firstIn(isLast ? place - 1 : place, "button, input") ?? box.current?.parentElement?.querySelector("button");
      if (place >= 0) onSet(at, now().toSpliced(place, 1));
    },
    change(row: Row, changed: (item: unknown) => unknown) {
      const place = placeOf(row);
      if (place >= 0) onSet([...at, place], changed(now()[place]));
    },
  };
}

export type Rows = ReturnType<typeof useRows>;

export function RowButtons({ list, row, name, isAcross }: { list: Rows; row: Row; name: string; isAcross?: boolean }) {
  if (useContext(Setting).readOnly) return null;
  return (
    <div class="fields-buttons">
      <IconButton
        icon={isAcross ? "left" : "up"}
        label={`Move ${name} ${isAcross ? "earlier" : "up"}`}
        aria-disabled={row === list.rows[0]}
        onClick={() => list.move(row, -1)}
      />
      <IconButton
        icon={isAcross ? "right" : "down"}
        label={`Move ${name} ${isAcross ? "later" : "down"}`}
        aria-disabled={row === list.rows.at(-1)}
        onClick={() => list.move(row, 1)}
      />
      <IconButton icon="trash" label={`Remove ${name}`} onClick={() => list.remove(row)} />
    </div>
  );
}
