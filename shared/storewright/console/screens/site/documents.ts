// What the Site screen can open: pages, templates and elements.

import { core } from "../../client/api";
import type { Values } from "../../client/http";
import { locales } from "../../client/store";
import type { Declared } from "../../fields/form";
import { touches } from "../../live/changes";
import { useQuery } from "../../live/query";
import type { Target } from "../../preview/preview";
import { route, withQuery } from "../../ui/place";

export interface Open {
  type: "page" | "template" | "visualComponent";
  id: string;
}

export interface ElementValues {
  name?: string;
  section?: boolean;
  fields?: Declared[];
  sample?: Values;
}

export function openOf([type, ...rest]: string[]): Open {
  const id = rest.join("/");
  if (type === "template" && id) return { type, id: id.replace(/^web\//, "") };
  return type === "visualComponent" && id ? { type, id } : { type: "page", id: id || "home" };
}

export const routeOf = ({ type, id }: Open, query: Record<string, string | undefined> = {}) =>
  withQuery(route("site", type, id), query);

/** The path of the template or the element that a node's uid names. */
export function templateOf(uid: string) {
  const [, kind, name] = /^(template|visualComponent):(.+)#/.exec(uid) ?? [];
  return kind && `${kind === "template" ? "templates/web" : "elements"}/${name}`;
}

/** Lists a folder. `isCut` says that it has more than `most`. */
export async function listed<Shown>(path: string, fields: string[], most = Number.POSITIVE_INFINITY) {
  const rows: (Shown & { id: string })[] = [];
  let cursor: string | undefined;
  do {
    const page = await core("/admin/list", { path, fields, limit: 200, cursor });
    rows.push(...page.documents.map((each) => ({ ...(each.values as Shown), id: each.path.slice(path.length + 1) })));
    cursor = page.cursor ?? undefined;
  } while (cursor && rows.length < most);
  return { rows, isCut: Boolean(cursor) };
}

export const useElements = () =>
  useQuery(
    "elements",
    async () => (await listed<ElementValues>("elements", ["name", "section", "fields", "sample"])).rows,
    (change) => touches(change, "elements/"),
  );

/** What the preview shows for a document. A collection's template is shown with its first entry. */
export async function targetOf({ type, id }: Open, locale: string): Promise<Target> {
  if (type === "visualComponent") return { elementId: id };
  if (type === "page") return { path: `${locale}/pages/${id}` };
  if (id === "layout") return { path: `${locale}/pages/home` };
  if (id.startsWith("general/")) return { path: `${locale}/${id.slice("general/".length)}` };
  const { documents } = await core("/admin/list", { path: `${locales.value[0]}/${id}`, limit: 2, fields: ["title"] });
  // The front page seldom has the shared design.
  const first = documents.find((each) => !each.path.endsWith("/pages/home")) ?? documents[0];
  return first ? { path: first.path.replace(/^[^/]+/, locale) } : { address: "/" };
}
