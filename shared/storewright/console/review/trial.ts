// A publish's dry run. What goes live must be what was read, so a newer one is offered and never put in its place.

import { useMemo } from "preact/hooks";
import { core } from "../client/api";
import type { Shape } from "../client/http";
import { isAbout } from "../live/changes";
import { type Query, useQuery } from "../live/query";

/** With neither, all that is unpublished. */
export interface Publishable {
  paths?: string[];
  changes?: string[];
}

export type Chosen = Publishable & { force?: boolean };
export type Trial = Shape<"Published">;

export function useTrial(chosen: Chosen, isPublishing: boolean): Query<Trial> & { isOutdated: boolean } {
  const state = useMemo<{ shown?: Trial; isOutdated?: boolean; takesNext?: boolean }>(
    () => ({}),
    [JSON.stringify(chosen)],
  );
  const load = async () => {
    const latest = await core("/project/publish", { ...chosen, dryRun: true });
    if (state.takesNext || !state.shown?.total) state.shown = latest;
    state.takesNext = false;
    state.isOutdated = latest.reviewId !== state.shown.reviewId;
    return state.shown;
  };
  // A dry run renders pages, so none is made once it is known that this one is outdated.
  const query = useQuery(chosen, load, (change) => !state.isOutdated && !isPublishing && isAbout(change, "documents"));
  const reload = () => {
    state.takesNext = true;
    return query.reload();
  };
  return { ...query, reload, isOutdated: Boolean(state.isOutdated) };
}
