// The browser's half of the bridge: runs the tool that a turn asks for, and answers with a fresh snapshot.

import { agent, core } from "../client/api";
import { isRefusal, type Shape, type Values } from "../client/http";
import { problemOf } from "../client/problems";
import { flushAll } from "../drafts/draft";
import { announce } from "../live/changes";
import type { Editor } from "./editor";

type Request = Shape<"ToolRequestEvent">;

/** `editor` gives the screen's latest, which a tool may have had drawn again. */
export async function answerToolRequest(editor: () => Editor, bridgeId: string, request: Request) {
  const result = await resultOf(editor, request);
  // The screen shows the outcome before it is asked what it shows.
  await new Promise((resolve) => setTimeout(resolve));
  const body = { bridgeId, requestId: request.requestId, result, snapshot: editor().context() };
  await agent("post", "/admin/api/ai/tool-result", { body }).catch((error) => {
    const isAnswered = isRefusal(error, "not_found");
    if (!isAnswered) throw error;
  });
}

async function resultOf(editor: () => Editor, { toolName, input, env, changeId, idempotencyKey }: Request) {
  let result: Values | undefined;
  try {
    await flushAll();
    await editor().save?.();
    result =
      (await editor().screenTool?.(toolName, input)) ??
      (await core(`/admin/tools/${toolName}` as "/admin/tools/{name}", {
        env: env === "prod" ? "prod" : "demo",
        changeId,
        idempotencyKey,
        args: input,
        via: "agent",
        snapshot: editor().context(),
      }));
    if (result.changeId) announce();
    if (result.ok) await editor().applied?.(toolName, input, result);
    return result;
  } catch (error) {
    // Unanswered, the request is made again when the turn continues, and its key keeps that harmless.
    if (isRefusal(error, "offline") && !result) throw error;
    const failure = isRefusal(error) ? error : { code: "editor_error", message: problemOf(error) };
    return result ?? { ok: false, error: failure.code, message: failure.message };
  }
}

/** Of the tabs that follow a turn, the first runs its tools. This resolves when it is this one's turn to. */
export function becomeEditor(sessionId: string, until: AbortSignal) {
  return new Promise<void>((resolve) => {
    const hold = () => {
      resolve();
      return until.aborted || new Promise((release) => until.addEventListener("abort", release));
    };
    navigator.locks.request(`editor.${sessionId}`, { signal: until }, hold).catch(() => {});
  });
}
