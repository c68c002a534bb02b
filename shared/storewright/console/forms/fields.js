// The controls that edit fields. Each calls `set` with its whole new value.

import { app, fileUrl, folder, read } from "../lib/api.js";
import { button, checkbox, field, fill, h, iconButton, muted, row, select, stack, words } from "../lib/ui.js";
import { storedTime, typedTime, zoneName } from "../lib/time.js";
import { view } from "../lib/view.js";
import { pickFile } from "./file-picker.js";
import { CONTROL_OF } from "./kinds.js";
import { richText } from "./rich-text.js";

const SEO = [
  { key: "title", kind: "text", label: "Title in search results" },
  { key: "description", kind: "textarea" },
  { key: "category", kind: "text" },
  { key: "noindex", kind: "boolean", label: "Hide from search engines" },
];

export const group = (label, ...children) => h("fieldset", { className: "stack" }, h("legend", {}, label), children);

const typed = (tag, properties, changed) =>
  h(tag, { dir: "auto", ...properties, oninput: (event) => changed(event.target) });

/** A box for a number, a date or a time. A browser gives text that it cannot read as "", as if it were cleared. */
function parsed(properties, changed) {
  const box = h("input", properties);
  const problem = h("small", { className: "problem", role: "status" });
  const check = ({ type }) => {
    const wasUnreadable = Boolean(problem.textContent);
    const wanted = properties.type === "number" ? "a number" : "complete";
    problem.textContent = box.validity.badInput ? `Not saved until this is ${wanted}.` : "";
    if (!box.validity.badInput && (type === "input" || wasUnreadable)) changed(box);
  };
  // A date that goes from half typed to empty fires no "input".
  for (const type of ["input", "keyup", "blur"]) box.addEventListener(type, check);
  return [box, problem];
}

/** The choice that is this text, whichever Unicode form each is in; failing that, the value itself. */
const inFormOf = (choices, value) => choices.find((each) => each.normalize() === value?.normalize?.()) ?? value;

/** The list with one item moved by `by` places. */
export const moved = (items, index, by) =>
  items.toSpliced(index, 1).toSpliced(Math.max(0, index + by), 0, items[index]);

/** Move and remove one item. `current` gives the list as it stands at the click. */
export const itemButtons = (name, current, index, reshape) =>
  row(
    iconButton("up", `Move ${name} up`, () => reshape(moved(current(), index, -1))),
    iconButton("down", `Move ${name} down`, () => reshape(moved(current(), index, 1))),
    iconButton("trash", `Remove ${name}`, () => reshape(current().toSpliced(index, 1))),
  );

export function code(label, value, set, rows = 10) {
  return field(
    label,
    typed("textarea", { value: value ?? "", rows, className: "code", dir: "ltr", spellcheck: false }, (box) =>
      set(box.value),
    ),
  );
}

export function json(label, value, set) {
  const problem = h("small", { className: "problem", role: "status" });
  const parse = (text) => {
    try {
      set(text.trim() ? JSON.parse(text) : null);
      problem.textContent = "";
    } catch (error) {
      problem.textContent = `Not saved until this is JSON: ${error.message}`;
    }
  };
  return [code(label, value == null ? "" : JSON.stringify(value, null, 2), parse, 4), problem];
}

function members(fields, value, set, place) {
  let current = value ?? {};
  const member = (each) =>
    control(each, current[each.key], (given) => set((current = { ...current, [each.key]: given })), {
      ...place,
      field: `${place.field}.${each.key}`,
    });
  return fields.map(member);
}

function list(label, declaration, value, set, place) {
  const item = declaration.of ?? { kind: "object", fields: declaration.fields };
  const element = stack();
  let items = value ?? [];
  const reshape = (next) => {
    set((items = next));
    draw();
  };
  const one = (each, index) => {
    const name = `${label} ${index + 1}`;
    const buttons = itemButtons(name, () => items, index, reshape);
    return h(
      "div",
      { className: "item" },
      h(
        "div",
        {},
        control({ ...item, label: name }, each, (given) => set((items = items.with(index, given))), {
          ...place,
          field: `${place.field}.${index}`,
        }),
      ),
      buttons,
    );
  };
  const draw = () =>
    fill(
      element,
      items.map(one),
      row(button(`Add to ${label}`, () => reshape([...items, item.kind === "object" ? {} : null]), "small")),
    );
  draw();
  return group(label, element);
}

function file(label, isImage, value, set, place) {
  const element = stack();
  const change = (next) => {
    set((value = next));
    draw();
  };
  const choose = () =>
    pickFile(isImage ? place : null, (chosen) => change(isImage ? { ...chosen, alt: value?.alt ?? "" } : chosen));
  const alt = () =>
    field(
      "Description, for people who cannot see it",
      typed("input", { value: value.alt ?? "" }, (box) => set((value = { ...value, alt: box.value }))),
    );
  const draw = () => {
    const picture =
      isImage && fileUrl(value?.src) && h("img", { className: "thumb large", src: fileUrl(value.src), alt: "" });
    fill(
      element,
      row(
        picture,
        muted(value?.src ?? "None yet"),
        button("Choose…", choose, "small"),
        value && button("Remove", () => change(null), "small"),
      ),
      isImage && value && alt(),
    );
  };
  draw();
  return group(label, element);
}

function placement(label, value, set, place) {
  const draw = async (again) => {
    const [elements, element] = await Promise.all([
      folder("elements", ["name"]),
      value && read(`elements/${value.id}`),
    ]);
    const choose = ({ target }) => {
      set((value = target.value ? { type: "element", id: target.value, data: value?.data ?? {} } : null));
      again();
    };
    const options = [["", "None"], ...elements.map(({ id, values }) => [id, values.name ?? id])];
    const data = members(element?.fields ?? [], value?.data, (given) => set((value = { ...value, data: given })), {
      ...place,
      schemaId: null,
    });
    return stack(field("Element", select(options, { value: value?.id ?? "", onchange: choose })), data);
  };
  return group(label, view(draw, { live: false }));
}

function reference(label, collection, value, set) {
  const draw = async () => {
    const options = (await folder(`${app.locales[0]}/${collection}`, ["title"])).map(({ id, values }) => [
      id,
      values.title ?? id,
    ]);
    const ids = options.map(([id]) => id);
    return field(
      label,
      select([["", "None"], ...options], {
        value: inFormOf(ids, value) ?? "",
        onchange: ({ target }) => set(target.value || null),
      }),
    );
  };
  return view(draw, { live: false });
}

/** `place` is `{schemaId, field}`, which gives an uploaded image its field's sizes. */
export function control(declaration, value, set, place) {
  const { required, general } = declaration;
  const controlName = CONTROL_OF[declaration.kind];
  const label = declaration.label || words(declaration.key);
  const plain = (element, hint = null) =>
    field(
      label,
      Object.assign(element, { required: Boolean(required) }),
      [hint, general && app.locales.length > 1 && "The same in every language"].filter(Boolean).join(". "),
    );
  const readable = (properties, changed, hint = null) => {
    const [box, problem] = parsed(properties, changed);
    return [plain(box, hint), problem];
  };
  if (controlName === "richText") return richText(label, value, set);
  if (controlName === "checkbox")
    return checkbox(label, { checked: value, oninput: ({ target }) => set(target.checked) });
  if (controlName === "select")
    return plain(
      select([...(required ? [] : [["", "None"]]), ...declaration.options], {
        value: inFormOf(declaration.options, value) ?? declaration.usual ?? "",
        onchange: ({ target }) => set(target.value || null),
      }),
    );
  if (controlName === "number")
    return readable({ type: "number", step: "any", value: value ?? "" }, (box) =>
      set(box.value ? box.valueAsNumber : null),
    );
  if (controlName === "date") return readable({ type: "date", value: value ?? "" }, (box) => set(box.value || null));
  if (controlName === "datetime")
    return readable(
      { type: "datetime-local", value: typedTime(value) },
      (box) => set(box.value ? storedTime(box.value) : null),
      `Time in ${zoneName().replaceAll("_", " ")}`,
    );
  if (controlName === "color" && /^(#[0-9a-f]{6})?$/i.test(value ?? ""))
    return plain(typed("input", { type: "color", value: value ?? "#000000" }, (box) => set(box.value)));
  if (controlName === "textarea")
    return plain(typed("textarea", { rows: 3, value: value ?? "" }, (box) => set(box.value || null)));
  if (controlName === "image" || controlName === "file") return file(label, controlName === "image", value, set, place);
  if (controlName === "placement") return placement(label, value, set, place);
  if (controlName === "reference" && declaration.collection_ref)
    return reference(label, declaration.collection_ref, value, set);
  if (controlName === "seo") return group(label, members(SEO, value, set, place));
  if (controlName === "object" && declaration.fields)
    return group(label, members(declaration.fields, value, set, place));
  if (controlName === "list" && (declaration.of || declaration.fields))
    return list(label, declaration, value, set, place);
  if (controlName === "json" || controlName === "object" || controlName === "list") return json(label, value, set);
  return plain(
    typed("input", { type: controlName === "email" ? "email" : "text", value: value ?? "" }, (box) =>
      set(box.value || null),
    ),
  );
}
