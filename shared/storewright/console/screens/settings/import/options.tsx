// The choices of an import.

import { useState } from "preact/hooks";
import { read } from "../../../client/api";
import { can } from "../../../client/store";
import { useCollections } from "../../../entries/collections";
import { useQuery } from "../../../live/query";
import { Button } from "../../../ui/button";
import { Choice, Field, textOf } from "../../../ui/form";
import { place } from "../../../ui/place";
import { words } from "../../../ui/words";
import { collectionKey } from "../../content/new-collection";
import type { ImportOptions } from "./run";

// No collection has this key.
const NEW = "+";

export async function optionsIn(fields: FormData): Promise<ImportOptions> {
  const given = (name: string) => textOf(fields, name) || undefined;
  const keys = fields.getAll("field").map(String);
  const pairs = fields.getAll("column").map((column, index) => [String(column).trim(), keys[index]]);
  return {
    collection: given("collection") === NEW ? await collectionKey(textOf(fields, "name")) : given("collection"),
    mapping: Object.fromEntries(pairs.filter(([column]) => column)),
    images: fields.has("images"),
    decimal: given("decimal"),
    dateOrder: given("dateOrder"),
    encoding: given("encoding"),
    sheet: given("sheet"),
    oldSite: given("oldSite"),
    overwrite: fields.has("overwrite"),
  };
}

function Mapping({ collection }: { collection: string }) {
  const [count, setCount] = useState(0);
  const schema = useQuery(collection, async () =>
    collection && collection !== NEW
      ? read<{ fields?: { key: string; label?: string }[] }>(`schemas/${collection}`)
      : null,
  ).data;
  const labels = new Map(Object.entries({ title: "Title", slug: "Address", status: "Status" }));
  for (const { key, label } of schema?.fields ?? []) labels.set(key, label ?? words(key));
  return (
    <>
      {Array.from({ length: count }, (_, index) => (
        <div key={index} class="columns">
          <Field label="The column named">
            <input name="column" dir="auto" />
          </Field>
          <Field label="Fills the field">
            <select name="field">
              {[...labels].map(([key, label]) => (
                <option key={key} value={key}>
                  {label}
                </option>
              ))}
            </select>
          </Field>
        </div>
      ))}
      <div class="row">
        <Button class="small" onClick={() => setCount(count + 1)}>
          Match a column to a field
        </Button>
        <small>A column that is named like a field fills it by itself.</small>
      </div>
    </>
  );
}

/** With `isAsked`, the file has left doubt, and the seldom needed choices show. */
export function Options({ isAsked }: { isAsked: boolean }) {
  const collections = useCollections().data ?? [];
  const [collection, setCollection] = useState(place.value.query.into ?? "");
  const path = place.value.query.file ?? "";
  return (
    <>
      <div class="columns">
        <Field label="Put it in" hint="A shop's products go to Products, and a blog's pages to Pages.">
          <select name="collection" value={collection} onChange={(event) => setCollection(event.currentTarget.value)}>
            <option value="">Where the old shop or blog had it</option>
            {collections.map(({ key, label }) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
            {can("schemas.write") && <option value={NEW}>A new collection</option>}
          </select>
        </Field>
        {collection === NEW && (
          <Field label="The new collection's name">
            <input name="name" dir="auto" required maxLength={60} />
          </Field>
        )}
        {/\.xlsx$/i.test(path) && (
          <Field label="Sheet" hint="Its name, if the workbook has several.">
            <input name="sheet" dir="auto" maxLength={100} />
          </Field>
        )}
        {/\.json$/i.test(path) && (
          <Field label="The old site's address" hint="Ghost's pictures are copied from there.">
            <input name="oldSite" type="url" placeholder="https://" maxLength={300} />
          </Field>
        )}
      </div>
      <Choice
        name="images"
        defaultChecked
        label="Copy the pictures"
        detail="Otherwise they stay at their old addresses."
      />
      <Choice
        name="overwrite"
        label="Replace edits made here"
        detail="Otherwise what you have edited since an earlier import stays."
      />
      <details open={isAsked || undefined}>
        <summary>Numbers, dates and columns</summary>
        <div class="stack import-more">
          <div class="columns">
            <Field label="Numbers are written">
              <select name="decimal">
                <option value="">As the file suggests</option>
                <option value=".">1,234.50</option>
                <option value=",">1.234,50</option>
              </select>
            </Field>
            <Field label="Dates are written">
              <select name="dateOrder">
                <option value="">As the file suggests</option>
                <option value="dmy">Day first: 31/12/2026</option>
                <option value="mdy">Month first: 12/31/2026</option>
              </select>
            </Field>
            <Field label="Encoding" hint="Only if letters come out wrong. Such as “windows-1251”.">
              <input name="encoding" maxLength={30} />
            </Field>
          </div>
          <Mapping collection={collection} />
        </div>
      </details>
    </>
  );
}
