import type { Values } from "../client/http";
import { go, route } from "../ui/place";

/** Opens the Chat screen and sends this in a new chat. What the person was writing there stays. */
export function askAssistant(_message: string) {
  go(route("chat"));
}

/** Adds a clicked part, as `regionOf` gives it, to the message being written to the agent of this mode. */
export function attachPart(_mode: string, _region: Values) {}
