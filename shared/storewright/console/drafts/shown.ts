// What a screen sees of a draft.

import type { Shape, Values } from "../client/http";

/** "waiting" is for a manual draft's Save. The last four need the person's attention. */
export type SaveState = "saved" | "saving" | "waiting" | "refused" | "conflict" | "failed" | "deleted";

export interface Shown {
  values: Values;
  /** 0 while there is no such document. */
  rev: number;
  /** For a translation whose entry is not simply published. */
  entryStatus: Shape<"ShownDocument">["entryStatus"];
  isLoading: boolean;
  /** There is no such document. Unless it `isDeleted`, the first edit makes it. */
  isMissing: boolean;
  /** It went while it was open. `values` stay as they were. */
  isDeleted: boolean;
  state: SaveState;
  /** The top-level keys with unsaved edits. */
  unsaved: string[];
  conflicts: Shape<"Overlap">[];
  problems: Shape<"FieldProblem">[];
  /** Why the latest save or load failed. */
  error: unknown;
  /** The store's own words on the latest save. Show them through `plainly`. */
  warning: string | undefined;
}

export const NOT_LOADED: Shown = {
  values: {},
  rev: 0,
  entryStatus: undefined,
  isLoading: true,
  isMissing: false,
  isDeleted: false,
  state: "saved",
  unsaved: [],
  conflicts: [],
  problems: [],
  error: undefined,
  warning: undefined,
};

export function stateOf({ unsaved, isDeleted, error, conflicts, problems }: Shown, isWaiting: boolean): SaveState {
  if (!unsaved.length) return "saved";
  if (isDeleted) return "deleted";
  if (error) return "failed";
  if (conflicts.length) return "conflict";
  if (problems.length) return "refused";
  return isWaiting ? "waiting" : "saving";
}
