// A chat's turns. A live turn is built from its events, into the shape in which the server replays an ended one.

import type { Shape } from "../client/http";

export type TurnEvent = Shape<"NumberedEvent">["data"];
export type Item = Shape<"EndedTurn">["items"][number];
export type Ending = Shape<"EndedTurn">["ending"];
export type Card = Shape<"InteractiveEvent">;

export interface Turn extends Pick<Shape<"EndedTurn">, "turnId" | "message" | "answer" | "parts" | "items"> {
  /** A file has its `blob` once the server's account of the turn is loaded. */
  files: { name: string; mimeType?: string; blob?: string }[];
  /** Undefined while it runs. */
  ending?: Ending;
  warning?: string;
}

export const isText = (item: Item): item is Shape<"TextEvent"> => item.type === "text" || item.type === "reasoning";

/** Whether the person wrote or attached something. Any other turn goes on with the one before it. */
export const isSpoken = (turn: Turn) => Boolean(turn.message || turn.files.length);

export function withEvent(turn: Turn, event: TurnEvent): Turn {
  const { items } = turn;
  switch (event.type) {
    case "session":
      return { ...turn, items: [], ending: undefined, warning: event.warning };
    case "done":
    case "error":
      return { ...turn, ending: event };
    case "step":
    case "toolRequest":
      return turn;
    case "reset":
      return { ...turn, items: items.slice(0, items.findLastIndex((item) => !isText(item)) + 1) };
    case "text":
    case "reasoning": {
      const last = items.at(-1);
      if (!last || !isText(last) || last.type !== event.type) break;
      return { ...turn, items: items.with(-1, { ...last, text: last.text + event.text }) };
    }
    case "tool": {
      const at = items.findIndex((item) => item.type === "tool" && item.callId === event.callId);
      if (at >= 0) return { ...turn, items: items.with(at, event) };
    }
  }
  return { ...turn, items: [...items, event] };
}

/** Each message with the answers and Continues that followed it. Together they are one change. */
export function exchangesOf(turns: Turn[]) {
  const exchanges: Turn[][] = [];
  for (const turn of turns) {
    if (isSpoken(turn) || !exchanges.length) exchanges.push([]);
    exchanges.at(-1)?.push(turn);
  }
  return exchanges;
}

export const cardOf = ({ items }: Turn) => items.findLast((item) => item.type === "interactive");
