// The message being written. This browser keeps all of it, files too, until the server has it.

import { signal } from "@preact/signals";
import { newId } from "../client/api";
import type { Values } from "../client/http";
import { Problem } from "../client/problems";
import { storageKey } from "../client/store";

const MAX_REGIONS = 20;
const MAX_FILES = 30;
// A request holds 24 MiB, and base64 adds a third.
const MAX_BYTES = 18_000_000;

export interface KeptFile {
  id: string;
  name: string;
  type: string;
  size: number;
}

export interface Written {
  text: string;
  regions: Values[];
  files: KeptFile[];
}

const NOTHING: Written = { text: "", regions: [], files: [] };
const all = new Map<string, Unsent>();

export const chatKey = (mode: string, item = "") => storageKey(`chat.${mode}.${item}`);

/** The same one for all that ask, in this tab. Other tabs show it too. */
export function unsentOf(key: string) {
  const unsent = all.get(key) ?? new Unsent(`${key}.unsent`);
  all.set(key, unsent);
  return unsent;
}

export class Unsent {
  readonly written = signal(NOTHING);
  /** For a browser that will not keep them. */
  readonly #files = new Map<string, Blob>();

  constructor(readonly key: string) {
    const read = () => {
      this.written.value = { ...NOTHING, ...JSON.parse(localStorage.getItem(key) ?? "{}") };
    };
    read();
    addEventListener("storage", (event) => event.key === key && read());
  }

  change(changes: Partial<Written>) {
    const written = { ...this.written.peek(), ...changes };
    this.written.value = written;
    try {
      localStorage.removeItem(this.key);
      if (written.text || written.regions.length || written.files.length) {
        localStorage.setItem(this.key, JSON.stringify(written));
      }
    } catch {
      // With no room left, it lasts as long as the tab.
    }
  }

  addRegion(region: Values) {
    const others = this.written.peek().regions.filter((each) => JSON.stringify(each) !== JSON.stringify(region));
    this.change({ regions: [...others, region].slice(-MAX_REGIONS) });
  }

  async addFiles(files: File[]) {
    for (const file of files) {
      const earlier = this.written.peek().files;
      if (earlier.length === MAX_FILES) throw new Problem(`A message takes at most ${MAX_FILES} files.`);
      if (earlier.reduce((sum, { size }) => sum + size, file.size) > MAX_BYTES) {
        throw new Problem(`“${file.name}” does not fit: a message takes ${MAX_BYTES / 1e6} MB. Add it under Files.`);
      }
      const kept = { id: newId("file"), name: file.name, type: file.type, size: file.size };
      this.#files.set(kept.id, file);
      await this.#inCache((cache) => cache.put(kept.id, new Response(file)));
      this.change({ files: [...this.written.peek().files, kept] });
    }
  }

  async contentOf({ id, name }: KeptFile) {
    const content = this.#files.get(id) ?? (await this.#inCache(async (cache) => (await cache.match(id))?.blob()));
    if (!content) throw new Problem(`This browser no longer has “${name}”. Remove it, and attach it again.`);
    return content;
  }

  /** Takes out what was sent or is not wanted. Whatever was typed after it stays. */
  remove({ text = "", regions = [], files = [] }: Partial<Written>) {
    const now = this.written.peek();
    const gone = new Set([...regions, ...files].map((each) => JSON.stringify(each)));
    const stays = (each: object) => !gone.has(JSON.stringify(each));
    this.change({
      text: now.text.startsWith(text) ? now.text.slice(text.length) : now.text,
      regions: now.regions.filter(stays),
      files: now.files.filter(stays),
    });
    for (const { id } of files) {
      this.#files.delete(id);
      void this.#inCache((cache) => cache.delete(id));
    }
  }

  #inCache<Result>(use: (cache: Cache) => Promise<Result>) {
    return caches
      .open(storageKey("attachments"))
      .then(use)
      .catch(() => undefined);
  }
}

function dataUrlOf(content: Blob) {
  return new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Problem("An attached file cannot be read. Remove it, and attach it again."));
    reader.readAsDataURL(content);
  });
}

export const attachmentsOf = (unsent: Unsent, files: KeptFile[]) =>
  Promise.all(
    files.map(async (file) => ({
      name: file.name,
      mimeType: file.type,
      data: await dataUrlOf(await unsent.contentOf(file)),
    })),
  );
