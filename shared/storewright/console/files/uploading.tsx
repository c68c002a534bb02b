// Uploads files one after another, and shows how far each has come.

import { useRef, useState } from "preact/hooks";
import { plainly, problemOf } from "../client/problems";
import { upload } from "../uploads/upload";
import type { StoredFile } from "./tiles";
import "./files.css";

interface Sending {
  file: File;
  share: number;
  outcome?: string;
  hasFailed?: boolean;
}

export function useUploads(options: Parameters<typeof upload>[1] = {}) {
  const [all, setAll] = useState<Sending[]>([]);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const note = (file: File, news: Partial<Sending>) =>
    setAll((now) => now.map((each) => (each.file === file ? { ...each, ...news } : each)));
  const send = async (file: File): Promise<StoredFile[]> => {
    try {
      const saved = await upload(file, options, (share) => note(file, { share }));
      note(file, { outcome: saved.warning ? plainly(saved.warning) : "Added" });
      return [saved];
    } catch (error) {
      note(file, { outcome: problemOf(error), hasFailed: true });
      return [];
    }
  };
  /** Gives those that arrived. */
  const add = async (files: File[]) => {
    setAll((now) => [...now.filter((each) => !each.outcome), ...files.map((file) => ({ file, share: 0 }))]);
    const sent = files.map((file) => {
      const turn = queue.current.then(() => send(file));
      queue.current = turn;
      return turn;
    });
    return (await Promise.all(sent)).flat();
  };
  const progress = all.length > 0 && (
    <ul class="files-progress">
      {all.map(({ file, share, outcome, hasFailed }) => (
        <li key={file} class="row spread">
          <b class="clipped">{file.name}</b>
          <span role="status" class={hasFailed ? "problem" : "muted"}>
            {outcome ?? <progress aria-label={`Uploading ${file.name}`} value={share} />}
          </span>
        </li>
      ))}
    </ul>
  );
  return { add, progress };
}
