// A query that answers in pages.

import { useRef } from "preact/hooks";
import { type Follows, type Query, useQuery } from "./query";

export interface Page<Row> {
  rows: Row[];
  cursor?: string | null;
  total?: number;
}

export interface Pages<Row> extends Query<Page<Row>> {
  /** Adds the next page to `data.rows`. Undefined when there is none. */
  more: (() => Promise<void>) | undefined;
}

/** After a change, as many pages load again as were shown. */
export function usePages<Row>(
  key: unknown,
  load: (cursor: string | undefined) => Promise<Page<Row>>,
  follows?: Follows,
): Pages<Row> {
  const name = JSON.stringify(key);
  const state = useRef({ name, wanted: 1, kept: [] as Page<Row>[] });
  if (state.current.name !== name) state.current = { name, wanted: 1, kept: [] };
  const own = state.current;
  const loadAll = async () => {
    const pages = own.kept;
    own.kept = [];
    while (pages.length === 0 || (pages.length < own.wanted && pages.at(-1)?.cursor)) {
      pages.push(await load(pages.at(-1)?.cursor ?? undefined));
    }
    return { rows: pages.flatMap((page) => page.rows), cursor: pages.at(-1)?.cursor, total: pages[0]?.total, pages };
  };
  const query = useQuery(key, loadAll, follows);
  const more = () => {
    own.kept = [...(query.data?.pages ?? [])];
    own.wanted = own.kept.length + 1;
    return query.reload();
  };
  return { ...query, more: query.data?.cursor ? more : undefined };
}
