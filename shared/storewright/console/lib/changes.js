// What a change did, and taking it back.

import { core, tool } from "./api.js";
import { withProgress } from "./progress.js";
import { badge, button, counted, h, link, muted, routeTo, row, spread, stack, toast } from "./ui.js";
import { paged } from "./view.js";

const ACTIONS = {
  created: ["New", "good"],
  updated: ["Changed", ""],
  deleted: ["Deleted", "bad"],
  purged: ["Purged", "bad"],
};

const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));

function difference(found) {
  const side = (tag, key) => key in found && h(tag, {}, textOf(found[key]));
  return [h("dt", {}, found.key), h("dd", {}, side("del", "before"), side("ins", "after"))];
}

/** One document's differences, key by key. */
export function documentDiff({ path, action, diff, moreKeys }, ...buttons) {
  const target = !["deleted", "purged"].includes(action) && routeTo(path);
  return h(
    "div",
    { className: "diff" },
    spread(row(badge(...ACTIONS[action]), target ? link(path, target) : h("span", {}, path)), buttons),
    h("dl", {}, diff.map(difference)),
    moreKeys && muted(`and ${counted(moreKeys, "more key")}`),
  );
}

export function changeDiff(changeId) {
  const load = async (cursor) => {
    const answer = await core("/project/changes/read", { changeId, cursor });
    return { rows: answer.changes[0].documents, cursor: answer.cursor };
  };
  return paged(load, (documents) => stack(documents.map((each) => documentDiff(each))));
}

export function undoButton(changeId) {
  const element = button("Undo", async () => {
    const result = await withProgress(element, tool("undoChange", { changeId }));
    toast(result.warning ?? `Undone: ${counted(result.total, "document")} restored.`, result.warning && "notice");
    element.replaceWith(badge("Undone"));
  });
  return element;
}
