// Edits a list of field declarations. Keys that it has no control for are kept.

import { button, checkbox, field, fill, h, row, select, stack } from "../lib/ui.js";
import { group, itemButtons } from "./fields.js";
import { CONTROL_OF } from "./kinds.js";

export function schemaFields(value, set, label = "Fields") {
  let fields = value ?? [];
  const element = stack();
  const reshape = (next) => {
    set((fields = next));
    draw();
  };

  function one(declared, index) {
    const patch = (changes) => set((fields = fields.with(index, { ...fields[index], ...changes })));
    const text = (name, key, parse = (given) => given || undefined) =>
      field(
        name,
        h("input", {
          value: [declared[key] ?? []].flat().join(", "),
          oninput: ({ target }) => patch({ [key]: parse(target.value) }),
        }),
      );
    const flag = (name, key) =>
      checkbox(name, { checked: declared[key], onchange: ({ target }) => patch({ [key]: target.checked }) });
    const kind = select(Object.keys(CONTROL_OF), {
      value: declared.kind,
      onchange: ({ target }) => reshape(fields.with(index, { ...fields[index], kind: target.value })),
    });
    const isNested =
      declared.kind === "object" || (declared.kind === "list" && (declared.of?.kind ?? "object") === "object");
    const setInner = (inner) => patch(declared.of ? { of: { ...declared.of, fields: inner } } : { fields: inner });
    const name = declared.key || "this field";
    const body = stack(
      h("div", { className: "columns" }, text("Key", "key"), text("Label", "label"), field("Kind", kind)),
      CONTROL_OF[declared.kind] === "select" &&
        text("Options, with commas between", "options", (given) =>
          given
            .split(",")
            .map((each) => each.trim())
            .filter(Boolean),
        ),
      CONTROL_OF[declared.kind] === "reference" && text("Collection", "collection_ref"),
      row(flag("Required", "required"), flag("The same in every language", "general")),
      isNested && schemaFields((declared.of ?? declared).fields, setInner, `Inside ${name}`),
    );
    const buttons = itemButtons(name, () => fields, index, reshape);
    return h("div", { className: "item" }, body, buttons);
  }

  const draw = () =>
    fill(
      element,
      fields.map(one),
      row(button("Add a field", () => reshape([...fields, { key: "", kind: "text" }]), "small")),
    );
  draw();
  return group(label, element);
}
