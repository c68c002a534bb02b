import { newId, write } from "../../../client/api";
import { Problem } from "../../../client/problems";
import { locales } from "../../../client/store";
import { requireSaved } from "../../../drafts/draft";
import { ask } from "../../../ui/dialog";
import { Field, textOf } from "../../../ui/form";
import { go, route } from "../../../ui/place";
import { languageName } from "../../../ui/words";
import type { OpenEntry } from "./open-entry";

interface Adding {
  collection: string;
  locale: string;
  copyOf?: string;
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
      return write("/admin/entries/add", { ...adding, title, idempotencyKey: keys.get(title), via: "console" });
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
