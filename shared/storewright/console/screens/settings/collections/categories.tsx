import { core, newId } from "../../../client/api";
import { isRefusal } from "../../../client/http";
import { Problem } from "../../../client/problems";
import { locales } from "../../../client/store";
import { Button } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Card } from "../../../ui/layout";
import { counted, words } from "../../../ui/words";
import { type Texts, TextsFields, typedTexts } from "../parts/by-language";
import { confirmRemoval } from "../parts/confirm";
import { Rows } from "../parts/rows";
import { moved, withRow } from "../parts/setting";
import { addressFrom, type Category, type Registered, register, slugOf } from "./registry";

const MOST = 200;

/** A category has a plain text, for the languages that have none of their own. */
const together = (plain: string | undefined, texts: Texts | undefined): Texts => ({
  ...(plain && { [locales.value[0]]: plain }),
  ...texts,
});

function apart(typed: Texts | undefined, before: Texts | undefined) {
  const main = locales.value[0];
  const own = Object.entries(typed ?? {}).filter(([locale]) => locale !== main || before?.[main]);
  return [typed?.[main], own.length ? Object.fromEntries(own) : undefined] as const;
}

const nameOf = ({ key, label, labels }: Category) => together(label, labels)[locales.value[0]] ?? words(key);

async function typedCategory(fields: FormData, opened: Category | undefined): Promise<Category> {
  const [label, labels] = apart(typedTexts(fields, "label", opened?.labels), opened?.labels);
  const texts = typedTexts(fields, "description", opened?.descriptions);
  const [description, descriptions] = apart(texts, opened?.descriptions);
  const segments: Texts = {};
  for (const [locale, typed] of Object.entries(typedTexts(fields, "segment", opened?.segments) ?? {})) {
    segments[locale] = await addressFrom(typed, opened?.segments?.[locale]);
  }
  let key = opened?.key ?? (await slugOf(label ?? ""));
  if (!/^[\w-]{1,63}$/.test(key)) {
    // A key is of Latin letters, and an address need not be.
    if (key) for (const locale of locales.value) segments[locale] ??= key;
    key = newId("category");
  }
  const given = Object.keys(segments).length ? segments : undefined;
  return { key, label, labels, description, descriptions, segments: given };
}

function editCategory({ key, route }: Registered, opened?: Category) {
  const body = (
    <>
      <TextsFields label="Name" name="label" value={opened && together(nameOf(opened), opened.labels)} isRequired />
      {route && (
        <TextsFields
          label="Address"
          name="segment"
          value={opened?.segments}
          hint={`What follows /${route}/. If empty, ${opened ? opened.key : "it comes from the name"}.`}
        />
      )}
      <TextsFields
        isLong
        label="Description"
        name="description"
        value={together(opened?.description, opened?.descriptions)}
        hint="For its page, and for search engines."
      />
    </>
  );
  const save = async (fields: FormData) => {
    const edited = await typedCategory(fields, opened);
    await register(key, ({ categories = [] }) => {
      if (!opened && categories.some((each) => each.key === edited.key)) {
        throw new Problem("There is a category of that name already.");
      }
      // Emptying an address is the person's yes to removing it.
      return { categories: withRow(categories, "key", opened, edited), confirmRemove: Boolean(opened?.segments) };
    }).catch((error: unknown) => {
      const isShared = isRefusal(error) && error.message.includes("share a segment");
      throw isShared ? new Problem("Another category has that address.") : error;
    });
  };
  return ask({ title: opened ? "Edit the category" : "Add a category", verb: "Save", body, onSubmit: save });
}

async function removeCategory(collection: string, category: Category) {
  const path = `${locales.value[0]}/${collection}`;
  const { total } = await core("/admin/list", { path, where: { "seo.category": category.key }, fields: [], limit: 1 });
  const entries = total
    ? `${counted(total, "entry is", "entries are")} in it, and will have no category.`
    : "No entry is in it.";
  await confirmRemoval(nameOf(category), `${entries} Its address goes with it.`, () =>
    register(collection, ({ categories = [] }) => ({
      categories: categories.filter(({ key }) => key !== category.key),
      confirmRemove: true,
      force: Boolean(total),
    })),
  );
}

export function Categories({ row }: { row: Registered }) {
  const rows = (row.categories ?? []).map((category) => ({
    key: category.key,
    title: nameOf(category),
    detail: row.route && `/${row.route}/${category.segments?.[locales.value[0]] ?? category.key}`,
    edit: () => editCategory(row, category),
    remove: () => removeCategory(row.key, category),
    move: (by: number) =>
      register(row.key, ({ categories = [] }) => {
        const place = categories.findIndex(({ key }) => key === category.key);
        return { categories: moved(categories, place, by) };
      }),
  }));
  const add = rows.length < MOST && <Button onClick={() => editCategory(row)}>Add a category</Button>;
  return (
    <Card title="Categories" actions={add}>
      <Rows label="The categories" rows={rows} none="There are none yet. Each entry can be in one." />
    </Card>
  );
}
