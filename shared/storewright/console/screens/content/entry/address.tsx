// An entry's address. It changes in a dialog, since each one that is saved is remembered as a former address.

import { useState } from "preact/hooks";
import { core, write } from "../../../client/api";
import { Problem } from "../../../client/problems";
import { requireSaved } from "../../../drafts/draft";
import { asText } from "../../../fields/context";
import { Button } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Field, textOf } from "../../../ui/form";
import type { OpenEntry } from "./open-entry";

const slugFrom = async (text: string) => (await core("/admin/entries/slug", { text })).slug;

function SlugField({ start, title }: { start: string; title: string }) {
  const [slug, setSlug] = useState(start);
  return (
    <>
      <Field label="Last part of the address" hint="The old address goes on working, and leads to the new one.">
        <input name="slug" required dir="auto" value={slug} onInput={(event) => setSlug(event.currentTarget.value)} />
      </Field>
      <Button class="small fields-add" onClick={async () => setSlug(await slugFrom(title))}>
        Make it from the title
      </Button>
    </>
  );
}

async function save({ draft, id }: OpenEntry, typed: string) {
  // What can be an address stays as it was typed, in any script.
  const slug = /[\s?#%\\]/.test(typed) ? await slugFrom(typed) : typed.replace(/^\/+|\/+$/g, "");
  if (!slug) throw new Problem("An address needs a letter or a digit.");
  await requireSaved();
  const edits = [{ key: "slug", before: draft.values.slug, after: slug === id ? undefined : slug }];
  const start = draft.rev ? undefined : draft.values;
  const { problems, unsaved } = await write("/admin/save", {
    path: draft.path,
    rev: draft.rev,
    edits,
    start,
    via: "console",
  });
  if (unsaved.length) throw new Problem(problems[0]?.message ?? "Someone else has just changed this address.");
}

export function EntryAddress({ entry, readOnly }: { entry: OpenEntry; readOnly: boolean }) {
  const address = entry.here?.address;
  if (!address) return null;
  const change = () =>
    ask({
      title: "Change the address",
      verb: "Change",
      body: <SlugField start={asText(entry.draft.values.slug) || entry.id} title={entry.title} />,
      onSubmit: (fields) => save(entry, textOf(fields, "slug")),
    });
  const isFrontPage = entry.collection === "pages" && entry.id === "home";
  return (
    <div class="field">
      <div class="fields-name">
        <b>Address</b>
      </div>
      <div class="row">
        <span>{decodeURI(address)}</span>
        {!readOnly && !isFrontPage && (
          <Button class="small" aria-label="Change the address" onClick={change}>
            Change
          </Button>
        )}
      </div>
    </div>
  );
}
