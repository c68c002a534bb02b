// Puts a failure into words for an owner.

import { isRefusal } from "./http";

export function problemOf(error: unknown): string {
  if (isRefusal(error)) {
    if (error.code === "unauthorized") return "You are signed out. Reload the page to sign in again.";
    return error.message;
  }
  if (error instanceof Problem) return error.message;
  reportError(error);
  return "Something went wrong in the console. Reload the page and try again.";
}

/** A failure that the console itself words for the person, such as a form that is not complete. */
export class Problem extends Error {}
