// What a change did, where it stands, and taking it back.

import { core, tool } from "./api.js";
import { withProgress } from "./progress.js";
import { review } from "./review.js";
import { badge, button, dialog, fill, h, muted, row, toast } from "./ui.js";
import { watching } from "./view.js";

/** Those by which History filters. */
export const STATES = { unpublished: "Unpublished", live: "Live", undone: "Undone" };

// Tells this browser's other tabs of an undo. Other people's learn of it when they are next looked at.
const tabs = new BroadcastChannel("sw-undone");
const refresh = () => document.querySelectorAll(".standing").forEach((each) => each.dispatchEvent(new Event("stale")));
tabs.addEventListener("message", refresh);
addEventListener("focus", refresh);

export const changeDiff = (changeId) => review({ changeId });

export const describeChange = (changeId) => core("/project/changes/describe", { changeId });

export function stateBadges({ state, undoes, partlyLive, partlyUndone, stillLive, unfinishedJob }) {
  const label = STATES[state] ?? (undoes ? "Nothing to publish" : "Replaced");
  return [
    unfinishedJob && badge("Unfinished"),
    partlyUndone && badge("Partly undone", "bad"),
    badge(partlyLive ? "Partly published" : label, state === "live" ? "good" : ""),
    stillLive && badge("Live until you publish", "bad"),
  ];
}

/** Shows `draw(change)`, and again whenever the change may have been undone, here or elsewhere. */
export function standing(change, draw) {
  const element = row(draw(change));
  let latest = 0;
  const again = async () => {
    const own = ++latest;
    const now = await describeChange(change.changeId).catch(() => null);
    if (!now || own !== latest || JSON.stringify(now) === JSON.stringify(change)) return;
    change = now;
    fill(element, draw(now));
  };
  element.classList.add("standing");
  element.addEventListener("stale", again);
  return watching(again, element);
}

function showWhatIsLeft({ summary, conflictsInWords, warning }) {
  const left = conflictsInWords.map(({ title, why }) => h("li", {}, h("b", {}, title), `. ${why}`));
  dialog("Undo", h("p", {}, summary), h("ul", {}, left), warning && muted(warning));
}

/** Null for a change that is undone. */
export function undoButton({ changeId, state, partlyUndone }) {
  if (state === "undone") return null;
  const element = button(partlyUndone ? "Undo the rest" : "Undo", async () => {
    const result = await withProgress(element, tool("undoChange", { changeId }));
    if (result.conflicts.length) showWhatIsLeft(result);
    else toast([result.summary, result.warning].filter(Boolean).join(" "), result.warning && "notice");
    tabs.postMessage(changeId);
    if (!result.changeId) refresh();
  });
  return element;
}

/** For a chat: Undo, or that the change is undone. */
export const undoControl = (change) => standing(change, (now) => [now.undoneBy && stateBadges(now), undoButton(now)]);
