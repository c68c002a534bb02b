// The script of the page that an upload link opens.

import { type AnswerOf, type BodyOf, sendJson } from "../client/http";
import { Problem, problemOf } from "../client/problems";
import { checksum, sendResumably } from "./resumable";

type Step = "describe" | "start" | "finish";
type PathTo<S extends Step> = `/admin/upload/drop/${S}`;

const KINDS = {
  file: { title: "Add files", limit: "Any kind of file, up to 1 GiB each", accept: "" },
  image: { title: "Add pictures", limit: "JPEG, PNG, WebP, HEIC and more", accept: "image/*,.heic" },
  bundle: { title: "Add a theme", limit: "A zip of an HTML theme, up to 100 MiB", accept: ".zip" },
};

const find = <Found extends HTMLElement>(selector: string, within: ParentNode = document) =>
  within.querySelector(selector) as Found;
const count = { waiting: 0, added: 0, failed: 0 };
let queue = Promise.resolve();

const ask = <S extends Step>(step: S, body?: BodyOf<PathTo<S>>) =>
  sendJson<AnswerOf<PathTo<S>>>("post", `${location.pathname}/${step}`, {
    body: body ?? {},
    token: encodeURIComponent(location.hash.slice(1)),
  });

async function upload(file: File, row: HTMLElement) {
  const show = (state: string, note = "") => {
    find(".state", row).textContent = state;
    find(".note", row).textContent = note;
  };
  try {
    show("Starting");
    const { uploadId, uploadUrl } = await ask("start", { name: file.name, size: file.size });
    const crc32c = await checksum(file).catch(() => {
      throw new Problem("It cannot be read. If it is a folder, drop the files inside it.");
    });
    await sendResumably(uploadUrl, file, (share) => {
      find<HTMLProgressElement>("progress", row).value = share;
      show(`${Math.floor(share * 100)}%`);
    });
    show("Checking");
    show("Added", (await ask("finish", { uploadId, crc32c })).warning);
    row.className = "done";
    count.added++;
  } catch (error) {
    show("Not added", problemOf(error));
    row.className = "failed";
    count.failed++;
  }
  if (--count.waiting === 0 && count.added) {
    const added = count.added === 1 ? "1 file is" : `${count.added} files are`;
    const others = count.failed ? `, and ${count.failed} could not be added` : "";
    find("#summary").textContent = `${added} in${others}. Go back to your assistant and say so.`;
  }
}

function add(files: File[]) {
  for (const file of files) {
    const row = find("li", find<HTMLTemplateElement>("template").content).cloneNode(true) as HTMLElement;
    find(".name", row).textContent = find("progress", row).ariaLabel = file.name;
    find("#files").append(row);
    find("#summary").textContent = "";
    count.waiting++;
    queue = queue.then(() => upload(file, row));
  }
}

function open({ store, kind, live }: AnswerOf<PathTo<"describe">>) {
  const zone = find("#zone");
  const input = find<HTMLInputElement>("input");
  document.title = find("h1").textContent = KINDS[kind].title;
  find("#store").textContent = store;
  find("#lead").textContent = live
    ? "What you add here goes straight to the live site."
    : "What you add here stays in the working copy until it is published.";
  find("#limit").textContent = KINDS[kind].limit;
  input.accept = KINDS[kind].accept;
  zone.hidden = false;
  input.addEventListener("change", () => {
    add([...(input.files ?? [])]);
    input.value = "";
  });
  // The whole window, since a near miss would otherwise open the file in this tab.
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") add([...(event.dataTransfer?.files ?? [])]);
    });
  }
  addEventListener("beforeunload", (event) => count.waiting && event.preventDefault());
}

addEventListener("hashchange", () => location.reload());
ask("describe").then(open, (error) => {
  find("h1").textContent = "This link cannot be used";
  find("#lead").textContent = problemOf(error);
});
