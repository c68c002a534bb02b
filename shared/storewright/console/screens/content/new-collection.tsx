import { core, newId, read, tool, write } from "../../client/api";
import { Problem } from "../../client/problems";
import { loadRegistry } from "../../entries/collections";
import { ask } from "../../ui/dialog";
import { Field, textOf } from "../../ui/form";
import { go, route } from "../../ui/place";

const FIRST_FIELDS = [
  { key: "title", kind: "text", required: true },
  { key: "image", kind: "image", general: true },
  { key: "body", kind: "html", label: "Text" },
];

/** The key for a collection of this name. */
export async function collectionKey(name: string) {
  const { slug } = await core("/admin/entries/slug", { text: name });
  if (!slug) throw new Problem("The name needs a letter or a digit.");
  return slug;
}

async function create(fields: FormData) {
  const label = textOf(fields, "name");
  const key = await collectionKey(label);
  const taken = (await loadRegistry()).collections.find((each) => each.key === key);
  if (taken) throw new Problem(`There is already a collection “${taken.label}”. Choose another name.`);
  const changeId = newId("chg");
  const path = `schemas/${key}`;
  if (!(await read(path))) {
    await write("/admin/create", { path, values: { fields: FIRST_FIELDS }, rev: 0, changeId, via: "console" });
  }
  await tool("registerCollection", { key, label }, { changeId });
  return key;
}

export async function newCollection() {
  const key = await ask({
    title: "New collection",
    verb: "Create",
    body: (
      <Field
        label="Name"
        hint="Such as “Team”. Its entries start with a title, a picture and a text. You can add more."
      >
        <input name="name" dir="auto" required maxLength={60} />
      </Field>
    ),
    onSubmit: create,
  });
  if (key) go(route("content", key));
}
