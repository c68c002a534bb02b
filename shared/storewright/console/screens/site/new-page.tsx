import { core, write } from "../../client/api";
import type { Shape, Values } from "../../client/http";
import { can } from "../../client/store";
import { valueAt } from "../../drafts/draft";
import { isObject } from "../../drafts/values";
import { ask } from "../../ui/dialog";
import { Choice, Field, textOf } from "../../ui/form";
import { go } from "../../ui/place";
import { routeOf } from "./documents";

async function change(path: string, key: string, changeId: string, changed: (before: unknown) => unknown) {
  const { rev, values } = await core("/admin/read", { path });
  const edits = [{ key, before: values[key], after: changed(values[key]) }];
  await write("/admin/save", { path, rev, edits, changeId, via: "console" });
}

function withLinkTo(page: string, nav: unknown): Values {
  const links = isObject(nav) ? nav : {};
  const last = Math.max(0, ...Object.values(links).map((link) => Number(valueAt(link, ["order"])) || 0));
  const key = page in links && valueAt(links, [page, "page"]) !== page ? `${page}-page` : page;
  return { ...links, [key]: { page, order: last + 10 } };
}

/** A page is only an entry: the shared template shows its title, its text and its sections. */
export function newPage() {
  // A second try, after a failure, goes on with the page that the first one made.
  let added: Shape<"AddedEntry"> | undefined;
  return ask({
    title: "New page",
    verb: "Create",
    body: (
      <>
        <Field label="Title" hint="Visitors see the page once you publish.">
          <input name="title" dir="auto" required />
        </Field>
        {can("templates.write") && <Choice name="menu" label="Add it to the menu" />}
      </>
    ),
    onSubmit: async (fields) => {
      added ??= await write("/admin/entries/add", {
        collection: "pages",
        title: textOf(fields, "title"),
        via: "console",
      });
      const { id, path, changeId } = added;
      await change(path, "status", changeId, () => "published");
      if (fields.has("menu")) await change("setup/web", "nav", changeId, (nav) => withLinkTo(id, nav));
      go(routeOf({ type: "page", id }, { panel: "sections" }));
    },
  });
}
