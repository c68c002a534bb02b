// The bar that acts on the ticked entries. Each action is one change.

import { useState } from "preact/hooks";
import { type CoreBody, write } from "../../../client/api";
import { can, locales } from "../../../client/store";
import { flushAll } from "../../../drafts/draft";
import { tellOutcome } from "../../../entries/outcome";
import { Waiting } from "../../../review/progress";
import { Button } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Field, textOf } from "../../../ui/form";
import { MoreMenu } from "../../../ui/more-menu";
import { counted } from "../../../ui/words";
import { exportEntries } from "./export";
import { CATEGORY, type Layout } from "./layout";
import type { Selection } from "./selection";

type Action = Pick<CoreBody<"/admin/entries/change">, "action" | "category">;

export function BulkBar({ selection, layout, total }: { selection: Selection; layout: Layout; total: number }) {
  const [isWorking, setWorking] = useState(false);
  const { count, chosen, isAll } = selection;
  const entries = counted(count, "entry", "entries");
  const categories = layout.filters.find(({ key }) => key === CATEGORY)?.names;
  const change = async (action: Action, done: string) => {
    setWorking(true);
    try {
      await flushAll();
      const expected = isAll ? count : undefined;
      const outcome = await write("/admin/entries/change", { ...chosen, ...action, expected, via: "console" });
      selection.clear();
      tellOutcome(done, outcome);
    } finally {
      setWorking(false);
    }
  };
  const categorise = () =>
    ask({
      title: `Set the category of ${entries}`,
      verb: "Set category",
      body: (
        <Field label="Category">
          <select name="category">
            {[...(categories ?? [])].map(([key, label]) => (
              <option key={key} value={String(key)}>
                {label}
              </option>
            ))}
            <option value="">None</option>
          </select>
        </Field>
      ),
      onSubmit: (fields) =>
        change({ action: "categorise", category: textOf(fields, "category") }, `Set the category of ${entries}.`),
    });
  const remove = () =>
    ask({
      title: `Delete ${entries}?`,
      verb: "Delete",
      isDangerous: true,
      body: (
        <p>
          {locales.value.length > 1 && "All their languages are deleted. "}
          The live site keeps them until you publish, and you can undo this in History.
        </p>
      ),
      onSubmit: () => change({ action: "delete" }, `Deleted ${entries}.`),
    });
  const setStatus = (action: "show" | "hide", status: string) =>
    change({ action }, `Set ${entries} as ${status}. Visitors see the change once you publish.`);
  return (
    <section class="row listing-bulk" aria-label="Selected entries">
      <b role="status">{count.toLocaleString()} selected</b>
      {count < total && (
        <Button class="link" onClick={selection.tickAll}>
          Select all {total.toLocaleString()}
        </Button>
      )}
      <Button class="link" onClick={selection.clear}>
        Clear
      </Button>
      <fieldset class="bare row" disabled={isWorking}>
        {isWorking && <Waiting />}
        {can("content.write") && (
          <>
            <Button class="small" onClick={() => setStatus("show", "published")}>
              Set as published
            </Button>
            <Button class="small" onClick={() => setStatus("hide", "draft")}>
              Set as draft
            </Button>
          </>
        )}
        <MoreMenu label="More actions for the selected">
          <Button onClick={() => exportEntries(chosen, count)}>Export selected</Button>
          {can("content.write") && categories && <Button onClick={categorise}>Set category…</Button>}
          {can("content.write") && <Button onClick={remove}>Delete…</Button>}
        </MoreMenu>
      </fieldset>
    </section>
  );
}
