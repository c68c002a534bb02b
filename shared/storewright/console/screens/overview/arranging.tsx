// Choosing Overview's widgets and the menu's pins. Both are shared by all of the store's people.

import { write } from "../../client/api";
import type { Shape } from "../../client/http";
import type { Collection } from "../../entries/collections";
import { ask } from "../../ui/dialog";
import { Choice } from "../../ui/form";
import { counted, words } from "../../ui/words";
import { keyOf, titleOf, type Widget } from "./widgets";

type Pin = Shape<"PinnedItem">;
const DAYS = 30;

/** What there is, in its order, and then what else can be had. */
function offers<Row>(present: Row[], possible: Row[], key: (row: Row) => string) {
  const keys = new Set(present.map(key));
  return [...present, ...possible.filter((row) => !keys.has(key(row)))];
}

const pinKey = ({ kind, page, collection, path, url }: Pin) => `${kind} ${page ?? collection ?? path ?? url}`;
const pinName = ({ label, page, collection, path }: Pin) =>
  label ?? words(page ?? collection ?? path?.split("/").at(-1) ?? "");

function widgetName(widget: Widget) {
  if (widget.days) return `${titleOf(widget)}, over ${counted(widget.days, "day")}`;
  return widget.kind === "count" ? `${titleOf(widget)}: how many` : titleOf(widget);
}

export function arrange({ overview, menu }: Shape<"ConsoleSettings">, collections: Collection[]) {
  const widgets = offers<Widget>(
    overview.widgets,
    [
      { kind: "findings" },
      { kind: "changes" },
      ...(["orders", "forms", "usage"] as const).map((kind) => ({ kind, days: DAYS })),
      ...collections.flatMap(({ key }) => (["count", "latest"] as const).map((kind) => ({ kind, collection: key }))),
    ],
    keyOf,
  );
  const pins = offers<Pin>(
    menu.items,
    collections.map(({ key }) => ({ kind: "collection", collection: key })),
    pinKey,
  );
  const boxes = (legend: string, name: string, labels: string[], ticked: number) => (
    <fieldset class="stack">
      <legend>{legend}</legend>
      {labels.map((label, place) => (
        <Choice key={place} name={`${name}${place}`} label={label} defaultChecked={place < ticked} />
      ))}
    </fieldset>
  );
  // If the second write fails, the person sends both again.
  const revs = { overview: overview.rev, menu: menu.rev };
  return ask({
    title: "Widgets and pins",
    verb: "Save",
    body: (
      <>
        <p class="muted">Everybody who works on this site sees the same ones.</p>
        {boxes("On Overview", "widget", widgets.map(widgetName), overview.widgets.length)}
        {boxes("Pinned in the menu", "pin", pins.map(pinName), menu.items.length)}
      </>
    ),
    onSubmit: async (fields) => {
      const chosen = widgets.filter((_, place) => fields.has(`widget${place}`));
      const items = pins.filter((_, place) => fields.has(`pin${place}`));
      if (JSON.stringify(chosen) !== JSON.stringify(overview.widgets)) {
        revs.overview = (
          await write("/project/console/overview", { widgets: chosen, rev: revs.overview, via: "console" })
        ).rev;
      }
      if (JSON.stringify(items) !== JSON.stringify(menu.items)) {
        await write("/project/console/menu", { items, rev: revs.menu, via: "console" });
      }
    },
  });
}
