import { fileUrl, pagesOf } from "../lib/api.js";
import { button, dialog, h, muted, row } from "../lib/ui.js";
import { chooseFiles, upload } from "../lib/upload.js";
import { paged, view } from "../lib/view.js";

export const isImage = (file) => file.contentType.startsWith("image/");

export function thumbnail(file) {
  if (isImage(file) && !file.private) return h("img", { src: fileUrl(file.url), alt: "", loading: "lazy" });
  return h("span", { className: "kind" }, file.path.split(".").at(-1).slice(0, 5));
}

export const loadFiles = pagesOf("/project/files/list", { limit: 60 }, "files");

/** Calls `chosen` with a field's value. `image` is null for any file, or else the field that the image is for. */
export function pickFile(image, chosen) {
  const take = (value) => {
    element.close();
    chosen(value);
  };
  const add = async () => {
    const [file] = await chooseFiles({ accept: image ? "image/*,.heic" : "" });
    const done = file && (await upload(file, image?.schemaId ? image : {}));
    if (done) take((image && done.image) || { src: done.url });
  };
  const tile = (file) =>
    button(
      [thumbnail(file), h("span", {}, file.path.slice("files/".length))],
      () => take((image && file.image) || { src: file.url }),
      "tile",
    );
  const draw = (files) => {
    const fitting = files.filter((file) => !file.private && (!image || isImage(file)));
    return fitting.length ? h("div", { className: "tiles" }, fitting.map(tile)) : muted("There is none here yet.");
  };
  const element = dialog(
    image ? "Choose an image" : "Choose a file",
    row(button("Upload a new one", add, "primary")),
    view(() => paged(loadFiles, draw), { live: false }),
  );
  element.className = "wide";
}
