// A document as the person is editing it. Their typing and anyone else's write both survive.

import { announce, core, newId } from "../lib/api.js";
import { showWarning } from "../lib/ui.js";
import { merged, same } from "./merge.js";

const AUTOSAVE_MS = 600;
const MAX_ATTEMPTS = 5;

/** Drafts with unsaved keys. */
const unsaved = new Set();

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

/** Saves what saves itself. False if anything is left unsaved. */
export async function saveAll() {
  await Promise.allSettled([...unsaved].filter((draft) => draft.autosaves).map((draft) => draft.save()));
  return !unsaved.size;
}

export const discardAll = () => unsaved.clear();

async function readWithRev(path) {
  try {
    return await core("/admin/read", { path });
  } catch (error) {
    if (error.code === "not_found") return { values: null, rev: 0 };
    throw error;
  }
}

export class Draft {
  /** @type {Record<string, any>} */
  stored = {};
  /** @type {Record<string, any>} */
  edits = {};
  starting = {};
  exists = false;
  /** Told of each key that someone else has changed, and of how saving goes. */
  onRemote = (key) => {};
  onStatus = (text, isProblem = false) => {};
  #queue = Promise.resolve();
  #timer = 0;
  #rev = 0;
  #changeId = newId("chg");

  /** `startFrom` gives what a document that does not exist yet begins with. */
  constructor(path, { autosaves = true, startFrom = async () => ({}) } = {}) {
    this.path = path;
    this.autosaves = autosaves;
    this.startFrom = startFrom;
  }

  /** @returns {Record<string, any>} */
  get values() {
    return { ...(this.exists ? this.stored : this.starting), ...this.edits };
  }

  set(key, value) {
    this.edits[key] = value;
    unsaved.add(this);
    this.onStatus("Unsaved");
    clearTimeout(this.#timer);
    if (this.autosaves) this.#timer = setTimeout(() => this.save().catch(() => {}), AUTOSAVE_MS);
  }

  /** Reads and saves take turns, so an old read never lands on a newer save. */
  #inTurn(work) {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  load() {
    return this.#inTurn(() => this.#load());
  }

  async #load() {
    const { values: found, rev } = await readWithRev(this.path),
      starting = found ? {} : await this.startFrom(),
      before = this.values;
    const [base, present] = [this.exists ? this.stored : this.starting, found ?? starting];
    for (const [key, edit] of Object.entries(this.edits)) {
      if (this.autosaves) this.edits[key] = merged(base[key], edit, present[key]) ?? null;
      // Without autosave, a write to an unsaved key is the editor's own agent building on it.
      else if (!same(found?.[key], this.stored[key])) delete this.edits[key];
    }
    this.#rev = rev;
    [this.stored, this.starting, this.exists] = [found ?? {}, starting, Boolean(found)];
    // Edits after someone else's write, a publish or an undo are a change of their own.
    this.#changeId = newId("chg");
    if (!Object.keys(this.edits).length && unsaved.delete(this)) this.onStatus("Saved");
    for (const key of Object.keys({ ...before, ...this.values }))
      if (!same(before[key], this.values[key])) this.onRemote(key);
  }

  async #send(values) {
    const body = { path: this.path, values, whole: Object.keys(values), changeId: this.#changeId, via: "console" };
    const answer = await core("/admin/create", this.autosaves ? { ...body, rev: this.#rev } : body);
    this.#rev = answer.rev;
    // Hiding can take the front page away. Other warnings would come again with each pause in typing.
    if (values.status === "draft") showWarning(answer);
    [this.stored, this.exists] = [{ ...this.stored, ...values }, true];
  }

  /** Saves the edits onto the document as it now is, and returns them as they were sent. */
  async #sendEdits() {
    for (let attempt = 1; ; attempt++) {
      const sent = structuredClone(this.edits);
      try {
        // The store takes a first save for a copy, and passes over what looks outdated. A typed value is meant.
        if (!this.exists) await this.#send({ ...this.starting, ...sent });
        await this.#send(sent);
        return sent;
      } catch (error) {
        if (error.code !== "conflict" || !this.autosaves || attempt === MAX_ATTEMPTS) throw error;
        const refusedRev = this.#rev;
        await this.#load();
        if (this.#rev === refusedRev) throw error;
      }
    }
  }

  save() {
    clearTimeout(this.#timer);
    return this.#inTurn(async () => {
      if (!Object.keys(this.edits).length) return;
      const isNew = !this.exists;
      let sent;
      this.onStatus("Saving…");
      try {
        // What the form began with may have changed since it was opened.
        if (isNew && this.autosaves) await this.#load();
        sent = await this.#sendEdits();
      } catch (error) {
        this.onStatus(error.message, true);
        throw error;
      }
      for (const key of Object.keys(sent)) if (same(sent[key], this.edits[key])) delete this.edits[key];
      if (!Object.keys(this.edits).length && unsaved.delete(this)) this.onStatus("Saved");
      if (isNew && this.autosaves) await this.#load();
      announce(this.element);
    });
  }

  /** The form that shows it, which need not hear of its own saves. */
  element = null;
}
