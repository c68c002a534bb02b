// A collection's entries, in its columns and its order.

import { moved } from "../forms/fields.js";
import { all, announce, app, can, core, fileUrl, newId, pagesOf, read } from "../lib/api.js";
import {
  badge,
  button,
  counted,
  empty,
  field,
  fill,
  formDialog,
  h,
  iconButton,
  input,
  link,
  menu,
  muted,
  route,
  routeTo,
  row,
  spread,
  stack,
  table,
  words,
} from "../lib/ui.js";
import { paged, view } from "../lib/view.js";

export const statusBadge = (status = "published") => badge(words(status), status === "published" ? "good" : "");

export const localeTabs = (current, hrefOf) =>
  app.locales.length > 1 &&
  h(
    "div",
    { className: "tabs" },
    menu(
      app.locales.map((locale) => [locale.toUpperCase(), hrefOf(locale)]),
      hrefOf(current),
    ),
  );

function cell(key, { values, entryStatus }) {
  const value = key.split(".").reduce((within, name) => within?.[name], values);
  if (key === "status") return statusBadge(entryStatus ?? value ?? undefined);
  const picture = fileUrl(value?.src ?? value);
  if (picture) return h("img", { className: "thumb", src: picture, alt: "", loading: "lazy" });
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return Array.isArray(value)
    ? String(value.length)
    : typeof value === "object"
      ? ""
      : String(value ?? "").slice(0, 120);
}

const tally = (shown, total, ...nouns) =>
  muted((shown < total ? `${shown.toLocaleString()} of ` : "") + counted(total, ...nouns));

async function create(collection, title) {
  const name =
    title
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-")
      .slice(0, 60) ?? "entry";
  const pathOf = (id) => `${app.locales[0]}/${collection}/${id}`;
  const path = pathOf((await read(pathOf(name))) ? `${name}-${newId("").slice(-4)}` : name);
  await core("/admin/create", { path, values: { title, status: "draft" }, rev: 0, via: "console" });
  announce();
  location.hash = routeTo(path);
}

/** Numbers the entries as they now stand, in one change. */
async function saveOrder(documents) {
  const changeId = newId("chg");
  for (const [index, { path, values }] of documents.entries()) {
    if (values.order !== index + 1)
      await core("/admin/update", { path, values: { order: index + 1 }, changeId, via: "console" });
  }
  announce();
}

export function listing({ key, label, columns: chosen, reorder }, locale) {
  const columns = chosen?.length ? chosen : ["title", "slug", "status"];
  const shown = columns.includes("title") ? columns : ["title", ...columns];
  const path = `${locale}/${key}`,
    fields = [...new Set([...shown.map((each) => each.split(".")[0]), "order"])];

  function draw(documents, total = documents.length) {
    if (!documents.length)
      return empty(
        "Nothing here yet",
        locale === app.locales[0]
          ? "Add an entry, or ask the assistant to."
          : "Open an entry in the default language to translate it.",
      );
    const line = (document, index) => {
      const { path, values } = document;
      const title = values.title || path.split("/")[2];
      const move = (name, by) =>
        iconButton(name, `Move ${title} ${name}`, () => saveOrder(moved(documents, index, by)));
      return [
        ...shown.map((each) => (each === "title" ? link(title, routeTo(path)) : cell(each, document))),
        ...(reorder ? [row(move("up", -1), move("down", 1))] : []),
      ];
    };
    return stack(
      tally(documents.length, total, "entry", "entries"),
      table([...shown.map((each) => words(each.split(".")[0])), ...(reorder ? [""] : [])], documents.map(line)),
    );
  }

  // Whole, if a move has to number them all.
  const load = reorder
    ? async () => ({ rows: await all("/admin/list", { path, fields, orderBy: "order", limit: 200 }) })
    : pagesOf("/admin/list", { path, fields, limit: 50 }, "documents");

  const drawFound = (results, total) =>
    results.length
      ? stack(
          tally(results.length, total, "match", "matches"),
          table(
            ["Title", "Found in"],
            results.map((each) => [link(each.title ?? each.path, routeTo(each.path)), each.excerpt]),
          ),
        )
      : muted("Nothing matches.");
  const search = (query) => paged(pagesOf("/admin/search", { path, query, limit: 50 }, "results"), drawFound);

  const body = h("div"),
    refresh = () =>
      fill(
        body,
        view(() => (query.value.trim() ? search(query.value) : paged(load, draw))),
      );
  const query = h("input", {
    type: "search",
    placeholder: "Search",
    ariaLabel: "Search",
    onsearch: refresh,
    onchange: refresh,
  });
  const add = button(
    "New entry",
    () =>
      formDialog(
        `New in ${label}`,
        "Create",
        ({ title }) => create(key, title),
        field("Title", input("title"), "It starts as a draft."),
      ),
    "primary",
  );
  refresh();
  return stack(
    spread(
      h("h2", {}, label),
      row(
        localeTabs(locale, (each) => route("content", key, each)),
        query,
        can("content.write") && add,
      ),
    ),
    body,
  );
}
