import type { CoreBody } from "../client/api";

/** What is reviewed. With no key, it is all that is unpublished. */
export type ReviewOf = Pick<
  CoreBody<"/project/review">,
  "changeId" | "rehearsalId" | "reviewId" | "releaseId" | "paths"
>;
