// What uses a file, an element or an entry.

import { core } from "./api.js";
import { button, counted, dialog, formDialog, h, link, muted, routeTo, stack } from "./ui.js";
import { paged, view } from "./view.js";

const AT_ONCE = 8;

function user({ path, title }) {
  const target = routeTo(path),
    isRedirect = path.startsWith("redirects/"),
    label = isRedirect ? `The redirect from ${title}` : (title ?? path);
  const name = target ? link(label, target) : label;
  if (target) name.onclick = () => document.querySelectorAll("dialog").forEach((each) => each.close());
  return h("li", {}, name, title && !isRedirect && h("small", { className: "muted" }, ` ${path}`));
}

export function usedBy(path) {
  let total = 0;
  const load = async (cursor) => {
    const answer = await core("/admin/used-by", { path, cursor, limit: cursor ? 100 : AT_ONCE });
    total = answer.total;
    return { rows: answer.usedBy, cursor: answer.cursor };
  };
  const draw = (users) =>
    total
      ? stack(h("b", {}, `Used by ${counted(total, "document")}`), h("ul", {}, users.map(user)))
      : muted("No other document names it.");
  return view(() => paged(load, draw), { live: false });
}

export const usedByButton = (path) => button("Used by", () => dialog(`What uses ${path}`, usedBy(path)));

/** Asks before a deletion, and shows what would be left without the document. */
export const confirmDeletion = (title, detail, path, remove) =>
  formDialog(title, "Delete", remove, usedBy(path), muted(detail));
