// What a listing asks for, which is all in its address: ?q=…&status=…&sort=…&page=…&is.vendor=…

import type { Shape, Values } from "../../../client/http";
import type { Collection } from "../../../entries/collections";

export const PAGE_SIZE = 50;
export const STATUSES = ["published", "draft", "scheduled"] as const;
export const FILTER = "is.";

/** The entries that are listed, on all pages. */
export type Matching = Pick<Shape<"ExportEntriesBody">, "path" | "where" | "search" | "entryStatus">;

export interface Question {
  matching: Matching;
  /** A key, with "-" before it for the reverse. Empty for the best matches first. */
  sort: string;
  page: number;
  isNarrowed: boolean;
}

/** A filter's value is JSON, so that a number or a switch stays one. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function questionOf(collection: Collection, locale: string, query: Record<string, string>): Question {
  const where: Values = {};
  for (const [name, value] of Object.entries(query)) {
    if (name.startsWith(FILTER)) where[name.slice(FILTER.length)] = { in: [parsed(value)] };
  }
  const search = query.q || undefined;
  const entryStatus = STATUSES.find((each) => each === query.status);
  return {
    matching: { path: `${locale}/${collection.key}`, where, search, entryStatus },
    sort: query.sort ?? (search ? "" : collection.reorder ? "order" : "title"),
    page: Math.max(1, Math.floor(Number(query.page)) || 1),
    isNarrowed: Boolean(search || entryStatus || Object.keys(where).length),
  };
}
