// One document as a person is editing it: what the store has, with their unsaved edits over it.

import { signal } from "@preact/signals";
import { core, newId } from "../client/api";
import { isRefusal, type Shape, type Values } from "../client/http";
import { pollNow } from "../live/poll";
import { keepingCaret } from "./caret";
import { Edits } from "./edits";
import { type Kept, keep, type SaveRequest } from "./kept";
import { NOT_LOADED, type Shown, stateOf } from "./shown";
import { type At, same, withValue } from "./values";

const PAUSE_MS = 600;
const LONGEST_WAIT_MS = 3000;
const TIMEOUT_MS = 30_000;
const RETRY_MS = [1000, 2000, 4000, 8000];
const SLOWEST_RETRY_MS = 15_000;
// Browsers refuse a larger request that is to outlive its page.
const KEEPALIVE_CHARACTERS = 15_000;

export class OpenDraft {
  readonly edits = new Edits();
  readonly shown = signal(NOT_LOADED);
  isManual = false;
  /** The browser has a copy of the unsaved edits. */
  isKept = true;
  startFrom: (() => Promise<Values>) | undefined;
  #stored: Values = {};
  #start: Values = {};
  #changeId = newId("chg");
  #choices: Record<string, "mine" | "theirs"> = {};
  #unanswered: SaveRequest | undefined;
  #wantsSave = false;
  #wantsLoad = false;
  #running: Promise<void> | undefined;
  #timer = 0;
  #saveBy = 0;
  #failures = 0;

  constructor(readonly path: string) {}

  get #now() {
    return this.shown.peek();
  }

  set = ([first, ...rest]: At, value: unknown) => {
    const key = String(first);
    const found = this.#now.values[key];
    const after = withValue(found, rest, value);
    if (same(found, after)) return;
    this.edits.set(key, found, after);
    this.#show();
    if (this.isManual) return;
    // The next retry takes it along.
    if (this.#failures) {
      this.#wantsSave = true;
      return;
    }
    this.#saveBy ||= Date.now() + LONGEST_WAIT_MS;
    this.#later(Math.min(PAUSE_MS, this.#saveBy - Date.now()), this.flush);
  };

  /** Keeps a field as it is shown until the result is called, for an editor that cannot take a new value meanwhile. */
  hold = ([first]: At) => {
    const key = String(first);
    this.edits.hold(key, this.#now.values[key]);
    return () => {
      this.edits.release(key);
      this.#show();
    };
  };

  /** Saves now. False if anything is left unsaved. */
  flush = async () => {
    this.#wantsSave = true;
    await this.#run();
    return this.#now.state === "saved";
  };

  /** Reads it again. What could not be saved is tried again too, since the obstacle may have gone. */
  reload = () => {
    this.#wantsLoad = true;
    this.#wantsSave ||= !this.isManual && !["saved", "saving"].includes(this.#now.state);
    return this.#run();
  };

  choose = (conflictId: string, side: "mine" | "theirs") => {
    this.#choices[conflictId] = side;
    return this.flush();
  };

  /** Gives up the unsaved edits of these top-level keys, or of all. After a deletion, the draft begins anew. */
  discard = (keys = this.#now.unsaved) => {
    for (const key of keys) this.edits.drop(key);
    if (!this.edits.pending.size) this.#unanswered = undefined;
    const isLeft = ({ key }: { key: string }) => !keys.includes(key.split(".")[0] ?? "") && this.edits.pending.size;
    const { conflicts, problems, isDeleted } = this.#now;
    const gone = isDeleted && !this.edits.pending.size && { isDeleted: false, isMissing: true, rev: 0 };
    this.#show({ conflicts: conflicts.filter(isLeft), problems: problems.filter(isLeft), ...gone });
    return this.reload();
  };

  /** Goes on with what an earlier page left. There must be no edits here. */
  takeOver(kept: Kept) {
    this.edits.pending = new Map(kept.edits);
    this.#start = kept.start;
    this.#changeId = kept.changeId;
    this.#unanswered = kept.unanswered;
    this.isManual = kept.isManual;
    this.#show({ rev: this.#now.rev || kept.rev });
    this.#wantsSave = !kept.isManual;
    void this.reload();
  }

  #later(wait: number, work: () => unknown) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(work, wait);
  }

  /** Loads and saves take turns, so an older answer never lands on a newer one. */
  #run() {
    this.#running ??= Promise.resolve().then(async () => {
      try {
        while (this.#unanswered || this.#wantsLoad || this.#wantsSave) {
          if (this.#unanswered) await this.#send(this.#unanswered);
          else if (this.#wantsLoad) await this.#load();
          else this.#prepare();
        }
        this.#failures = 0;
        this.#show({ error: undefined });
      } catch (error) {
        this.#fail(error);
      } finally {
        this.#running = undefined;
      }
    });
    return this.#running;
  }

  #fail(error: unknown) {
    this.#wantsSave ||= !this.isManual && this.edits.pending.size > 0;
    this.#show({ error });
    const mayPass = isRefusal(error) && (error.mayPass || error.code === "conflict");
    this.#failures = mayPass ? this.#failures + 1 : 0;
    if (mayPass) this.#later(RETRY_MS[this.#failures - 1] ?? SLOWEST_RETRY_MS, () => this.#run());
  }

  async #load() {
    this.#wantsLoad = false;
    try {
      const found = await core("/admin/read", { path: this.path }, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
        (error: unknown) => (isRefusal(error, "not_found") ? undefined : Promise.reject(error)),
      );
      if (found) return this.#take(found);
      const isDeleted = this.#now.isDeleted || this.#now.rev > 0;
      if (!isDeleted) {
        this.#start = (await this.startFrom?.()) ?? this.#start;
        this.#stored = this.#start;
      }
      this.#show({ isLoading: false, isMissing: true, isDeleted });
    } catch (error) {
      this.#wantsLoad = true;
      throw error;
    }
  }

  #take({ values, rev, entryStatus }: Shape<"ShownDocument">, more?: Partial<Shown>) {
    this.#stored = values;
    keepingCaret(() => this.#show({ rev, entryStatus, isLoading: false, isMissing: false, isDeleted: false, ...more }));
  }

  #prepare() {
    clearTimeout(this.#timer);
    this.#wantsSave = false;
    this.#saveBy = 0;
    const edits = this.edits.toSend();
    if (!edits.length) return this.#show({ conflicts: [], problems: [] });
    const { rev } = this.#now;
    this.#unanswered = {
      path: this.path,
      rev,
      edits,
      start: rev ? undefined : this.#start,
      choices: { ...this.#choices },
      changeId: this.#changeId,
      idempotencyKey: newId("save"),
      via: "console",
    };
    this.#show();
  }

  async #send(request: SaveRequest) {
    const keepalive = document.hidden && JSON.stringify(request).length < KEEPALIVE_CHARACTERS;
    try {
      const answer = await core("/admin/save", request, { keepalive, signal: AbortSignal.timeout(TIMEOUT_MS) });
      this.#unanswered = undefined;
      this.#changeId = answer.changeId;
      for (const edit of request.edits) if (!answer.unsaved.includes(edit.key)) this.edits.noteSaved(edit);
      if (!this.edits.pending.size) this.#choices = {};
      const outcome = { conflicts: answer.conflicts, problems: answer.problems, warning: answer.warning };
      if (answer.document) this.#take(answer.document, { ...outcome, error: undefined });
      else this.#show({ ...outcome, error: undefined, isMissing: true, isDeleted: request.rev > 0 });
      this.#wantsSave ||= !this.isManual && !this.#saveBy && this.#hasNewEdits(request);
      pollNow();
    } catch (error) {
      // These say nothing of whether an earlier try was applied.
      if (!isRefusal(error) || error.mayPass || error.code === "unauthorized") throw error;
      this.#unanswered = undefined;
      if (!error.details.deleted) throw error;
      this.#show({ isMissing: true, isDeleted: true });
    }
  }

  #hasNewEdits({ edits }: SaveRequest) {
    const sent = new Map(edits.map(({ key, after }) => [key, after]));
    return [...this.edits.pending].some(([key, { after }]) => !sent.has(key) || !same(sent.get(key), after));
  }

  #show(changes?: Partial<Shown>) {
    const next = { ...this.#now, ...changes, unsaved: [...this.edits.pending.keys()] };
    const values = this.edits.over(this.#stored);
    // A value that is as it was stays the same object, so that nothing which shows it starts anew.
    for (const [key, value] of Object.entries(next.values))
      if (key in values && same(values[key], value)) values[key] = value;
    const kept = {
      path: this.path,
      rev: next.rev,
      start: this.#start,
      changeId: this.#changeId,
      isManual: this.isManual,
      edits: [...this.edits.pending],
      unanswered: this.#unanswered,
    };
    this.isKept = keep(this.path, next.unsaved.length ? kept : undefined);
    this.shown.value = { ...next, values, state: stateOf(next, this.isManual && !this.#unanswered) };
  }
}
