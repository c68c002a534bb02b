// The site's languages. A change may rewrite entries, so each is asked for and made at once.

import { core, write } from "../../../client/api";
import { isRefusal } from "../../../client/http";
import { Problem, plainly } from "../../../client/problems";
import { locales, store } from "../../../client/store";
import { Button } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Field, textOf } from "../../../ui/form";
import { Badge, Card } from "../../../ui/layout";
import { toast } from "../../../ui/toasts";
import { languageName } from "../../../ui/words";
import { confirmRemoval } from "../parts/confirm";
import { countries, languages } from "../parts/names";
import { Options } from "../parts/options";
import { Rows } from "../parts/rows";

const MOST = 30;

const inWords = (message: string) =>
  plainly(
    message
      .replace(/"([\w-]+)"/g, (quoted, tag) => (locales.value.includes(tag) ? languageName(tag) : quoted))
      .replaceAll("default locale", "main language")
      .replaceAll("no document", "no translation"),
  );

async function change(edit: (tags: string[]) => string[]) {
  const { path, rev, values } = await core("/admin/read", { path: `store/${store.value.storeId}` });
  const tags = edit(values.locales as string[]);
  try {
    const { warning } = await write("/admin/update", { path, rev, values: { locales: tags }, via: "console" });
    const told = warning?.replace(/Shortened .*?\.(?: |$)/, "").trim();
    toast(told ? inWords(told) : "Saved. The live site has it once you publish.", told ? "notice" : undefined);
  } catch (error) {
    throw isRefusal(error, "conflict") ? new Problem(inWords(error.message)) : error;
  }
}

const add = () =>
  ask({
    title: "Add a language",
    verb: "Add",
    body: (
      <>
        <Field label="Language">
          <select name="language" required>
            <option value="">Choose…</option>
            <Options of={languages} />
          </select>
        </Field>
        <Field label="As written in" hint="Only to tell two forms of a language apart, such as Brazil's Portuguese.">
          <select name="country">
            <option value="">Any country</option>
            <Options of={countries} />
          </select>
        </Field>
      </>
    ),
    onSubmit: (fields) => {
      const tag = [textOf(fields, "language"), textOf(fields, "country")].filter(Boolean).join("-");
      return change((tags) => {
        if (tags.includes(tag)) throw new Problem(`The site has ${languageName(tag)} already.`);
        return [...tags, tag];
      });
    },
  });

const makeMain = (tag: string) =>
  ask({
    title: `Make ${languageName(tag)} the main language?`,
    verb: "Make it the main language",
    body: (
      <p>
        Its pages take the addresses with no prefix, and those in {languageName(locales.value[0])} move under /
        {locales.value[0]}. An entry that has no translation in {languageName(tag)} is then not shown in it.
      </p>
    ),
    onSubmit: () => change((tags) => [tag, ...tags.filter((each) => each !== tag)]),
  });

const remove = (tag: string) =>
  confirmRemoval(
    languageName(tag),
    "Visitors no longer get the site in it. Its translations are kept, and come back if you add it again.",
    () => change((tags) => tags.filter((each) => each !== tag)),
  );

export function Languages() {
  const rows = locales.value.map((tag, place) => {
    const title = languageName(tag);
    if (place === 0) return { key: tag, title, extra: <Badge tone="good">Main language</Badge> };
    return {
      key: tag,
      title,
      detail: `Its addresses start with /${tag}`,
      extra: (
        <Button class="small" aria-label={`Make main: ${title}`} onClick={() => makeMain(tag)}>
          Make main
        </Button>
      ),
      remove: () => remove(tag),
    };
  });
  return (
    <Card title="Languages" actions={rows.length < MOST && <Button onClick={add}>Add a language</Button>}>
      <p class="muted">
        Until an entry is translated, visitors get it in the main language. Translate it under Content, or ask the
        assistant to translate the whole site.
      </p>
      <Rows label="The site's languages" rows={rows} />
    </Card>
  );
}
