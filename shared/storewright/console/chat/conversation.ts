// One agent's conversation. The server holds it, so a reload or a second tab only joins it again.

import { batch, signal } from "@preact/signals";
import { agent, newId } from "../client/api";
import { isRefusal, type Values } from "../client/http";
import { store } from "../client/store";
import { flushAll } from "../drafts/draft";
import { announce, onChange } from "../live/changes";
import { answerToolRequest, becomeEditor } from "./bridge";
import type { ChatProps } from "./chat";
import { follow, type TurnRequest } from "./stream";
import { type Turn, type TurnEvent, withEvent } from "./turns";
import { noteUnderWay, type UnderWay, underWayIn } from "./under-way";

const SCOPES = ["site", "content"];

export interface Sent extends Pick<TurnRequest, "message" | "attachments" | "answer" | "model" | "credentialId"> {
  regions?: Values[];
}

export class Conversation {
  readonly sessionId = signal<string | undefined>(undefined);
  readonly turns = signal<Turn[]>([]);
  /** "sending" lasts until the server has the request. */
  readonly phase = signal<"loading" | "idle" | "sending" | "running">("loading");
  readonly isConnected = signal(true);
  readonly failure = signal<unknown>(null);
  /** Ends whatever is being loaded or followed. */
  #work = new AbortController();
  /** The last page of turns, and how many come before it. Only that page can change. */
  #tail: { cursor?: string; before: number } = { before: 0 };
  /** Stop was clicked before the server had the request. */
  #stopsOnArrival = false;

  /** `key` is where this browser remembers the open session. */
  constructor(
    readonly key: string,
    readonly props: () => ChatProps,
  ) {}

  /** Gives the function that ends it. The turn itself runs on. */
  start() {
    this.#show(localStorage.getItem(this.key) ?? undefined);
    const stopListening = onChange(
      ({ topics }) => topics !== "all" && topics.includes("chats") && this.phase.peek() === "idle" && this.load(),
      (topic) => topic === "chats",
    );
    const joinOtherTab = ({ key, newValue }: StorageEvent) => {
      if (key === this.key && newValue && !this.sessionId.peek() && this.phase.peek() === "idle") this.open(newValue);
    };
    addEventListener("storage", joinOtherTab);
    return () => {
      this.#work.abort();
      stopListening();
      removeEventListener("storage", joinOtherTab);
    };
  }

  /** Undefined begins a new chat. */
  open(sessionId: string | undefined) {
    noteUnderWay(this.key, undefined);
    this.#show(sessionId);
  }

  #show(sessionId: string | undefined) {
    this.#tail = { before: 0 };
    batch(() => {
      this.#remember(sessionId);
      this.turns.value = [];
      this.failure.value = null;
      this.phase.value = sessionId ? "loading" : "idle";
    });
    void this.load();
  }

  /** Shows the server's account, and follows a turn that is running. */
  load = async () => {
    const signal = this.#replaceWork();
    const id = this.sessionId.peek();
    if (!id) return;
    try {
      const isRunning = await this.#replay(id, signal);
      if (isRunning) await this.#follow(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (isRefusal(error, "not_found")) this.open(undefined);
      else if (this.phase.peek() === "loading") this.failure.value = error;
    }
  };

  /** So that a message which is sent as the screen opens waits, and is not ignored. */
  async whenLoaded() {
    let stop = () => {};
    await new Promise<void>((resolve) => {
      stop = this.phase.subscribe((phase) => phase !== "loading" && resolve());
    });
    stop();
  }

  /**
   * Does nothing while a turn runs, unless `message` may be what started it. `prepare` may be slow, and
   * `onDelivered` follows the server's yes.
   */
  async send(prepare: () => Sent | Promise<Sent>, onDelivered?: () => void, message?: UnderWay) {
    const isRepeat = message && message.requestId === underWayIn(this.key)?.requestId;
    if (this.phase.peek() !== "idle" && !isRepeat) return;
    noteUnderWay(this.key, message);
    const signal = this.#replaceWork();
    this.failure.value = null;
    this.phase.value = "sending";
    try {
      const { regions = [], ...sent } = await prepare();
      await flushAll();
      await this.props().editor.save?.();
      const { mode, editor } = this.props();
      const body: TurnRequest = {
        ...sent,
        mode,
        storeId: store.value.storeId,
        sessionId: this.sessionId.peek(),
        requestId: message?.requestId ?? newId("req"),
        ctx: { ...editor.context(), ...(regions.length > 0 && { contexts: regions }) },
        editor: SCOPES.includes(mode) || undefined,
      };
      const opening = {
        message: sent.message ?? null,
        files: sent.attachments?.map(({ name = "" }) => ({ name })) ?? [],
        parts: regions.map(({ text }) => String(text ?? "")),
        answer: sent.answer ?? undefined,
      };
      await this.#follow(signal, { body, opening, onDelivered });
      // The server's account has the pictures that were attached.
      if (!signal.aborted && opening.files.length) void this.load();
    } catch (error) {
      if (signal.aborted) return;
      noteUnderWay(this.key, undefined);
      // Another tab has answered the card, or continued the turn. What it did is shown instead.
      const isOvertaken = isRefusal(error, "nothing_pending") || (isRefusal(error, "busy") && error.status === 409);
      if (!isOvertaken || onDelivered) this.failure.value = error;
      this.phase.value = "idle";
      void this.load();
    }
  }

  async stop() {
    noteUnderWay(this.key, undefined);
    const id = this.sessionId.peek();
    const wasSending = this.phase.peek() === "sending";
    if (wasSending && !this.isConnected.peek()) {
      this.phase.value = "idle";
      this.isConnected.value = true;
      return void this.load();
    }
    if (wasSending) this.#stopsOnArrival = true;
    else if (id) await agent("post", "/agent/{env}/sessions/{id}/stop", { params: { env: "demo", id } });
  }

  #replaceWork() {
    this.#work.abort();
    this.#work = new AbortController();
    this.#stopsOnArrival = false;
    return this.#work.signal;
  }

  #remember(sessionId: string | undefined) {
    this.sessionId.value = sessionId;
    if (sessionId) localStorage.setItem(this.key, sessionId);
    else localStorage.removeItem(this.key);
  }

  /** Gives whether a turn is running. */
  async #replay(id: string, signal: AbortSignal) {
    let tail = this.#tail;
    const turns = this.turns.peek().slice(0, tail.before);
    for (;;) {
      const asked = { params: { env: "demo", id }, query: { cursor: tail.cursor }, signal };
      const { turns: ended, cursor, running } = await agent("get", "/agent/{env}/sessions/{id}", asked);
      signal.throwIfAborted();
      turns.push(...ended);
      if (cursor) {
        tail = { cursor, before: turns.length };
        continue;
      }
      if (running && turns.at(-1)?.turnId !== running.turnId) turns.push({ ...running, items: [] });
      this.#tail = tail;
      batch(() => {
        if (this.phase.peek() === "loading") this.failure.value = null;
        this.turns.value = turns;
        this.phase.value = running ? "running" : "idle";
      });
      return Boolean(running);
    }
  }

  async #follow(signal: AbortSignal, starting?: Starting) {
    const ended = new AbortController();
    const settled = new Set<string>();
    let isEditor: Promise<void> | undefined;
    let hasMissedTurns = false;
    // After a long loss of the connection, the stream may go on with another tab's turn.
    let own = starting;
    const report = (error: unknown) => {
      if (!signal.aborted) this.failure.value = error;
    };
    const begin = ({ sessionId, turnId }: TurnEvent & { type: "session" }) => {
      this.#remember(sessionId);
      this.phase.value = "running";
      isEditor ??= becomeEditor(sessionId, AbortSignal.any([signal, ended.signal]));
      if (this.turns.peek().at(-1)?.turnId !== turnId) {
        hasMissedTurns = !own;
        this.turns.value = [...this.turns.peek(), { message: null, files: [], ...own?.opening, turnId, items: [] }];
      }
      if (own) noteUnderWay(this.key, undefined);
      own?.onDelivered?.();
      own = undefined;
      if (this.#stopsOnArrival) this.stop().catch(report);
    };
    const take = (event: TurnEvent) => {
      if (event.type === "session") begin(event);
      const turns = this.turns.peek();
      const last = turns.at(-1);
      if (last) this.turns.value = turns.with(-1, withEvent(last, event));
      if (event.type === "tool" && event.status !== "start") settled.add(event.callId);
      if (event.type === "toolRequest") {
        settled.delete(event.callId);
        const editor = () => this.props().editor;
        const id = this.sessionId.peek() ?? "";
        isEditor
          ?.then(() => (settled.has(event.callId) ? undefined : answerToolRequest(editor, id, event)))
          .catch(report);
      }
    };
    const onEvents = (events: TurnEvent[]) => {
      if (signal.aborted) return;
      batch(() => events.forEach(take));
      const paths = events.flatMap((event) => (event.type === "tool" && event.paths) || []);
      if (!paths.length) return;
      announce();
      this.props().onChanged?.(paths);
    };
    const onConnection = (isUp: boolean) => {
      this.isConnected.value = isUp;
    };
    try {
      await follow({ body: starting?.body, sessionId: this.sessionId.peek(), signal, onEvents, onConnection });
    } finally {
      ended.abort();
      this.isConnected.value = true;
      if (!signal.aborted) this.phase.value = "idle";
    }
    if (hasMissedTurns && !signal.aborted) void this.load();
  }
}

interface Starting {
  body: TurnRequest;
  opening: Pick<Turn, "message" | "files" | "parts" | "answer">;
  onDelivered: (() => void) | undefined;
}
