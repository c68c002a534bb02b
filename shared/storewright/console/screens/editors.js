// The schema, element and store template editors. Each has its own agent, which sees what is not saved yet.

import { chat } from "../chat/chat.js";
import { Draft } from "../forms/draft.js";
import { code, json } from "../forms/fields.js";
import { formOf } from "../forms/form.js";
import { schemaFields } from "../forms/schema-fields.js";
import { core, folder, tool } from "../lib/api.js";
import {
  attempt,
  button,
  empty,
  field,
  fill,
  formDialog,
  h,
  iconButton,
  input,
  menu,
  route,
  row,
  spread,
  stack,
  words,
} from "../lib/ui.js";
import { usedByButton } from "../lib/used-by.js";
import { view } from "../lib/view.js";
import { preview } from "../preview/preview.js";

const NAME = { key: "name", kind: "text" };
const FIELDS = { key: "fields", control: schemaFields };
const source = (key, label, rows) => ({ key, control: (value, set) => code(label, value, set, rows) });
const SAMPLE = { key: "sample", control: (value, set) => json("Sample data for the preview", value, set) };

function editor({ screen, path, noun, mode, idKey, fields, create, previewOf = null, example }, wanted) {
  const list = h("div", { className: "list" }),
    main = h("div", { className: "work" }),
    element = h("div", { className: "panes" }, list, main);

  async function edit(id) {
    const draft = new Draft(`${path}/${id}`, { autosaves: false });
    await draft.load();
    const { form, status } = formOf(draft, fields);
    const work = stack(
      spread(
        h("h2", {}, id),
        row(
          status,
          usedByButton(`${path}/${id}`),
          button("Save", () => draft.save(), "primary"),
        ),
      ),
      previewOf?.(id).element,
      form,
    );
    work.onkeydown = (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      attempt(() => draft.save());
    };
    element.append(
      chat({
        mode,
        item: id,
        name: `${words(noun)} assistant`,
        examples: [example],
        editor: { context: () => ({ [idKey]: id, ...draft.edits }) },
      }),
    );
    return work;
  }

  const add = async ({ id }) => {
    await create(id);
    location.hash = route(screen, id);
  };
  const heading = spread(
    h("h2", {}, `${words(noun)}s`),
    iconButton("plus", `New ${noun}`, () =>
      formDialog(`New ${noun}`, "Create", add, field("Id", input("id"), "Letters, digits and hyphens.")),
    ),
  );
  const open = async () => {
    const id = wanted ?? (await folder(path, ["name"]))[0]?.id;
    const items = async () =>
      menu(
        (await folder(path, ["name"])).map((each) => [
          each.values.name ?? each.id.replace("general/", ""),
          route(screen, each.id),
        ]),
        route(screen, id),
      );
    fill(list, heading, view(items));
    return id ? edit(id) : empty(`No ${noun} yet`, "Add one with the + button, or ask for one in the chat.");
  };
  fill(main, view(open, { live: false }));
  return element;
}

const createDocument = (path, values) => core("/admin/create", { path, values, rev: 0, via: "console" });

const SCHEMAS = {
  screen: "schemas",
  path: "schemas",
  noun: "schema",
  mode: "schema",
  idKey: "schemaId",
  example: "Add a field for a subtitle",
  fields: [
    FIELDS,
    { key: "locked", kind: "boolean", label: "Lock the structure, so that no field is added or removed by accident" },
  ],
  async create(id) {
    await createDocument(`schemas/${id}`, { fields: [{ key: "title", kind: "text" }] });
    await tool("registerCollection", { key: id });
  },
};
const ELEMENTS = {
  screen: "elements",
  path: "elements",
  noun: "element",
  mode: "element",
  idKey: "elementId",
  example: "Add a second button",
  fields: [NAME, source("html", "HTML"), source("css", "CSS"), source("js", "Script", 3), FIELDS, SAMPLE],
  create: (id) =>
    createDocument(`elements/${id}`, {
      name: words(id),
      fields: [{ key: "text", kind: "text" }],
      html: "<p>{{text}}</p>",
      sample: { text: words(id) },
    }),
  previewOf: (elementId) => preview({ target: { elementId }, breakpoint: "tablet" }),
};
const EMAILS = {
  screen: "emails",
  path: "templates/store",
  noun: "template",
  mode: "template",
  idKey: "templateId",
  example: "Add our address at the foot",
  fields: [NAME, { key: "subject", kind: "text" }, source("data", "HTML", 16), SAMPLE],
  create: (id) =>
    createDocument(`templates/store/${id}`, {
      name: words(id),
      subject: "{{@site.name}}",
      data: "<p>{{@site.name}}</p>",
    }),
  previewOf: (templateId) =>
    preview({ render: () => core("/project/render/template", { templateId }), breakpoint: "tablet" }),
};

export const schemas = ([id]) => editor(SCHEMAS, id);
export const elements = ([id]) => editor(ELEMENTS, id);
export const emails = ([id]) => editor(EMAILS, id);
