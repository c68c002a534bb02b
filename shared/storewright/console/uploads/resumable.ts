// Cloud Storage's resumable protocol, from a browser.

import { Problem } from "../client/problems";

const CHUNK_BYTES = 4 * 2 ** 20;
const RETRY_SECONDS = [0.2, 1, 2, 4, 8, 16, 30, 30, 30];
const CRC32C = Uint32Array.from({ length: 256 }, (_, byte) => {
  let entry = byte;
  for (let bit = 0; bit < 8; bit++) entry = entry & 1 ? 0x82f63b78 ^ (entry >>> 1) : entry >>> 1;
  return entry;
});

/** How many bytes the server holds after this request; null if it failed in a way that may pass. */
async function put(url: string, file: Blob, start: number | null) {
  const chunk = start === null ? null : file.slice(start, start + CHUNK_BYTES);
  const span = chunk && start !== null ? `${start}-${start + chunk.size - 1}` : "*";
  const headers = { "Content-Range": `bytes ${span}/${file.size}` };
  const response = await fetch(url, { method: "PUT", headers, body: chunk }).catch(() => null);
  if (response?.status === 507) throw new Problem("The server's disk is full. Try again once space is freed.");
  if (!response || response.status >= 500 || [408, 429].includes(response.status)) return null;
  if (response.ok) return file.size;
  if (response.status !== 308) throw new Problem(`Storage refused it (${response.status}). Try again.`);
  return Number(response.headers.get("Range")?.split("-")[1] ?? -1) + 1;
}

export async function sendResumably(url: string, file: Blob, onProgress: (share: number) => void) {
  let held: number | null = null;
  let furthest = 0;
  let failures = 0;
  while (held !== file.size) {
    const wasAsking: boolean = held === null;
    held = await put(url, file, held);
    if (held !== null && held > furthest) {
      furthest = held;
      failures = 0;
      onProgress(held / file.size);
    } else if (held === null || !wasAsking) {
      const seconds = RETRY_SECONDS[failures++];
      if (seconds === undefined) throw new Problem("The connection was lost. Try again.");
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      held = null;
    }
  }
}

export async function checksum(file: Blob) {
  let crc = -1;
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    const bytes = new Uint8Array(await file.slice(start, start + CHUNK_BYTES).arrayBuffer());
    for (let at = 0; at < bytes.length; at++) crc = (CRC32C[(crc ^ (bytes[at] ?? 0)) & 255] ?? 0) ^ (crc >>> 8);
  }
  return (~crc >>> 0).toString(16).padStart(8, "0");
}
