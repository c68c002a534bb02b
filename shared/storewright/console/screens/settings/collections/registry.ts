// A collection's row in the registry.

import { core, read, tool } from "../../../client/api";
import type { Values } from "../../../client/http";
import { Problem } from "../../../client/problems";
import type { Texts } from "../parts/by-language";

export interface Category {
  key: string;
  label?: string;
  labels?: Texts;
  description?: string;
  descriptions?: Texts;
  segments?: Texts;
}

export interface Registered {
  key: string;
  label?: string;
  route?: string;
  categories?: Category[];
  filters?: string[];
  search?: boolean;
}

export const REGISTRY = "setup/data";

export const loadRegistry = async () => (await read<{ collections?: Registered[] }>(REGISTRY))?.collections ?? [];

/** `edit` gets the row as it is now, and gives the settings to change. */
export async function register(key: string, edit: (row: Registered) => Values) {
  const row = (await loadRegistry()).find((each) => each.key === key) ?? { key };
  await tool("registerCollection", { key, ...edit(row) });
}

export const slugOf = async (text: string) => (await core("/admin/entries/slug", { text })).slug;

/** An address as it was typed, by the server's rule. One that was not touched stays as it is. */
export async function addressFrom(typed: string, before: string | undefined) {
  const segments = typed.split("/").filter((segment) => segment.trim());
  if (segments.join("/") === before) return before;
  const slugs = await Promise.all(segments.map(slugOf));
  if (slugs.includes("")) throw new Problem("An address needs letters or digits.");
  return slugs.join("/");
}
