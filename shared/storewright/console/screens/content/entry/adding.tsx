import { core, newId, write } from "../../../client/api";
import { Problem } from "../../../client/problems";
import { can, locales } from "../../../client/store";
import { requireSaved } from "../../../drafts/draft";
import { ask } from "../../../ui/dialog";
import { Field, textOf } from "../../../ui/form";
import { go, route } from "../../../ui/place";
import { languageName } from "../../../ui/words";
import type { OpenEntry } from "./open-entry";
import { skuOf, variantsIn } from "./product/variants";

interface Adding {
  collection: string;
  locale: string;
  copyOf?: string;
}

/** The copy of a counted product is sold out until it gets a count, rather than endless. */
async function countCopy(original: string, { id, path }: { id: string; path: string }) {
  const { stock } = await core("/project/stock/read", { env: "prod", product: original });
  if (!Object.keys(stock).length) return;
  const { values } = await core("/admin/read", { path, fields: ["variants"] });
  const counts = variantsIn(values.variants).map((variant) => ({ product: id, sku: skuOf(variant), count: 0 }));
  await write("/project/stock/set", { env: "prod", counts, onlyNew: true });
}

async function askForTitle(asking: { title: string; verb: string; hint: string; start?: string }, adding: Adding) {
  // If an answer is lost, trying again with the same title makes no second entry.
  const keys = new Map<string, string>();
  const added = await ask({
    ...asking,
    body: (
      <Field label="Title" hint={asking.hint}>
        <input name="title" required maxLength={1000} dir="auto" lang={adding.locale} defaultValue={asking.start} />
      </Field>
    ),
    onSubmit: async (fields) => {
      const title = textOf(fields, "title");
      if (!title) throw new Problem("Give it a title.");
      if (adding.copyOf) await requireSaved();
      if (!keys.has(title)) keys.set(title, newId("add"));
      const made = await write("/admin/entries/add", {
        ...adding,
        title,
        idempotencyKey: keys.get(title),
        via: "console",
      });
      if (adding.copyOf && adding.collection === "products" && can("publish")) await countCopy(adding.copyOf, made);
      return made;
    },
  });
  if (added) go(route("content", adding.collection, adding.locale, added.id));
}

export function newEntry(collection: string, locale: string) {
  const isDefault = locale === locales.value[0];
  const title = isDefault ? "New entry" : `New entry in ${languageName(locale)}`;
  return askForTitle(
    { title, verb: "Create", hint: "It starts as a draft, which visitors do not see." },
    { collection, locale },
  );
}

export function duplicate({ collection, locale, id, title }: OpenEntry) {
  const hint = `The copy starts as a draft${locales.value.length > 1 ? ", with its translations" : ""}.`;
  return askForTitle(
    { title: "Duplicate", verb: "Duplicate", hint, start: `${title} (copy)` },
    { collection, locale, copyOf: id },
  );
}
