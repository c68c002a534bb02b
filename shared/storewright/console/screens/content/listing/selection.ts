// Which entries are ticked: some by their ids, or all that match.

import { useRef, useState } from "preact/hooks";
import type { Matching } from "./question";

export type Selection = ReturnType<typeof useSelection>;

/** It lasts from page to page, and ends when the search or a filter changes. `shown` are this page's ids. */
export function useSelection(matching: Matching, shown: string[], total: number) {
  const name = JSON.stringify(matching);
  const [state, setState] = useState({ name, ids: new Set<string>(), isAll: false });
  const last = useRef("");
  if (state.name !== name) setState({ name, ids: new Set(), isAll: false });
  const { ids, isAll } = state;
  const tick = (some: string[], isTicked: boolean) => {
    const next = new Set(isAll ? shown : ids);
    for (const id of some) {
      if (isTicked) next.add(id);
      else next.delete(id);
    }
    setState({ name, ids: next, isAll: false });
  };
  return {
    count: isAll ? total : ids.size,
    isAll,
    has: (id: string) => isAll || ids.has(id),
    /** What a request says to mean these entries. */
    chosen: isAll ? matching : { path: matching.path, ids: [...ids] },
    tickPage: (isTicked: boolean) => tick(shown, isTicked),
    /** With `isRange`, also those up to the one that was ticked last. */
    tickRow(id: string, isTicked: boolean, isRange: boolean) {
      const from = isRange ? shown.indexOf(last.current) : -1;
      const to = shown.indexOf(id);
      last.current = id;
      tick(from < 0 ? [id] : shown.slice(Math.min(from, to), Math.max(from, to) + 1), isTicked);
    },
    tickAll: () => setState({ name, ids, isAll: true }),
    clear: () => setState({ name, ids: new Set(), isAll: false }),
  };
}
