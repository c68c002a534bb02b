// A message that was sent and is not known to have arrived. If the tab reloads or leaves the chat meanwhile, it is
// sent again under the same id, which joins the turn that it started and never starts a second.

import type { Written } from "./unsent";

export interface UnderWay {
  requestId: string;
  written: Written;
  sentAt: number;
}

// The server knows a request's id for a day.
const KNOWN_MS = 23 * 3600_000;

const keyOf = (chat: string) => `${chat}.underWay`;

export function noteUnderWay(chat: string, message: UnderWay | undefined) {
  sessionStorage.removeItem(keyOf(chat));
  try {
    if (message) sessionStorage.setItem(keyOf(chat), JSON.stringify(message));
  } catch {
    // With no room left, it is sent all the same.
  }
}

export function underWayIn(chat: string) {
  const message: UnderWay | null = JSON.parse(sessionStorage.getItem(keyOf(chat)) ?? "null");
  return message && Date.now() - message.sentAt < KNOWN_MS ? message : undefined;
}
