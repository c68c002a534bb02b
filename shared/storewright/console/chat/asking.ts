// How other screens speak to an agent.

import { signal } from "@preact/signals";
import type { Values } from "../client/http";
import { go, route } from "../ui/place";
import { chatKey, unsentOf } from "./unsent";

/** What the Chat screen is to send. It is not in the address, or a stranger's link could speak for the person. */
export const opening = signal("");

/** Opens the Chat screen and sends this in a new chat. What the person was writing there stays. */
export function askAssistant(message: string) {
  opening.value = message;
  go(route("chat"));
}

/** Adds a clicked part, as `regionOf` gives it, to the message being written to the `code` or `web` agent. */
export const attachPart = (mode: string, region: Values) => unsentOf(chatKey(mode)).addRegion(region);
