// Loads what every screen needs to know of a store, and keeps it current.

import { batch } from "@preact/signals";
import { startDrafts } from "../drafts/draft";
import { onChange, touches } from "../live/changes";
import { startPolling } from "../live/poll";
import { core, read } from "./api";
import { type AnswerOf, HERE, type Shape, sendJson } from "./http";
import { addresses, locales, store, timeZone } from "./store";

export async function openStore(chosen: Shape<"SignedInStore">) {
  store.value = chosen;
  const [{ urls }, files] = await Promise.all([
    sendJson<AnswerOf<"/config", "get">>("get", `${HERE}/config`, { token: chosen.token }),
    core("/project/canvas/files", {}),
    startPolling().then(loadSettings),
  ]);
  for (const name of ["agent", "uploads", "mcp"] as const) {
    const url = urls[name];
    addresses[name] = url && url !== urls.admin ? url : HERE;
  }
  startDrafts();
  addresses.files = HERE + files.path;
  // After a failure the settings stay as they were, until the next change.
  onChange((change) => touches(change, "store/", "setup/web") && loadSettings().catch(() => {}));
}

async function loadSettings() {
  const [root, web] = await Promise.all([
    read<{ name?: string; locales: [string, ...string[]] }>(`store/${store.value.storeId}`),
    read<{ timeZone?: string }>("setup/web"),
  ]);
  batch(() => {
    if (root?.name && root.name !== store.value.name) store.value = { ...store.value, name: root.name };
    if (root && root.locales.join() !== locales.value.join()) locales.value = root.locales;
    timeZone.value = knownZone(web?.timeZone);
  });
}

function knownZone(name: string | undefined) {
  try {
    return name ? Intl.DateTimeFormat("en", { timeZone: name }) && name : undefined;
  } catch {
    return undefined;
  }
}
