import { core, read } from "../client/api";
import { locales } from "../client/store";
import { touches } from "../live/changes";
import { useQuery } from "../live/query";
import { words } from "../ui/words";

/** A row of the registry. */
export interface Collection {
  key: string;
  label: string;
  route?: string;
  columns?: string[];
  reorder?: boolean;
  groups?: string[];
  categories?: { key: string; label?: string; labels?: Record<string, string> }[];
}

export interface Registry {
  collections: Collection[];
  groups: { id: string; name: string }[];
}

/** Pages are there in every store, registered or not. */
export async function loadRegistry(): Promise<Registry> {
  const { collections = [], groups = [] } = (await read<Partial<Registry>>("setup/data")) ?? {};
  const pages = collections.some(({ key }) => key === "pages") ? [] : [unregistered("pages")];
  const labelled = (each: Collection) => (each.label && each.label !== each.key ? each.label : words(each.key));
  return { collections: [...pages, ...collections.map((each) => ({ ...each, label: labelled(each) }))], groups };
}

export const unregistered = (key: string): Collection => ({ key, label: words(key) });

export const useCollections = () =>
  useQuery(
    "collections",
    async () => (await loadRegistry()).collections,
    (change) => touches(change, "setup/data"),
  );

/** How many entries each has, by its key. */
export async function countEntries(keys: string[]) {
  const folderOf = (key: string) => `${locales.value[0]}/${key}`;
  const { counts } = await core("/admin/counts", { paths: keys.slice(0, 200).map(folderOf) });
  return new Map(keys.map((key) => [key, counts[folderOf(key)]]));
}
