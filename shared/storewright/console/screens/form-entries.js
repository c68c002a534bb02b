import { core, pagesOf } from "../lib/api.js";
import { confirmThen, empty, h, iconButton, menu, page, route, table, when, words } from "../lib/ui.js";
import { paged, view } from "../lib/view.js";

/** Visitors' records belong to one environment. */
export const environmentTabs = (screen, env) =>
  h(
    "div",
    { className: "tabs" },
    menu(
      [
        ["Live site", route(screen, "prod")],
        ["Working copy", route(screen, "demo")],
      ],
      route(screen, env),
    ),
  );

export const loadCustomers = (kind, env) => pagesOf("/project/customers/list", { kind, env }, "entries");

export function formEntries([env = "prod"]) {
  const draw = (again) => {
    const line = ({ id, at, form, values }) => {
      const remove = () => core("/project/customers/delete", { env, ids: [id] }).then(again);
      const answers = h(
        "dl",
        { className: "facts" },
        Object.entries(values).map(([key, value]) => [h("dt", {}, words(key)), h("dd", {}, String(value))]),
      );
      return [
        when(at),
        form,
        answers,
        iconButton("trash", "Delete this entry", () =>
          confirmThen("Delete this entry?", "This cannot be undone.", "Delete", remove),
        ),
      ];
    };
    return paged(loadCustomers("forms", env), (rows) =>
      rows.length
        ? table(["Received", "Form", "Answers", ""], rows.map(line))
        : empty("No entries yet", "What visitors send through the site's forms appears here."),
    );
  };
  return page(environmentTabs("forms", env), view(draw));
}
