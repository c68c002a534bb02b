import { useState } from "preact/hooks";
import { uploads } from "../client/api";
import type { BodyOf } from "../client/http";
import { store } from "../client/store";
import { announce } from "../live/changes";
import { checksum, sendResumably } from "./resumable";

/** Sends a file straight to storage, resuming if the connection drops. */
export async function upload(
  file: File,
  options: Partial<BodyOf<"/admin/upload/start">> = {},
  onProgress: (share: number) => void = () => {},
) {
  const described = { storeId: store.value.storeId, name: file.name, size: file.size, ...options };
  const { uploadId, uploadUrl } = await uploads("/admin/upload/start", described);
  const crc32c = await checksum(file);
  await sendResumably(uploadUrl, file, onProgress);
  const finished = await uploads("/admin/upload/finish", {
    storeId: described.storeId,
    uploadId,
    crc32c,
    via: "console",
  });
  announce();
  return finished;
}

export function chooseFiles({ accept = "", multiple = false } = {}) {
  return new Promise<File[]>((resolve) => {
    const picker = Object.assign(document.createElement("input"), { type: "file", accept, multiple });
    picker.oncancel = () => resolve([]);
    picker.onchange = () => resolve([...(picker.files ?? [])]);
    picker.click();
  });
}

/** Spread `handlers` on the element that takes dropped files. */
export function useDrop(take: (files: File[]) => unknown) {
  const [isOver, setOver] = useState(false);
  const handle = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") take([...event.dataTransfer.files]);
  };
  return { isOver, handlers: { onDragOver: handle, onDragLeave: handle, onDrop: handle } };
}
