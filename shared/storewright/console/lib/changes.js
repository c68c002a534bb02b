// What a change did, and taking it back.

import { tool } from "./api.js";
import { withProgress } from "./progress.js";
import { review } from "./review.js";
import { badge, button, counted, toast } from "./ui.js";

export const changeDiff = (changeId) => review({ changeId });

export function undoButton(changeId) {
  const element = button("Undo", async () => {
    const result = await withProgress(element, tool("undoChange", { changeId }));
    toast(result.warning ?? `Undone: ${counted(result.total, "document")} restored.`, result.warning && "notice");
    element.replaceWith(badge("Undone"));
  });
  return element;
}
