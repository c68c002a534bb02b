// Loads what a view shows, and again whenever it may have changed. What is shown stays until the new answer is there.

import { useEffect, useMemo, useState } from "preact/hooks";
import { isRefusal } from "../client/http";
import { type Change, isAbout, onChange, type Topic } from "./changes";

/** The topics after which to load again, or a test of a change. */
export type Follows = readonly Topic[] | ((change: Change) => boolean);

export interface Query<Data> {
  /** Undefined until the first answer for this key. */
  data: Data | undefined;
  /** Why the latest load failed, if it did. */
  error: unknown;
  reload: () => Promise<void>;
}

const RETRY_MS = 5000;

/** `key` is any JSON that says what is loaded: when it changes, so does the query. */
export function useQuery<Data>(key: unknown, load: () => Promise<Data>, follows: Follows = ["documents"]): Query<Data> {
  const [, redraw] = useState({});
  const name = JSON.stringify(key);
  const loader = useMemo(() => new Loader<Data>(() => redraw({})), [name]);
  loader.load = load;
  loader.follows = follows;
  useEffect(() => loader.start(), [loader]);
  return { data: loader.data, error: loader.error, reload: loader.reload };
}

class Loader<Data> {
  data: Data | undefined;
  error: unknown;
  load!: () => Promise<Data>;
  follows: Follows = [];
  #running: Promise<void> | null = null;
  #isWanted = false;
  #isStopped = false;
  #retry = 0;

  constructor(readonly redraw: () => void) {}

  start() {
    void this.reload();
    const stopListening = onChange(
      (change) => this.#isMovedBy(change) && this.reload(),
      (topic) => this.#isMovedBy({ topics: [topic], paths: [] }),
    );
    return () => {
      this.#isStopped = true;
      clearTimeout(this.#retry);
      stopListening();
    };
  }

  #isMovedBy(change: Change) {
    const { follows } = this;
    return typeof follows === "function" ? follows(change) : follows.length > 0 && isAbout(change, ...follows);
  }

  /** However many changes come during one load, one more follows it. */
  reload = () => {
    this.#isWanted = true;
    this.#running ??= this.#run();
    return this.#running;
  };

  async #run() {
    do {
      this.#isWanted = false;
      clearTimeout(this.#retry);
      try {
        this.data = await this.load();
        this.error = undefined;
      } catch (error) {
        this.error = error;
        if (isRefusal(error) && error.mayPass && !this.#isStopped) this.#retry = setTimeout(this.#tryAgain, RETRY_MS);
      }
      if (!this.#isStopped) this.redraw();
    } while (this.#isWanted && !this.#isStopped);
    this.#running = null;
  }

  #tryAgain = () => {
    if (document.hidden) this.#retry = setTimeout(this.#tryAgain, RETRY_MS);
    else void this.reload();
  };
}
