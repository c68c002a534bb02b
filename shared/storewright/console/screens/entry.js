// One entry, in a form made from its schema. Edits save themselves to the working copy.

import { Draft } from "../forms/draft.js";
import { formOf } from "../forms/form.js";
import { announce, app, can, core, newId, read } from "../lib/api.js";
import { reviewAndPublish } from "../lib/publish.js";
import { button, confirmThen, dialog, h, iconButton, link, route, row, showWarning, spread, stack } from "../lib/ui.js";
import { confirmDeletion, usedByButton } from "../lib/used-by.js";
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

const HIDDEN = {
  draft: "This entry is a draft, so it is hidden in every language. A published translation goes live with it.",
  scheduled: "This entry is scheduled, for every language. A published translation goes live with it.",
};

export async function entryEditor({ key, label }, locale, id) {
  const path = `${locale}/${key}/${id}`,
    originalPath = `${app.locales[0]}/${key}/${id}`,
    ownSchema = `general/${key}/${id}`;
  const [own, shared, original] = await Promise.all([
    read(`schemas/${ownSchema}`),
    read(`schemas/${key}`),
    read(originalPath),
  ]);
  const isTranslation = path !== originalPath && Boolean(original);
  // A translation follows its entry's status, so it does not begin with a copy that would hide it.
  const startFrom = async () => {
    const values = (isTranslation && (await read(originalPath))) || {};
    if (values.status === "scheduled") delete values.publishAt;
    if (values.status !== "published") delete values.status;
    return values;
  };
  const draft = new Draft(path, { startFrom });
  await draft.load();
  if (!draft.exists && !original) throw new Error(`There is no ${path}. It may have been deleted.`);

  // The store works out the price of a product whose variants have their own.
  const hasPricedVariants = key === "products" && draft.values.variants?.some?.((each) => each?.price != null);
  const declared = ((own ?? shared)?.fields ?? []).filter((each) => !(hasPricedVariants && each.key === "price"));
  const isNew = (each) => !declared.some((other) => other.key === each.key);
  const fields = [...[TITLE].filter(isNew), ...declared, ...BUILT_IN.filter(isNew)].map((each) =>
    isTranslation && each.key === "status" ? { ...each, label: "Status of this translation" } : each,
  );
  const { form, status } = formOf(draft, fields, { schemaId: own ? ownSchema : key, readOnly: !can("content.write") });

  const documents = async () => {
    const paths = app.locales.map((each) => `${each}/${key}/${id}`),
      found = await Promise.all(paths.map(read));
    return paths.filter((_, index) => found[index]);
  };
  const remove = async () => {
    const changeId = newId("chg");
    // The original goes last, so that its answer does not warn of translations that are left.
    for (const each of isTranslation ? [path] : (await documents()).reverse())
      showWarning(await core("/admin/delete", { path: each, changeId, via: "console" }));
    announce();
    location.hash = route("content", key);
  };
  const noun = isTranslation ? "translation" : "entry",
    everywhere = app.locales.length > 1 ? "It is deleted in every language." : "",
    loss = isTranslation ? "Visitors will see the default language in its place." : everywhere;
  const question = `Delete this ${noun}?`,
    detail = `${loss} You can undo this in History.`.trim();
  // Links to an entry go on working without one of its translations.
  const askToDelete = () =>
    isTranslation ? confirmThen(question, detail, "Delete", remove) : confirmDeletion(question, detail, path, remove);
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
      saved(async () => reviewAndPublish(await documents())),
    ),
    usedByButton(path),
    key === "products" && button("Stock", () => editStock(id, draft.values.variants ?? [])),
    can("content.write") && (draft.exists || !isTranslation) && iconButton("trash", `Delete this ${noun}`, askToDelete),
  );
  const notes = [
    !draft.exists && "Not translated yet, so visitors see the default language. Edit any field to start a translation.",
    isTranslation && HIDDEN[original.status],
  ]
    .filter(Boolean)
    .map((text) => h("p", { className: "notice" }, text));
  return {
    draft,
    element: stack(spread(h("h2", {}, link(label, route("content", key)), ` / ${id}`), actions), notes, form),
  };
}
