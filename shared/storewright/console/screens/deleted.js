// Deleted files and entries, which an owner can purge from history for good.

import { announce, core } from "../lib/api.js";
import {
  badge,
  button,
  checkbox,
  counted,
  empty,
  formDialog,
  h,
  muted,
  page,
  stack,
  table,
  toast,
  when,
} from "../lib/ui.js";
import { paged, view } from "../lib/view.js";

const listed = (heading, lines) =>
  lines.length > 0 &&
  h(
    "div",
    {},
    h("b", {}, heading),
    h(
      "ul",
      {},
      lines.map((line) => h("li", {}, line)),
    ),
  );

async function askToPurge(path) {
  const plan = await core("/project/deleted/purge", { path, dryRun: true });
  const purge = async () => {
    const { finished } = await core("/project/deleted/purge", { path, confirmation: plan.confirmation });
    toast(finished ? "Purged." : "The purge has begun, and will finish by itself within minutes.");
    announce();
  };
  formDialog(
    "Purge this for good?",
    "Purge",
    purge,
    listed(`This removes ${counted(plan.revisions, "version")} from storage and history, of:`, plan.paths),
    listed("These files have the same contents, which stay:", plan.sharedWith),
    listed("It does not reach:", plan.notReached),
    checkbox("I understand that this cannot be undone", { required: true }),
  );
}

const cells = ({ path, deleted, isLive }) => [
  path,
  when(deleted),
  isLive ? badge("Still live: publish first") : button("Purge…", () => askToPurge(path), "small"),
];

export function deleted() {
  const load = async (cursor) => {
    const answer = await core("/project/deleted/list", { cursor });
    return { rows: answer.deleted.map(cells), cursor: answer.cursor };
  };
  const draw = (rows) =>
    rows.length
      ? stack(
          muted("History keeps these, so that you can undo their deletion there. Purge one to remove it for good."),
          table(["File or entry", "Deleted", ""], rows),
        )
      : empty("Nothing deleted", "Deleted files and entries appear here, until you purge them.");
  return page(view(() => paged(load, draw)));
}
