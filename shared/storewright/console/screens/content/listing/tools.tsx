// A listing's search, filters and order.

import { useState } from "preact/hooks";
import { core } from "../../../client/api";
import type { Collection } from "../../../entries/collections";
import { touches } from "../../../live/changes";
import { useQuery } from "../../../live/query";
import { Button } from "../../../ui/button";
import { Field } from "../../../ui/form";
import { Icon } from "../../../ui/icon";
import { place, setQuery } from "../../../ui/place";
import { SearchBox } from "../../../ui/search-box";
import { words } from "../../../ui/words";
import { valueInWords } from "./cell";
import { isSortable, type Layout, type ListedField } from "./layout";
import { FILTER, type Question, STATUSES } from "./question";

type Option = [value: string, label: string];

/** Any other list starts at its first page. */
export const narrow = (changes: Record<string, string | undefined>) => setQuery({ ...changes, page: undefined });

export const clearFilters = () =>
  narrow(Object.fromEntries(Object.keys(place.value.query).flatMap((name) => (name === "sort" ? [] : [[name, ""]]))));

const optionsOf = (options: Option[]) =>
  options.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

function sortsOf(collection: Collection, layout: Layout, isSearch: boolean): Option[] {
  const bothWays = ({ key, kind, label }: Pick<ListedField, "key" | "kind" | "label">): Option[] => {
    const isNumber = kind === "number" || kind === "money";
    const [up, down] = kind.startsWith("date") ? ["oldest", "newest"] : isNumber ? ["lowest", "highest"] : ["A", "Z"];
    return [
      [key, `${label}, ${up} first`],
      [`-${key}`, `${label}, ${down} first`],
    ];
  };
  const first: Option[] = [];
  if (isSearch) first.push(["", "Best match"]);
  if (collection.reorder) first.push(["order", "Your own order"]);
  return [
    ...first,
    ...bothWays({ key: "title", kind: "text", label: "Title" }),
    ["-@updated", "Last changed"],
    ...layout.columns.filter((each) => isSortable(each) && each.key !== "order").flatMap(bothWays),
  ];
}

function Filters({ path, fields }: { path: string; fields: ListedField[] }) {
  const { query } = place.value;
  const facets = fields.map(({ key }) => key);
  const counts = useQuery(
    [path, facets],
    () => core("/admin/list", { path, facets, withOriginals: true, fields: ["title"], limit: 1 }),
    (change) => touches(change, `${path}/`),
  ).data?.facets;
  const choice = (name: string, label: string, options: Option[]) => (
    <Field key={name} label={label}>
      <select value={query[name] ?? ""} onChange={(event) => narrow({ [name]: event.currentTarget.value })}>
        {optionsOf([["", "Any"], ...options])}
      </select>
    </Field>
  );
  const filter = (field: ListedField) => {
    const options = (counts?.[field.key] ?? [])
      .map(
        ({ value, count }): Option => [
          JSON.stringify(value),
          `${valueInWords(value, field)} (${count.toLocaleString()})`,
        ],
      )
      .toSorted(([, one], [, other]) => one.localeCompare(other));
    return options.length > 0 && choice(FILTER + field.key, field.label, options);
  };
  return (
    <div class="listing-filters">
      {choice(
        "status",
        "Status",
        STATUSES.map((each) => [each, words(each)]),
      )}
      {fields.map(filter)}
    </div>
  );
}

export function Tools({
  collection,
  layout,
  question,
}: {
  collection: Collection;
  layout: Layout;
  question: Question;
}) {
  const { path, search = "", where, entryStatus } = question.matching;
  const active = Object.keys(where ?? {}).length + Number(Boolean(entryStatus));
  const [isOpen, setOpen] = useState(active > 0);
  return (
    <>
      <div class="row listing-tools">
        <SearchBox label={`Search ${collection.label}`} value={search ?? ""} onSearch={(q) => narrow({ q })} />
        <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="filter" /> {active ? `Filter (${active})` : "Filter"}
        </Button>
        <select
          aria-label="Sort by"
          value={question.sort}
          onChange={(event) => narrow({ sort: event.currentTarget.value })}
        >
          {optionsOf(sortsOf(collection, layout, Boolean(search)))}
        </select>
      </div>
      {isOpen && <Filters path={path} fields={layout.filters} />}
    </>
  );
}
