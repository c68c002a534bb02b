// Pictures that are pasted or dropped. Each takes its place at once, and gets its address when it has been uploaded.

import type { Editor } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import { newId } from "../../client/api";
import { toast, toastProblem } from "../../ui/toasts";
import { upload } from "../../uploads/upload";
import { keptOf } from "./schema";

export function picturesIn(doc: Node) {
  const found: { node: Node; at: number }[] = [];
  doc.descendants((node, at) => void (node.type.name === "picture" && found.push({ node, at })));
  return found;
}

/** The file in a `data:` address, as Google Docs pastes its pictures. */
export function fileIn(address: string) {
  const [, type, ending] = /^data:(image\/(png|jpeg|gif|webp|avif));base64,/.exec(address) ?? [];
  if (!type) return undefined;
  const bytes = Uint8Array.from(atob(address.slice(address.indexOf(",") + 1)), (each) => each.charCodeAt(0));
  return new File([bytes], `image.${ending}`, { type });
}

function settle(editor: Editor, id: string, src: string | undefined) {
  if (editor.isDestroyed) return src && toast("The picture is in Files. You left before it could be put in the text.");
  const transaction = editor.state.tr.setMeta("addToHistory", false);
  for (const { node, at } of picturesIn(editor.state.doc).reverse()) {
    if (node.attrs.upload !== id) continue;
    if (!src) transaction.delete(at, at + node.nodeSize);
    else transaction.setNodeAttribute(at, "kept", { ...keptOf(node), src }).setNodeAttribute(at, "upload", "");
  }
  editor.view.dispatch(transaction);
}

/** Gives the `upload` of the picture that waits for this file. `hold` keeps a merge from removing it meanwhile. */
export function startUpload(editor: Editor, file: File, hold: () => () => void) {
  const id = newId("picture");
  const release = hold();
  // A clipboard calls every picture "image".
  const name = file.name.replace(/^image\./, `pasted-${id.slice(-8)}.`);
  upload(file, { name })
    .then((done) => done.url, toastProblem)
    .then((src) => settle(editor, id, src ?? undefined))
    .finally(release);
  return id;
}
