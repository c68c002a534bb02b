import { core, pagesOf } from "../lib/api.js";
import { badge, button, confirmThen, empty, h, iconButton, menu, page, route, table, when, words } from "../lib/ui.js";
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

const RECIPIENTS = { buyer: "the buyer", shop: "you" };

/** The mail about an order or an entry that was given up, with a button to send it again. */
export function unsentMail(kind, env, { id, unsentMail: unsent }, again) {
  if (!unsent) return null;
  const resend = () => core("/project/customers/resend", { kind, env, id }).then(again);
  return h(
    "div",
    {},
    unsent.map(({ to, problem }) => [badge(`Mail to ${RECIPIENTS[to]} failed`, "bad"), h("small", {}, problem)]),
    button("Send again", resend, "small"),
  );
}

export function formEntries([env = "prod"]) {
  const draw = (again) => {
    const line = (entry) => {
      const { id, at, form, values } = entry;
      const remove = () => core("/project/customers/delete", { env, ids: [id] }).then(again);
      const answers = h(
        "dl",
        { className: "facts" },
        Object.entries(values).map(([key, value]) => [h("dt", {}, words(key)), h("dd", {}, String(value))]),
      );
      return [
        when(at),
        form,
        [answers, unsentMail("forms", env, entry, again)],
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
