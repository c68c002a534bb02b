import type { ComponentType } from "preact";
import { core } from "../../client/api";
import type { Shape } from "../../client/http";
import { can, locales } from "../../client/store";
import { touches } from "../../live/changes";
import { type Query, useQuery } from "../../live/query";
import { madeBy } from "../../review/makers";
import { Card, Menu } from "../../ui/layout";
import { Loaded } from "../../ui/loaded";
import { route, routeTo } from "../../ui/place";
import { when } from "../../ui/time";
import { counted, words } from "../../ui/words";
import { Findings } from "./findings";

export type Widget = Shape<"OverviewWidget">;

const SHOWN = 6;
const since = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

const Figure = ({ query, detail, href }: { query: Query<string>; detail: string; href: string }) => (
  <Loaded query={query}>
    {(value) => (
      <div>
        <p class="overview-figure">{value}</p>
        <a href={href}>{detail}</a>
      </div>
    )}
  </Loaded>
);

function Changes() {
  const listed = useQuery("changes", () => core("/project/changes/list", { limit: SHOWN, grouped: true }));
  return (
    <Loaded query={listed}>
      {({ changes }) => (
        <>
          {!changes.length && <p class="muted">Nothing has changed yet.</p>}
          {changes.map((change) => (
            <div key={change.changeId}>
              <bdi>{change.group?.title ?? change.title}</bdi>
              <small>{`${when(change.at)} · ${madeBy(change)}`}</small>
            </div>
          ))}
          <a href={route("history")}>All history</a>
        </>
      )}
    </Loaded>
  );
}

function Count({ collection = "" }: Widget) {
  const path = `${locales.value[0]}/${collection}`;
  const load = async () => {
    const { counts } = await core("/admin/counts", { paths: [path] });
    return (Object.values(counts)[0] ?? 0).toLocaleString();
  };
  const count = useQuery(path, load, (change) => touches(change, `${path}/`));
  return <Figure query={count} detail="Open the collection" href={route("content", collection)} />;
}

function Latest({ collection = "" }: Widget) {
  const path = `${locales.value[0]}/${collection}`;
  const listed = useQuery(
    path,
    () => core("/admin/list", { path, fields: ["title"], editing: true, orderBy: "@updated desc", limit: SHOWN }),
    (change) => touches(change, `${path}/`),
  );
  return (
    <Loaded query={listed}>
      {({ documents }) => {
        const links = documents.map((entry) => ({
          label: <bdi>{String(entry.values.title || "Untitled")}</bdi>,
          href: routeTo(entry.path) ?? route("content"),
        }));
        if (!links.length) return <p class="muted">It has no entries yet.</p>;
        return <Menu label={`Latest in ${words(collection)}`} links={links} />;
      }}
    </Loaded>
  );
}

function Received(widget: Widget) {
  const { days = 30 } = widget;
  const kind = widget.kind === "orders" ? "orders" : "forms";
  const load = async () =>
    (await core("/project/customers/list", { kind, since: since(days), limit: 1 })).total.toLocaleString();
  const total = useQuery([kind, days], load, [kind]);
  return <Figure query={total} detail={`In the last ${counted(days, "day")}`} href={route(kind)} />;
}

function Usage({ days = 30 }: Widget) {
  const load = async () => {
    const { usage } = await core("/project/usage", { by: ["day"], since: since(days - 1).slice(0, 10) });
    const cost = usage.reduce((sum, day) => sum + day.costUsd, 0);
    return cost.toLocaleString(undefined, { style: "currency", currency: "USD" });
  };
  const cost = useQuery(days, load, ["chats"]);
  return <Figure query={cost} detail={`In the last ${counted(days, "day")}`} href={route("settings", "usage")} />;
}

const VIEWS: Record<Widget["kind"], ComponentType<Widget>> = {
  findings: Findings,
  changes: Changes,
  count: Count,
  latest: Latest,
  forms: Received,
  orders: Received,
  usage: Usage,
};

export function titleOf({ label, kind, collection = "" }: Widget) {
  const titles = {
    findings: "Site check",
    changes: "Latest changes",
    count: words(collection),
    latest: `${words(collection)}: the latest`,
    forms: "Form entries",
    orders: "Orders",
    usage: "AI spending",
  };
  return label ?? titles[kind];
}

export const keyOf = ({ kind, collection, days }: Widget) => `${kind} ${collection ?? days ?? ""}`;

export function WidgetCard({ widget }: { widget: Widget }) {
  const View = VIEWS[widget.kind];
  if (View === Received && !can("settings.write")) return null;
  return (
    <Card title={titleOf(widget)}>
      <View {...widget} />
    </Card>
  );
}
