// An entry's fields, in cards.

import { core } from "../../../client/api";
import { locales } from "../../../client/store";
import { valueAt } from "../../../drafts/values";
import { useCollections } from "../../../entries/collections";
import { Select } from "../../../fields/choices";
import { Setting } from "../../../fields/context";
import type { Declared } from "../../../fields/declared";
import { Fields, Slot } from "../../../fields/form";
import { Seo } from "../../../fields/seo";
import { Undeclared } from "../../../fields/undeclared";
import { touches } from "../../../live/changes";
import { useQuery } from "../../../live/query";
import { Choice } from "../../../ui/form";
import { Card } from "../../../ui/layout";
import { languageName, words } from "../../../ui/words";
import { EntryAddress } from "./address";
import { allPaths, type OpenEntry, statusOf } from "./open-entry";
import { PRODUCT_KEYS, Product } from "./product/product";

// Those that have a place of their own on the screen, and those that only the store reads.
const BUILT_IN = ["status", "publishAt", "slug", "seo", "schemaId", "authorUserId", "importedFrom"];

export const withTitle = (fields: Declared[]): Declared[] =>
  fields.some(({ key }) => key === "title") ? fields : [{ key: "title", kind: "text" }, ...fields];

/** The keys of a translation whose original has changed since. */
function useOutdated(entry: OpenEntry) {
  const { data } = useQuery(
    ["outdated", entry.draft.path, entry.isTranslation],
    async () => (entry.isTranslation ? core("/admin/translations/sources", { paths: [entry.governing.path] }) : null),
    (change) => touches(change, ...allPaths(entry)),
  );
  const sources = data?.outdated.find(({ locale }) => locale === entry.locale)?.sources ?? {};
  return Object.keys(sources).map((key) => key.replace(/[[\]]/g, ""));
}

function Category({ entry }: { entry: OpenEntry }) {
  const categories = useCollections().data?.find(({ key }) => key === entry.collection)?.categories ?? [];
  const value = valueAt(entry.draft.values, ["seo", "category"]);
  if (!categories.length && !value) return null;
  const names = Object.fromEntries(categories.map(({ key, label }) => [key, label ?? words(key)]));
  return (
    <Select
      field={{ kind: "select", options: Object.keys(names), general: true }}
      names={names}
      label="Category"
      value={value}
      at={["seo", "category"]}
    />
  );
}

function Publishing({ entry, readOnly }: { entry: OpenEntry; readOnly: boolean }) {
  const { draft } = entry;
  const isScheduled = statusOf(draft) === "scheduled";
  const declared = entry.schema.fields.find(({ key }) => key === "publishAt");
  const date = {
    ...declared,
    key: "publishAt",
    kind: "datetime",
    label: isScheduled ? "Visible from" : declared?.label || "Date of publication",
  };
  return (
    <Card title="On the site">
      <EntryAddress entry={entry} readOnly={readOnly} />
      <Category entry={entry} />
      <Fields fields={[date]} values={draft.values} />
      {entry.isTranslation && (
        <Choice
          label="Hold this translation back"
          detail={`Visitors see the ${languageName(locales.value[0])} text meanwhile.`}
          checked={statusOf(draft) !== "published"}
          disabled={readOnly}
          onChange={(isHeld) => draft.set(["status"], isHeld ? "draft" : undefined)}
        />
      )}
    </Card>
  );
}

export function EntryForm({ entry, readOnly }: { entry: OpenEntry; readOnly: boolean }) {
  const { draft, schema, locale, collection } = entry;
  const { values } = draft;
  const outdated = useOutdated(entry);
  const source = entry.isTranslation
    ? { locale: locales.value[0], values: entry.governing.values, outdated }
    : undefined;
  const isProduct = collection === "products";
  const placed = [...BUILT_IN, ...(isProduct ? PRODUCT_KEYS : [])];
  const own = withTitle(schema.fields).filter(({ key }) => !placed.includes(key));
  const forSearch = own.filter(({ kind }) => kind === "jsonld");
  const others = Object.keys(values)
    .filter((key) => key !== "order")
    .filter((key) => !placed.includes(key) && !own.some((field) => field.key === key));
  const seo = schema.fields.find(({ key }) => key === "seo") ?? { kind: "seo" };
  const address = entry.here?.address;
  return (
    <Setting.Provider value={{ onSet: draft.set, draft, locale, collection, schemaId: schema.id, readOnly, source }}>
      <section class="card" aria-label="Fields">
        <Fields fields={own.filter((field) => !forSearch.includes(field))} values={values} />
      </section>
      {isProduct && <Product entry={entry} />}
      <Publishing entry={entry} readOnly={readOnly} />
      <Card title="Search engines">
        <Slot name="seo">
          <Seo
            field={seo}
            label="Search engines"
            value={values.seo}
            at={["seo"]}
            usual={{ title: entry.title, address: address && decodeURI(address) }}
            isLabelHidden
          />
        </Slot>
        <Fields fields={forSearch} values={values} />
      </Card>
      {others.length > 0 && (
        <Card title="Other values">
          <small>This entry holds these too, though they are not among its fields.</small>
          {others.map((key) => (
            <Slot key={key} name={key}>
              <Undeclared name={key} value={values[key]} at={[key]} />
            </Slot>
          ))}
        </Card>
      )}
    </Setting.Provider>
  );
}
