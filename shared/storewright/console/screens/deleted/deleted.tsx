// Deleted files and entries, which an owner can bring back, or purge from history for good.

import { core, write } from "../../client/api";
import type { Shape } from "../../client/http";
import { plainly } from "../../client/problems";
import { useCollections } from "../../entries/collections";
import { idOf } from "../../entries/summary";
import { nameOf } from "../../files/tiles";
import { usePages } from "../../live/pages";
import { toastChange } from "../../review/change";
import { Listed } from "../../review/notes";
import { Button } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { Badge, type Column, Empty, Table } from "../../ui/layout";
import { Loaded, ShowMore } from "../../ui/loaded";
import { when } from "../../ui/time";
import { toast } from "../../ui/toasts";
import { counted, words } from "../../ui/words";

type Thing = Shape<"DeletedThing">;

const isFile = ({ path }: Thing) => path.startsWith("files/");
const titleOf = (thing: Thing) => (isFile(thing) ? nameOf(thing) : thing.title || words(idOf(thing.path)));

async function restore(thing: Thing) {
  const { changeId } = await write("/project/deleted/restore", { path: thing.path, via: "console" });
  toastChange(`“${titleOf(thing)}” is back in the working copy.`, changeId);
}

async function askToPurge(thing: Thing) {
  const { path } = thing;
  const plan = await core("/project/deleted/purge", { path, dryRun: true });
  const done = await ask({
    title: `Purge “${titleOf(thing)}” for good?`,
    verb: "Purge",
    isDangerous: true,
    body: (
      <>
        <p>
          This removes {counted(plan.revisions, "version")} from storage and history,{" "}
          {isFile(thing) ? "in all its sizes" : "in all its languages"}.
        </p>
        <Listed heading="These have the same contents, and stay" items={plan.sharedWith.map(plainly)} />
        <Listed heading="It does not reach" items={plan.notReached} />
        <label class="choice">
          <input type="checkbox" required /> I understand that this cannot be undone
        </label>
      </>
    ),
    onSubmit: () => write("/project/deleted/purge", { path, confirmation: plan.confirmation }),
  });
  if (done) toast(done.finished ? "Purged." : "The purge has begun, and will finish by itself within minutes.");
}

export function Deleted() {
  const collections = useCollections().data;
  const pages = usePages("deleted", async (cursor) => {
    const page = await core("/project/deleted/list", { cursor });
    return { rows: page.deleted, cursor: page.cursor };
  });
  const sourceOf = (thing: Thing) => {
    const [, key = ""] = thing.path.split("/");
    return isFile(thing) ? "Files" : (collections?.find((each) => each.key === key)?.label ?? words(key));
  };
  const columns: Column<Thing>[] = [
    { heading: "Name", cell: (thing) => <b dir="auto">{titleOf(thing)}</b> },
    { heading: "From", cell: sourceOf },
    { heading: "Deleted", cell: ({ deleted }) => when(deleted) },
    {
      heading: "",
      cell: (thing) => (
        <div class="row">
          <Button class="small" onClick={() => restore(thing)}>
            Restore
          </Button>
          {thing.isLive ? (
            <Badge tone="notice">Still live until you publish</Badge>
          ) : (
            <Button class="small" onClick={() => askToPurge(thing)}>
              Purge…
            </Button>
          )}
        </div>
      ),
    },
  ];
  return (
    <div class="page">
      <Loaded query={pages}>
        {({ rows }) =>
          rows.length ? (
            <>
              <p class="muted">These are kept, so that you can restore them. Purge one to remove it for good.</p>
              <Table label="Deleted files and entries" columns={columns} rows={rows} keyOf={({ path }) => path} />
            </>
          ) : (
            <Empty title="Nothing deleted">Deleted files and entries appear here, until you purge them.</Empty>
          )
        }
      </Loaded>
      <ShowMore pages={pages} />
    </div>
  );
}
