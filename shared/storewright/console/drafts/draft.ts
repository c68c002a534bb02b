// A tab's drafts: one for each document, shared by all that show it, and open until its edits are saved.

import { computed, signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Values } from "../client/http";
import { Problem, plainly } from "../client/problems";
import { onChange, touches } from "../live/changes";
import { familyOf } from "../live/families";
import { resumeCounts, unsavedCounts } from "./counts";
import { takeOverLeftEdits } from "./kept";
import { OpenDraft } from "./open-draft";
import type { Shown } from "./shown";
import type { At } from "./values";

export { type At, same, valueAt, withValue } from "./values";

export interface DraftOptions {
  /** What a document that does not exist yet begins with, such as a translation's original. */
  startFrom?: () => Promise<Values>;
  /** Only `flush` saves it. Its edits are still kept across a reload. */
  isManual?: boolean;
}

export interface Draft extends Shown, Pick<OpenDraft, "path" | "set" | "hold" | "flush" | "discard" | "reload"> {
  /** Why the value at this place, or one inside it, was not saved. */
  problemAt: (at: At) => string | undefined;
}

const open = signal<readonly OpenDraft[]>([]);
/** It has a draft from the first drawing, so that two components which appear together get the same one. */
const byPath = new Map<string, OpenDraft>();
const viewers = new Map<OpenDraft, number>();

/** Those with edits that the store does not have. */
export const unsavedDrafts = computed(() => open.value.filter((draft) => draft.shown.value.state !== "saved"));
/** Whether a screen is showing any draft. */
export const isEditing = computed(() => open.value.length > 0);

/** Keeps the draft open until the result is called, and then until it is saved. */
function view(draft: OpenDraft) {
  if (!open.peek().includes(draft)) {
    byPath.set(draft.path, draft);
    open.value = [...open.peek(), draft];
    void draft.reload();
  }
  viewers.set(draft, (viewers.get(draft) ?? 0) + 1);
  return async () => {
    if (!draft.isManual) void draft.flush();
    await whenSaved(draft);
    viewers.set(draft, (viewers.get(draft) ?? 1) - 1);
    if (viewers.get(draft)) return;
    viewers.delete(draft);
    byPath.delete(draft.path);
    open.value = open.peek().filter((each) => each !== draft);
  };
}

function draftAt(path: string) {
  const draft = byPath.get(path) ?? new OpenDraft(path);
  byPath.set(path, draft);
  return draft;
}

async function whenSaved(draft: OpenDraft) {
  let stop = () => {};
  await new Promise<void>((resolve) => {
    stop = draft.shown.subscribe(({ state }) => state === "saved" && resolve());
  });
  stop();
}

/** A document to show and edit. `set(at, value)` saves by itself; undefined removes a key or a list's item. */
export function useDraft(path: string, { startFrom, isManual }: DraftOptions = {}): Draft {
  const draft = useMemo(() => draftAt(path), [path]);
  if (startFrom) draft.startFrom = startFrom;
  if (isManual !== undefined) draft.isManual = isManual;
  useLayoutEffect(() => {
    const leave = view(draft);
    return () => void leave();
  }, [draft]);
  const shown = draft.shown.value;
  const problemAt = (at: At) => {
    const isHere = ({ key }: { key: string }) => `${key}.`.startsWith(`${at.join(".")}.`);
    if (shown.conflicts.some(isHere)) return "Someone else changed this too. Choose which version to keep.";
    const problem = shown.problems.find(isHere);
    return problem && plainly(problem.message);
  };
  const { set, hold, flush, discard, reload } = draft;
  return { ...shown, path, set, hold, flush, discard, reload, problemAt };
}

/** Saves all that saves by itself. False if any of that is left unsaved. */
export async function flushAll() {
  const saved = await Promise.all(open.peek().map((draft) => draft.isManual || draft.flush()));
  return saved.every(Boolean);
}

/** For an action that must not go on without the person's latest edits, such as a publish. */
export async function requireSaved() {
  if (!(await flushAll())) throw new Problem("Some of your edits are not saved yet. See “Not saved” at the top.");
}

/** Called once, when the store has been opened. */
export function startDrafts() {
  takeOverLeftEdits(async (kept) => {
    const draft = draftAt(kept.path);
    const leave = view(draft);
    while (draft.shown.peek().state !== "saved") await whenSaved(draft);
    draft.takeOver(kept);
    void leave();
    if (!draft.isKept) await whenSaved(draft);
  });
  resumeCounts();
  onChange((change) => {
    const families = change.paths === "all" ? [] : change.paths.map(familyOf);
    // A translation shows its original's shared values, and its schema says which those are.
    const isAll = touches(change, "schemas/");
    for (const draft of open.peek()) if (isAll || families.includes(familyOf(draft.path))) void draft.reload();
  });
  addEventListener("online", flushAll);
  document.addEventListener("visibilitychange", () => document.hidden && flushAll());
  // A box that gives its text when it is left, such as that of a tag, must give it now.
  addEventListener("pagehide", () => document.activeElement instanceof HTMLElement && document.activeElement.blur());
  addEventListener("beforeunload", (event) => {
    const isAtRisk = (draft: OpenDraft) => !draft.isKept || draft.shown.peek().state === "failed";
    if (unsavedDrafts.peek().some(isAtRisk) || unsavedCounts.peek().length) event.preventDefault();
  });
}
