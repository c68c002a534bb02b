import { core } from "../lib/api.js";
import { changeDiff, undoButton } from "../lib/changes.js";
import { badge, empty, h, page, row, stack, when } from "../lib/ui.js";
import { paged, view } from "../lib/view.js";

const VIA = {
  agent: "the assistant",
  mcp: "MCP",
  console: "the console",
  api: "the API",
  cli: "the command line",
  link: "an upload link",
};

export const madeBy = ({ subject, via }) => `${subject}, through ${VIA[via] ?? via}`;

export const pathsOf = ({ paths, morePaths }) =>
  paths.slice(0, 3).join(", ") + (morePaths || paths.length > 3 ? " and more" : "");

function entry(change) {
  const marks = row(
    change.undoes && badge("Undo"),
    change.unfinishedJob && badge("Unfinished"),
    change.env === "prod" ? badge("Live site", "good") : badge("Working copy"),
  );
  const summary = h(
    "summary",
    { className: "row spread" },
    h("span", {}, h("b", {}, pathsOf(change)), h("small", {}, `${madeBy(change)} · ${when(change.at)}`)),
    marks,
  );
  const element = h("details", { className: "card" }, summary);
  element.addEventListener(
    "toggle",
    () =>
      element.append(
        stack(
          view(() => changeDiff(change.changeId), { live: false }),
          row(undoButton(change.changeId)),
        ),
      ),
    { once: true },
  );
  return element;
}

export function changeHistory() {
  const load = async (cursor) => {
    const answer = await core("/project/changes/list", { cursor, limit: 25 });
    return { rows: answer.changes.map(entry), cursor: answer.cursor };
  };
  return page(
    view(() =>
      paged(load, (rows) =>
        rows.length ? rows : empty("No changes yet", "Every change appears here, with a way to undo it."),
      ),
    ),
  );
}
