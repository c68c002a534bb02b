import { Chat } from "../../chat/chat";
import { core, read, write } from "../../client/api";
import { locales } from "../../client/store";
import { useCollections } from "../../entries/picker";
import { FieldList, type FieldRules, type FieldsChange } from "../../fields/declaring/field-list";
import { touches } from "../../live/changes";
import { useHere, WhoElse } from "../../live/presence";
import { useQuery } from "../../live/query";
import { useAction } from "../../ui/action";
import { Choice } from "../../ui/form";
import { Empty } from "../../ui/layout";
import { Loaded } from "../../ui/loaded";
import { route } from "../../ui/place";
import { words } from "../../ui/words";
import { Building, type Item, listFolder } from "../building/building";
import { declaredIn, saveFields } from "../building/saving-fields";
import { newCollection } from "../content/new-collection";
import type { ScreenProps } from "../props";

const BUILT_IN = ["title", "slug", "status", "publishAt", "seo", "authorUserId", "schemaId"];
const READ_BY_THE_SHOP = ["price", "variants", "variants.sku", "variants.price", "variants.options"];

/** The collection, and the entry if the schema is one entry's own. */
const ownerOf = (id: string) => id.replace(/^general\//, "").split("/");

async function valuesIn(collection: string, key: string) {
  const pages = await Promise.all(
    locales.value.map((locale) =>
      core("/admin/list", { path: `${locale}/${collection}`, facets: [key], fields: [], limit: 1 }),
    ),
  );
  const values = pages.flatMap(({ facets }) => facets?.[key] ?? []).map(({ value }) => String(value));
  return [...new Set(values)].filter(Boolean).toSorted((a, b) => a.localeCompare(b));
}

function rulesOf(id: string, isLocked: boolean): FieldRules {
  return {
    isLocked,
    reserved: BUILT_IN.filter((key) => key !== "title" && key !== "seo"),
    flagsAt: (depth) => (depth ? ["required", "private"] : ["required", "general", "private"]),
    whyFixed(keys) {
      const key = keys.join(".");
      if (BUILT_IN.includes(key)) return "Every entry has this field, so its kind stays.";
      if (ownerOf(id)[0] === "products" && READ_BY_THE_SHOP.includes(key)) return "The cart needs this field as it is.";
      return isLocked ? "The structure is locked." : undefined;
    },
    valuesOf: async (key) => (ownerOf(id)[1] ? [] : valuesIn(id, key)),
    onReshaping: "Entries keep their values, in every language. If a value would be lost, nothing is changed.",
    onRemoval: "It is no longer shown for editing. Entries keep their values, and Undo brings the field back.",
  };
}

function Schema({ id, name }: Item) {
  const path = `schemas/${id}`;
  const schema = useQuery(
    path,
    () => read(path),
    (change) => touches(change, path),
  );
  const { run } = useAction();
  useHere(path);
  const [collection = "", entry] = ownerOf(id);
  const change = async (change: FieldsChange) => {
    await saveFields(path, change, ({ fields, ...rest }) =>
      write("/admin/schemas/change", { path, values: { fields }, ...rest }),
    );
    await schema.reload();
  };
  const lock = (locked: boolean) =>
    run(() => write("/admin/schemas/change", { path, values: { locked }, via: "console" }));
  return (
    <Loaded query={schema}>
      {(values) =>
        values ? (
          <>
            <div class="bar building-bar">
              <h2 class="clipped" dir="auto">
                {name}
              </h2>
              <div class="row">
                <WhoElse path={path} />
                <a href={entry ? route("content", collection, locales.value[0], entry) : route("content", collection)}>
                  {entry ? "Open the entry" : "Open the entries"}
                </a>
              </div>
            </div>
            <div class="stack building-form">
              <p class="muted">
                What {entry ? "this one entry" : "each entry"} holds. A change is saved to the working copy at once.
              </p>
              <FieldList
                fields={declaredIn(values.fields)}
                rules={rulesOf(id, Boolean(values.locked))}
                onChange={change}
              />
              <Choice
                label="Lock the structure"
                detail="No field is added or removed by accident, by a person or by an assistant."
                checked={Boolean(values.locked)}
                onChange={lock}
              />
            </div>
          </>
        ) : (
          <Empty title="This is not here">It may have been deleted.</Empty>
        )
      }
    </Loaded>
  );
}

export function Schemas({ parts }: ScreenProps) {
  const collections = useCollections().data;
  const schemas = useQuery(
    "schemas",
    () => listFolder("schemas", ["locked"]),
    (change) => touches(change, "schemas/"),
  );
  const itemOf = ({ id }: { id: string }): Item => {
    const [collection = "", entry] = ownerOf(id);
    if (entry) return { id, name: words(entry), group: "Entries with their own fields" };
    return { id, name: collections?.find(({ key }) => key === collection)?.label ?? words(collection) };
  };
  const data = schemas.data?.map(itemOf).toSorted((one, other) => Number(!!one.group) - Number(!!other.group));
  return (
    <Building
      screen="schemas"
      heading="Schemas"
      noun="collection"
      items={{ ...schemas, data }}
      id={parts.join("/")}
      onAdd={newCollection}
      editor={(item) => <Schema key={item.id} {...item} />}
      assistant={({ id }) => (
        <Chat
          key={id}
          mode="schema"
          item={id}
          name="Schema assistant"
          examples={["Add a field for a subtitle"]}
          editor={{ context: () => ({ schemaId: id }) }}
        />
      )}
    />
  );
}
