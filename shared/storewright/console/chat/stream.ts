// Follows a turn's events to its end, through lost connections and replaced instances.

import { agentResponse } from "../client/api";
import { type BodyOf, isRefusal } from "../client/http";
import type { TurnEvent } from "./turns";

export type TurnRequest = BodyOf<"/agent/{env}">;

const RETRY_SECONDS = [0.3, 1, 2, 4, 8];

async function* batches(body: NonNullable<Response["body"]>) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    // A connection that breaks is like one that ends.
    const chunk = await reader.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    const frames = (rest + chunk.value).split("\n\n");
    rest = frames.pop() ?? "";
    yield frames.flatMap((frame) => {
      const [, id, data] = /^id: (\d+)\ndata: (.*)$/s.exec(frame) ?? [];
      return id && data ? [{ id, event: JSON.parse(data) as TurnEvent }] : [];
    });
  }
}

interface Following {
  /** Starts a turn. Its `requestId` makes a retry safe. Without it, the session's latest turn is joined. */
  body?: TurnRequest;
  sessionId: string | undefined;
  signal: AbortSignal;
  onEvents: (events: TurnEvent[]) => void;
  onConnection: (isUp: boolean) => void;
}

export async function follow({ body, sessionId = "", signal, onEvents, onConnection }: Following) {
  let id = sessionId;
  let lastId: string | undefined;
  for (let failures = 0; !signal.aborted; failures++) {
    const isStarting = body && !lastId;
    try {
      const response = await (isStarting
        ? agentResponse("post", "/agent/{env}", { params: { env: "demo" }, body, signal })
        : agentResponse("get", "/agent/{env}/sessions/{id}/events", {
            params: { env: "demo", id },
            headers: lastId ? { "Last-Event-ID": lastId } : {},
            signal,
          }));
      onConnection(true);
      if (response.status === 204 || !response.body) return;
      for await (const batch of batches(response.body)) {
        for (const frame of batch) {
          lastId = frame.id;
          failures = 0;
          if (frame.event.type === "session") id = frame.event.sessionId;
        }
        onEvents(batch.map(({ event }) => event));
        if (batch.some(({ event }) => event.type === "done" || event.type === "error")) return;
      }
    } catch (error) {
      const mayPass = isRefusal(error) && (error.code === "offline" || (error.status >= 500 && !isStarting));
      if (!mayPass) throw error;
    }
    if (signal.aborted) return;
    onConnection(false);
    await new Promise((resolve) => setTimeout(resolve, (RETRY_SECONDS[failures] ?? 15) * 1000));
  }
}
