// What a list shows of an entry.

import type { Shape, Values } from "../client/http";
import { Badge } from "../ui/layout";
import { words } from "../ui/words";

export type Listed = Shape<"ShownDocument">;

export const SUMMARY_FIELDS = ["title", "status", "image", "images", "gallery"];

export const idOf = (path: string) => path.split("/").slice(2).join("/");

export const titleOf = ({ path, values }: Listed) =>
  typeof values.title === "string" && values.title.trim() ? values.title : words(idOf(path));

/** The address of the picture in an image field, or of the first in a list of them. */
export function pictureIn(value: unknown): string | undefined {
  if (Array.isArray(value)) return pictureIn(value[0]);
  const src = value && typeof value === "object" ? (value as Values).src : value;
  return typeof src === "string" && src.startsWith("/files/") ? src : undefined;
}

export const pictureOf = ({ values }: Listed, keys = ["image", "images", "gallery"]) =>
  keys.map((key) => pictureIn(values[key])).find(Boolean);

export const statusOf = ({ entryStatus, values }: Listed) => entryStatus ?? String(values.status ?? "published");

export const StatusBadge = ({ status }: { status: string }) => (
  <Badge tone={status === "published" ? "good" : status === "scheduled" ? "notice" : undefined}>{words(status)}</Badge>
);
