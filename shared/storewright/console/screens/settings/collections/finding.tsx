// How visitors and search engines find a collection's entries.

import { read } from "../../../client/api";
import { can, locales } from "../../../client/store";
import { useDraft, valueAt } from "../../../drafts/draft";
import { type Declared, labelOf } from "../../../fields/declared";
import { touches } from "../../../live/changes";
import { useQuery } from "../../../live/query";
import { useAction } from "../../../ui/action";
import { Button } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Choice, Field, textOf } from "../../../ui/form";
import { Card } from "../../../ui/layout";
import { words } from "../../../ui/words";
import { Rows } from "../parts/rows";
import { listOf, moved } from "../parts/setting";
import { type Registered, register } from "./registry";

type DeclaredField = Declared & { private?: boolean };

const SITEMAP = ["sitemap", "collections"];
const MOST = 12;
const USUAL = ["category", "productType", "vendor", "options", "price", "stock", "tags"];
const KINDS = ["text", "select", "boolean", "number"];
// Built-in fields, and the parameters that a listing's address has already.
const NEVER = ["title", "slug", "status", "q", "in", "sort", "page"];

/** The name of each filter that the collection could have. */
function possibleFilters(collection: string, fields: DeclaredField[]) {
  const names = new Map([["category", "Category"]]);
  for (const field of fields) {
    const { kind } = field.kind === "list" ? (field.of ?? field) : field;
    if (KINDS.includes(kind) && !field.private && !NEVER.includes(field.key)) names.set(field.key, labelOf(field));
  }
  if (collection === "products") names.set("options", "Options").set("price", "Price").set("stock", "In stock");
  return names;
}

export function Filters({ row }: { row: Registered }) {
  const path = `schemas/${row.key}`;
  const load = async () => (await read<{ fields?: DeclaredField[] }>(path))?.fields ?? [];
  const fields = useQuery(["filters", path], load, (change) => touches(change, path)).data;
  if (!fields) return null;
  const names = possibleFilters(row.key, fields);
  const filtersOf = ({ filters }: Registered) => (filters?.length ? filters : USUAL.filter((key) => names.has(key)));
  const change = (edit: (filters: string[]) => string[]) =>
    register(row.key, (now) => ({ filters: edit(filtersOf(now)) }));
  const filters = filtersOf(row);
  const others = [...names].filter(([key]) => !filters.includes(key));
  const add = () =>
    ask({
      title: "Add a filter",
      verb: "Add",
      body: (
        <Field label="Filter by" hint="Visitors see the values of this field.">
          <select name="filter">
            {others.map(([key, name]) => (
              <option key={key} value={key}>
                {name}
              </option>
            ))}
          </select>
        </Field>
      ),
      onSubmit: (given) => change((all) => [...new Set([...all, textOf(given, "filter")])]),
    });
  const rows = filters.map((key) => ({
    key,
    title: names.get(key) ?? words(key),
    move: (by: number) => change((all) => moved(all, all.indexOf(key), by)),
    // An empty list stands for the usual ones.
    remove: filters.length > 1 ? () => change((all) => all.filter((each) => each !== key)) : undefined,
  }));
  const actions = (
    <>
      {Boolean(row.filters?.length) && <Button onClick={() => change(() => [])}>Use the usual ones</Button>}
      {others.length > 0 && filters.length < MOST && <Button onClick={add}>Add a filter</Button>}
    </>
  );
  return (
    <Card title="Filters for visitors" actions={actions}>
      <p class="muted">
        Its listing offers these, in this order. One that could change nothing is left out, and so is a usual one whose
        values no page shows.
      </p>
      <Rows label="The filters" rows={rows} />
    </Card>
  );
}

function InSitemap({ collection, routed }: { collection: string; routed: string[] }) {
  const web = useDraft("setup/web");
  const given = valueAt(web.values, SITEMAP);
  const listed = given ? listOf<string>(given) : routed;
  const others = ["pages", ...listed].filter((key) => key !== collection);
  return (
    <Choice
      label="Listed in the sitemap, for search engines"
      disabled={web.isLoading}
      checked={listed.includes(collection)}
      onChange={(isListed) => web.set(SITEMAP, [...new Set(isListed ? [...others, collection] : others)])}
    />
  );
}

/** Left out of the sitemap, and with no page that lists it: the search then leaves it out too, unless told. */
function useIsUnlisted({ key, route }: Registered) {
  const given = valueAt(useDraft("setup/web").values, SITEMAP);
  const isLeftOut = Boolean(given) && !listOf<string>(given).includes(key);
  const paths = isLeftOut ? [key, route || key].map((id) => `${locales.value[0]}/pages/${id}`) : [];
  const load = async () => isLeftOut && !(await Promise.all(paths.map((path) => read(path)))).some(Boolean);
  return useQuery(["unlisted", ...paths], load, (change) => paths.some((path) => touches(change, path))).data;
}

export function Findable({ row, routed }: { row: Registered; routed: string[] }) {
  const { run } = useAction();
  const isUnlisted = useIsUnlisted(row);
  return (
    <Card title="Being found">
      <Choice
        label="Found by the site's search"
        checked={row.search ?? !isUnlisted}
        onChange={(search) => run(() => register(row.key, () => ({ search })))}
      />
      {row.route && can("templates.write") && <InSitemap collection={row.key} routed={routed} />}
    </Card>
  );
}
