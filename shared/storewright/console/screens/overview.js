// The widgets that the store's owners have chosen.

import { app, can, core, tool } from "../lib/api.js";
import {
  button,
  card,
  counted,
  dollars,
  h,
  link,
  menu,
  muted,
  page,
  route,
  routeTo,
  row,
  spread,
  stack,
  when,
  words,
} from "../lib/ui.js";
import { view } from "../lib/view.js";
import { askAssistant } from "./assistant.js";
import { madeBy } from "./history.js";

const SHOWN = 6;
const since = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const figure = (value, detail, href) => stack(h("p", { className: "figure" }, value), link(detail, href));

async function findings() {
  const { findings, total } = await tool("checkSite");
  if (!total) return muted("No problems found.");
  const line = ({ check, path, label }) => {
    const fix = () => askAssistant(`checkSite reports "${check}" at ${path}: ${label}\nPlease fix it.`);
    return spread(h("div", {}, label, h("small", {}, path)), can("ai.tools.write") && button("Fix this", fix, "small"));
  };
  const rest =
    total > SHOWN &&
    spread(
      muted(`and ${total - SHOWN} more`),
      button("Fix them all", () => askAssistant("Run checkSite and fix what it finds."), "small"),
    );
  return stack(findings.slice(0, SHOWN).map(line), rest);
}

async function changes() {
  const { changes } = await core("/project/changes/list", { limit: SHOWN, grouped: true });
  if (!changes.length) return muted("Nothing has changed yet.");
  return stack(
    changes.map((change) =>
      h("div", {}, change.group?.title ?? change.title, h("small", {}, `${madeBy(change)} · ${when(change.at)}`)),
    ),
    link("All history", route("history")),
  );
}

async function count({ collection }) {
  const { counts } = await core("/admin/counts", { paths: [`${app.locales[0]}/${collection}`] });
  return figure(Object.values(counts)[0].toLocaleString(), "Open the collection", route("content", collection));
}

async function latest({ collection }) {
  const { documents } = await core("/admin/list", {
    path: `${app.locales[0]}/${collection}`,
    fields: ["title"],
    editing: true,
    orderBy: "@updated desc",
    limit: SHOWN,
  });
  return documents.length
    ? menu(documents.map(({ path, values }) => [values.title ?? path, routeTo(path)]))
    : muted("It has no entries yet.");
}

async function customers({ kind, days }) {
  if (!can("settings.write")) return muted("Only owners can see these.");
  const { total } = await core("/project/customers/list", { kind, since: since(days), limit: 1 });
  return figure(total.toLocaleString(), `In the last ${counted(days, "day")}`, route(kind));
}

async function usage({ days }) {
  const { usage } = await core("/project/usage", { by: ["day"], since: since(days - 1).slice(0, 10) });
  return figure(
    dollars(usage.reduce((sum, day) => sum + day.costUsd, 0)),
    `In the last ${counted(days, "day")}`,
    route("settings", "usage"),
  );
}

const WIDGETS = { findings, changes, count, latest, forms: customers, orders: customers, usage };
const TITLES = {
  findings: "Site check",
  changes: "Latest changes",
  forms: "Form entries",
  orders: "Orders",
  usage: "AI spending",
};

export function overview() {
  const welcome = card(
    "Ask for a change",
    muted(
      "Describe it in your own words. You see it on a working copy first, and nothing goes live until you publish.",
    ),
    row(
      link("Open the chat", route("chat"), "button primary"),
      link("Connect your own assistant", route("settings", "tokens"), "button"),
    ),
  );
  const widget = (each) =>
    card(
      each.label ?? TITLES[each.kind] ?? words(each.collection),
      view(() => WIDGETS[each.kind](each), { live: false }),
    );
  return page(
    welcome,
    view(async () =>
      h("div", { className: "widgets" }, (await core("/project/console/read")).overview.widgets.map(widget)),
    ),
  );
}
