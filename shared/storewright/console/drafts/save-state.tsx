// Whether what the person typed is saved. It is always in view: a word in the top bar, and a line under it for trouble.

import { useEffect } from "preact/hooks";
import { isRefusal } from "../client/http";
import { problemOf } from "../client/problems";
import { Button } from "../ui/button";
import { showDialog } from "../ui/dialog";
import { toast } from "../ui/toasts";
import { areCountsStuck, unsavedCounts } from "./counts";
import { isEditing, unsavedDrafts } from "./draft";
import type { OpenDraft } from "./open-draft";
// Not loaded on demand, since it is needed most when the network is down.
import { UnsavedDialog } from "./unsaved";
import { titleOf } from "./wording";
import "./drafts.css";

const showUnsaved = () => void showDialog((close) => <UnsavedDialog onClose={close} />);

export function SaveState() {
  const states = unsavedDrafts.value.map((draft) => draft.shown.value.state);
  const isSaving = states.length + unsavedCounts.value.length > 0;
  const word = areCountsStuck.value ? "Not saved" : isSaving ? "Saving…" : "Saved";
  const needsPerson = states.some((state) => state !== "saving");
  const isOnlyWaiting = states.every((state) => state === "saving" || state === "waiting");
  return (
    <span class="save-state" role="status">
      {needsPerson ? (
        <Button class={isOnlyWaiting ? "small" : "small danger"} onClick={showUnsaved}>
          Not saved
        </Button>
      ) : (
        (isEditing.value || isSaving) && <small>{word}</small>
      )}
    </span>
  );
}

/** A refused value gets no line: it is marked in its field, and the form must not jump while it is typed. */
function troubleOf(draft: OpenDraft) {
  const { state, error } = draft.shown.value;
  const title = `“${titleOf(draft)}”`;
  if (state === "conflict")
    return { text: `Someone else changed the same part of ${title}.`, verb: "Choose a version" };
  if (state === "deleted") return { text: `${title} was deleted, so your edits are not saved.`, verb: "See my edits" };
  if (state !== "failed") return undefined;
  const kept = draft.isKept ? "They are kept in this browser" : "Keep this tab open";
  const why = isRefusal(error) && error.mayPass ? `${kept}, and saving is tried again by itself.` : problemOf(error);
  return { text: `Your edits to ${title} are not saved yet. ${why}`, verb: "See my edits" };
}

function troubleOfCounts() {
  const [first] = unsavedCounts.value;
  if (!first || !areCountsStuck.value) return undefined;
  const text = `The stock of “${first.name}” is not saved yet. Keep this tab open: it is tried again by itself.`;
  return { text, verb: undefined };
}

export function SaveTrouble() {
  const trouble = unsavedDrafts.value.map(troubleOf).find(Boolean) ?? troubleOfCounts();
  const text = trouble?.text;
  useEffect(() => {
    // A dialog covers the line.
    if (text && document.querySelector("dialog[open]:not(:has(.unsaved-text))")) toast(text, "notice");
    // The line takes room, and must not push the box that is being typed in off a phone's screen.
    const box = document.activeElement;
    if (text && box instanceof HTMLInputElement) box.scrollIntoView({ block: "nearest" });
  }, [text]);
  if (!trouble) return null;
  return (
    <div class="save-trouble row spread" role="alert">
      <span>{text}</span>
      {trouble.verb && <Button onClick={showUnsaved}>{trouble.verb}</Button>}
    </div>
  );
}
