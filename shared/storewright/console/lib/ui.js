// The pieces that every screen is made of.

import { fill, form, h } from "../sign-in/dom.js";
import { app } from "./api.js";
import { icon } from "./icons.js";

export { fill, h };

/** The address of a screen in the open store. */
export const route = (...parts) => `#/${[app.store.storeId, ...parts].map(encodeURIComponent).join("/")}`;

/** The screen on which a document is edited; null if it has none. */
export function routeTo(path) {
  const [first, ...rest] = path.split("/");
  if (app.locales.includes(first)) return route("content", rest[0], first, rest[1]);
  if (first === "schemas") return route("schemas", rest.join("/"));
  if (first === "elements") return route("elements", rest.join("/"));
  if (first === "templates" && rest[0] === "store") return route("emails", rest.slice(1).join("/"));
  if (first === "templates") return route("site", "template", rest.slice(1).join("/"));
  return path === "setup/design" ? route("design") : null;
}

export function toast(message, kind = "") {
  const note = h("p", { className: `toast ${kind}` }, message);
  document.querySelector(".toasts").append(note);
  setTimeout(() => note.remove(), kind ? 10_000 : 4000);
}

/** Shows the warning in a write's answer, such as that what it removed is still in use. */
export function showWarning({ warning }) {
  if (warning) toast(warning, "notice");
}

/** Runs `work`, and tells the person if it fails. */
export async function attempt(work) {
  try {
    return await work();
  } catch (error) {
    toast(error.message, "bad");
  }
}

/** A button that ignores clicks while its action runs. It keeps the focus, which `disabled` would drop. */
export function button(label, action, className = "", properties = {}) {
  const element = h("button", { type: "button", className, ...properties }, label);
  element.addEventListener("click", async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    await attempt(action);
    element.ariaBusy = null;
  });
  return element;
}

export const iconButton = (name, label, action) =>
  button(icon(name), action, "icon", { ariaLabel: label, title: label });

export const link = (label, href, className = "") => h("a", { href, className }, label);

export const outLink = (label, href, className = "") =>
  h("a", { href, className, target: "_blank", rel: "noopener noreferrer" }, label);

export const row = (...children) => h("div", { className: "row" }, children);

export const spread = (...children) => h("div", { className: "row spread" }, children);

export const stack = (...children) => h("div", { className: "stack" }, children);

export const muted = (...children) => h("p", { className: "muted" }, children);

export const badge = (text, kind = "") => h("span", { className: `badge ${kind}` }, text);

export const field = (label, control, hint) =>
  h("label", { className: "field" }, h("span", {}, label), control, hint && h("small", {}, hint));

export const input = (name, properties = {}) => h("input", { name, required: true, ...properties });

export const checkbox = (label, properties) =>
  h("label", { className: "check" }, h("input", { type: "checkbox", ...properties }), label);

/** Each option is a value, or a value and its label. */
export function select(options, properties = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h(
    "select",
    properties,
    pairs.map(([value, label]) => h("option", { value }, label)),
  );
}

export const card = (title, ...children) => h("section", { className: "card" }, h("h2", {}, title), children);

export const page = (...children) => h("div", { className: "page" }, children);

export const empty = (title, detail, ...actions) =>
  h("div", { className: "empty" }, h("b", {}, title), muted(detail), actions);

/** A heading of "" is for a column of buttons. */
export function table(headings, rows) {
  const heading = (text) => h("th", { scope: "col" }, text || h("span", { className: "unseen" }, "Actions"));
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  return h(
    "div",
    { className: "table", tabIndex: 0 },
    h("table", {}, h("thead", {}, h("tr", {}, headings.map(heading))), h("tbody", {}, body)),
  );
}

/** A list of links, each `[label, href]`, in which `current` is marked. */
export function menu(items, current) {
  const item = ([label, href]) => h("li", {}, h("a", { href, ariaCurrent: href === current ? "page" : null }, label));
  return h("ul", { className: "menu" }, items.map(item));
}

export function dialog(title, ...children) {
  const close = iconButton("close", "Close", () => element.close());
  const element = h(
    "dialog",
    { ariaLabel: title, onclose: () => element.remove() },
    spread(h("h2", {}, title), close),
    children,
  );
  document.body.append(element);
  element.showModal();
  element.querySelector("input, select, textarea")?.focus();
  return element;
}

/** A dialog with a form. It stays open, with the reason, if `submit` fails. */
export function formDialog(title, verb, submit, ...fields) {
  const send = async (data) => {
    await submit(Object.fromEntries(data));
    element.close();
  };
  const element = dialog(
    title,
    form(
      send,
      ...fields,
      row(
        h("button", { className: "primary" }, verb),
        button("Cancel", () => element.close()),
      ),
    ),
  );
}

export const confirmThen = (title, detail, verb, action) => formDialog(title, verb, action, muted(detail));

export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short", timeZone: app.timeZone });

export const dollars = (amount) =>
  `${amount < 0 ? "−" : ""}$${Math.abs(amount).toFixed(amount && Math.abs(amount) < 0.1 ? 4 : 2)}`;

export const counted = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString()} ${number === 1 ? noun : plural}`;

/** "imageAlt" and "site_insert_html" as a person would write them. */
export function words(key) {
  const spaced = key
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]/g, " ")
    .toLowerCase();
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
