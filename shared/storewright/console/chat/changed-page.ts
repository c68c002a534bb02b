// Which page shows what an agent has just changed.

import { core } from "../client/api";
import { locales } from "../client/store";

/** The entries whose pages may show a document. `shown` comes first if it is one of them. */
async function candidatesFor(path: string, shown: string): Promise<string[]> {
  const [first = "", second, ...rest] = path.split("/");
  if (locales.peek().includes(first)) return [path];
  if (first !== "templates" || second !== "web") return [];
  const [shownLocale, shownCollection] = shown.split("/");
  const locale = shownLocale || locales.peek()[0];
  // An entry's own template is "general/{collection}/{id}", and a collection's has its name.
  if (rest[0] === "general") return [[locale, ...rest.slice(1)].join("/")];
  const collection = rest.join("/");
  if (collection === shownCollection || collection === "layout") return [];
  const { documents } = await core("/admin/list", { path: `${locale}/${collection}`, limit: 1 });
  return documents.map((each) => each.path);
}

/** The entry whose page the preview should go to. Undefined if it should stay on `shown`. */
export async function changedPage(paths: string[], shown = "") {
  if (paths.includes(shown)) return undefined;
  for (const path of paths.slice(0, 3)) {
    for (const entry of await candidatesFor(path, shown).catch(() => [])) {
      // It may have been deleted, or be in a collection that has no pages.
      const page = await core("/project/canvas", { path: entry }).catch(() => undefined);
      if (page?.status === 200) return entry === shown ? undefined : entry;
    }
  }
  return undefined;
}
