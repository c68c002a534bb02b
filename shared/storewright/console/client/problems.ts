// Puts a failure into words for an owner.

import { isRefusal } from "./http";
import { inOwnersWords } from "./plainly";
import { locales, store } from "./store";

/** A failure that the console itself words for the person, such as a form that is not complete. */
export class Problem extends Error {}

/** For a warning, a finding or a conflict, as the API words it. */
export const plainly = (message: string) => inOwnersWords(message, locales.peek()[0]);

export function problemOf(error: unknown): string {
  if (isRefusal(error)) {
    const isSignedOut = error.code === "unauthorized" && store.peek().storeId;
    return isSignedOut ? "You are signed out. Reload the page to sign in again." : plainly(error.message);
  }
  if (error instanceof Problem) return error.message;
  reportError(error);
  return "Something went wrong in the console. Reload the page and try again.";
}
