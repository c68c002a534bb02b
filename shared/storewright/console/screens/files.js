import { isImage, loadFiles, thumbnail } from "../forms/file-picker.js";
import { can, core, fileUrl, tool } from "../lib/api.js";
import { button, dialog, empty, field, fill, h, muted, outLink, page, row, showWarning, stack } from "../lib/ui.js";
import { chooseFiles, onDrop, upload } from "../lib/upload.js";
import { confirmDeletion, usedBy } from "../lib/used-by.js";
import { paged, view } from "../lib/view.js";

const sizeOf = (bytes) => (bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`);

async function details(file) {
  const remove = async () => {
    showWarning(await tool("deleteStoreDocument", { path: file.path }));
    element.close();
  };
  const href = file.private ? (await core("/project/files/read", { path: file.path })).downloadUrl : fileUrl(file.url);
  const element = dialog(
    file.path,
    !file.private && isImage(file) && h("img", { src: href, alt: "", className: "whole" }),
    muted(`${file.contentType} · ${sizeOf(file.size)}${file.private ? " · private" : ""}`),
    !file.private && field("Address on the site", h("input", { value: file.url, readOnly: true })),
    usedBy(file.path),
    row(
      href && outLink("Open", href, "button"),
      can("files.write") &&
        button("Delete", () =>
          confirmDeletion("Delete this file?", "You can undo this in History.", file.path, remove),
        ),
    ),
  );
}

export function files() {
  const progress = stack();
  let queue = Promise.resolve();
  const add = (chosen) => {
    for (const file of chosen) {
      const bar = h("progress", { ariaLabel: file.name }),
        state = h("span", { role: "status" }, bar);
      progress.append(row(h("b", {}, file.name), state));
      queue = queue
        .then(() => upload(file, {}, (share) => (bar.value = share)))
        .then(
          (done) => fill(state, done.warning ?? "Added"),
          (error) => (fill(state, error.message).className = "problem"),
        );
    }
  };
  const zone = h(
    "div",
    { className: "zone" },
    muted("Drop files here, up to 1 GiB each. An upload resumes if the connection drops."),
    button("Choose files", async () => add(await chooseFiles({ multiple: true }))),
  );
  const tile = (file) =>
    button(
      [thumbnail(file), h("span", {}, file.path.slice("files/".length)), h("small", {}, sizeOf(file.size))],
      () => details(file),
      "tile",
    );
  const draw = (found) =>
    found.length
      ? h("div", { className: "tiles" }, found.map(tile))
      : empty("No files yet", "Pictures, documents and fonts that you add appear here.");
  const element = page(
    can("files.write") && zone,
    progress,
    view(() => paged(loadFiles, draw)),
  );
  if (can("files.write")) onDrop(element, add);
  return element;
}
