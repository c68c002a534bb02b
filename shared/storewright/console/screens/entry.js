// One entry, in a form made from its schema. Edits save themselves to the working copy.

import { Draft } from "../forms/draft.js";
import { formOf } from "../forms/form.js";
import { app, can, read, tool } from "../lib/api.js";
import { reviewAndPublish } from "../lib/publish.js";
import { button, confirmThen, dialog, h, iconButton, link, route, row, spread, stack } from "../lib/ui.js";
import { preview } from "../preview/preview.js";
import { localeTabs } from "./listing.js";
import { editStock } from "./stock.js";

const TITLE = { key: "title", kind: "text" };
const BUILT_IN = [
  { key: "status", kind: "select", options: ["published", "draft", "scheduled"], usual: "published", required: true },
  { key: "publishAt", kind: "datetime", label: "Publish at, if scheduled" },
  { key: "slug", kind: "text", label: "Slug, if not the id" },
  { key: "seo", kind: "seo", label: "Search engines" },
];

export async function entryEditor({ key, label }, locale, id) {
  const path = `${locale}/${key}/${id}`,
    ownSchema = `general/${key}/${id}`;
  const [own, shared, original] = await Promise.all([
    read(`schemas/${ownSchema}`),
    read(`schemas/${key}`),
    read(`${app.locales[0]}/${key}/${id}`),
  ]);
  const draft = new Draft(path, { starting: original ?? {} });
  await draft.load();
  if (!draft.exists && !original) throw new Error(`There is no ${path}. It may have been deleted.`);

  // The store works out the price of a product whose variants have their own.
  const hasPricedVariants = key === "products" && draft.values.variants?.some?.((each) => each?.price != null);
  const declared = ((own ?? shared)?.fields ?? []).filter((each) => !(hasPricedVariants && each.key === "price"));
  const isNew = (each) => !declared.some((other) => other.key === each.key);
  const fields = [...[TITLE].filter(isNew), ...declared, ...BUILT_IN.filter(isNew)];
  const { form, status } = formOf(draft, fields, { schemaId: own ? ownSchema : key, readOnly: !can("content.write") });

  const remove = async () => {
    await tool("deleteStoreDocument", { path });
    location.hash = route("content", key);
  };
  const saved = (action) => () => draft.save().then(action);
  const actions = row(
    status,
    localeTabs(locale, (each) => route("content", key, each, id)),
    button(
      "Preview",
      saved(() => (dialog("Preview", preview({ target: { path } }).element).className = "wide tall")),
    ),
    button(
      "Publish entry",
      saved(() => reviewAndPublish([path])),
    ),
    key === "products" && button("Stock", () => editStock(id, draft.values.variants ?? [])),
    can("content.write") &&
      iconButton("trash", "Delete this entry", () =>
        confirmThen("Delete this entry?", "You can undo this in History.", "Delete", remove),
      ),
  );
  const note =
    !draft.exists &&
    h(
      "p",
      { className: "notice" },
      "Not translated yet, so visitors see the default language. Edit any field to start a translation.",
    );
  return {
    draft,
    element: stack(spread(h("h2", {}, link(label, route("content", key)), ` / ${id}`), actions), note, form),
  };
}
