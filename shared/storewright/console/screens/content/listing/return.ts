// Coming back from an entry, by Back or by a link, finds the listing as it was left.

import { useLayoutEffect, useRef } from "preact/hooks";
import { go, place, withQuery } from "../../../ui/place";

interface Left {
  folder: string;
  query: Record<string, string>;
  scrollTop: number;
  id: string;
}

let left: Left | undefined;

/** Put `root` on the listing, and call `leave` when an entry is opened from it. */
export function useReturn(folder: string, hasRows: boolean) {
  const root = useRef<HTMLDivElement>(null);
  const awaited = useRef<Left | undefined>(undefined);
  const pane = () => root.current?.closest(".pane");
  useLayoutEffect(() => {
    awaited.current = left?.folder === folder ? left : undefined;
    left = undefined;
    if (awaited.current && !Object.keys(place.value.query).length) {
      go(withQuery(location.hash, awaited.current.query), { replace: true });
    }
    // What follows in this pane starts at its top.
    const scrolled = pane();
    return () => scrolled?.scrollTo(0, 0);
  }, [folder]);
  useLayoutEffect(() => {
    if (!hasRows || !awaited.current) return;
    const { id, scrollTop } = awaited.current;
    awaited.current = undefined;
    pane()?.scrollTo(0, scrollTop);
    root.current?.querySelector<HTMLElement>(`[data-id="${CSS.escape(id)}"]`)?.focus({ preventScroll: true });
  }, [hasRows]);
  const leave = (id: string) => {
    left = { folder, id, query: place.value.query, scrollTop: pane()?.scrollTop ?? 0 };
  };
  return { root, leave, toTop: () => pane()?.scrollTo(0, 0) };
}
