// A document as the person is editing it. It merges key by key, so their typing survives anyone else's write.

import { announce, core, newId, read } from "../lib/api.js";

const AUTOSAVE_MS = 600;
const same = (a, b) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);

/** Drafts with unsaved keys. */
const unsaved = new Set();

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

/** Saves what saves itself. False if anything is left unsaved. */
export async function saveAll() {
  await Promise.allSettled([...unsaved].filter((draft) => draft.autosaves).map((draft) => draft.save()));
  return !unsaved.size;
}

export const discardAll = () => unsaved.clear();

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
    const found = await read(this.path),
      starting = found ? {} : await this.startFrom(),
      before = this.values;
    // Without autosave, a write to an unsaved key is the editor's own agent building on it.
    if (!this.autosaves)
      for (const key of Object.keys(this.edits)) if (!same(found?.[key], this.stored[key])) delete this.edits[key];
    [this.stored, this.starting, this.exists] = [found ?? {}, starting, Boolean(found)];
    // Edits after someone else's write, a publish or an undo are a change of their own.
    this.#changeId = newId("chg");
    if (!Object.keys(this.edits).length && unsaved.delete(this)) this.onStatus("Saved");
    for (const key of Object.keys({ ...before, ...this.values }))
      if (!same(before[key], this.values[key])) this.onRemote(key);
  }

  #send(values) {
    const whole = Object.keys(values);
    return core("/admin/create", { path: this.path, values, whole, changeId: this.#changeId, via: "console" });
  }

  /** The store takes a first save for a copy, and passes over what looks outdated. A typed value is meant. */
  async #create(values, typed) {
    await this.#send(values);
    const plain = Object.entries(typed).filter(([, value]) => value === null || typeof value !== "object");
    if (plain.length) await this.#send(Object.fromEntries(plain));
  }

  save() {
    clearTimeout(this.#timer);
    return this.#inTurn(async () => {
      if (!Object.keys(this.edits).length) return;
      const isNew = !this.exists;
      let sent, values;
      this.onStatus("Saving…");
      try {
        // What the form began with may have changed since it was opened.
        if (isNew && this.autosaves) await this.#load();
        sent = structuredClone(this.edits);
        values = { ...(!this.exists && this.starting), ...sent };
        await (this.exists ? this.#send(values) : this.#create(values, sent));
      } catch (error) {
        this.onStatus(error.message, true);
        throw error;
      }
      [this.stored, this.exists] = [{ ...this.stored, ...values }, true];
      for (const key of Object.keys(sent)) if (same(sent[key], this.edits[key])) delete this.edits[key];
      if (!Object.keys(this.edits).length && unsaved.delete(this)) this.onStatus("Saved");
      if (isNew && this.autosaves) await this.#load();
      announce(this.element);
    });
  }

  /** The form that shows it, which need not hear of its own saves. */
  element = null;
}
