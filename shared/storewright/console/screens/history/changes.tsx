// The changes, newest first and by day. Each opens into its review.

import type { ComponentChildren } from "preact";
import { type CoreBody, core } from "../../client/api";
import { can, timeZone } from "../../client/store";
import { usePages } from "../../live/pages";
import { ChangeActions, ChangeReview, type ListedChange, StateBadges } from "../../review/change";
import { restore, rollBack } from "../../review/going-back";
import { madeBy } from "../../review/makers";
import { Opening } from "../../review/opening";
import { Button } from "../../ui/button";
import { Badge, Empty } from "../../ui/layout";
import { Loaded, ShowMore } from "../../ui/loaded";
import { place, route, withQuery } from "../../ui/place";
import { counted } from "../../ui/words";

type Filters = Pick<CoreBody<"/project/changes/list">, "subject" | "via" | "path" | "state" | "group">;

const dayOf = (at: string) =>
  new Date(at).toLocaleDateString(undefined, { dateStyle: "full", timeZone: timeZone.value });
const timeOf = (at: string) =>
  new Date(at).toLocaleTimeString(undefined, { timeStyle: "short", timeZone: timeZone.value });

const Heading = ({ title, detail, children }: { title: string; detail: string; children: ComponentChildren }) => (
  <>
    <span>
      <b>
        <bdi>{title}</bdi>
      </b>
      <small>{detail}</small>
    </span>
    <span class="row">{children}</span>
  </>
);

function GoBackButton({ change: { changeId, env, title } }: { change: ListedChange }) {
  const isLive = env === "prod";
  if (!can(isLive ? "publish" : "content.write")) return null;
  const goBack = () => (isLive ? rollBack(changeId, title) : restore(changeId, `Restore to just after “${title}”`));
  return (
    <Button class="small" onClick={goBack}>
      {isLive ? "Roll the site back to here" : "Restore to here"}
    </Button>
  );
}

const ownHistory = ([path]: string[]) =>
  !place.value.query.path && (
    <a class="button small quiet" href={withQuery(route("history"), { path })}>
      Its history
    </a>
  );

function Row({ change }: { change: ListedChange }) {
  const { group } = change;
  if (group) {
    const span = [...new Set([timeOf(group.since), timeOf(change.at)])].join(" to ");
    const heading = (
      <Heading title={group.title} detail={`${span} · ${madeBy(change)}`}>
        <Badge>{counted(group.count, "change")}</Badge>
      </Heading>
    );
    return (
      <Opening class="history-row" summary={heading}>
        <Changes filters={{ group: group.id }} />
      </Opening>
    );
  }
  const heading = (
    <Heading title={change.title} detail={`${timeOf(change.at)} · ${madeBy(change)}`}>
      <StateBadges change={change} />
    </Heading>
  );
  return (
    <Opening class="history-row" summary={heading}>
      <ChangeReview change={change} actions={ownHistory} />
      <div class="row history-actions">
        <ChangeActions change={change} />
        <GoBackButton change={change} />
      </div>
    </Opening>
  );
}

// A run is known by its first change's time, so that it stays open while it grows.
const keyOf = ({ group, changeId, subject }: ListedChange) => (group ? `${subject} ${group.since}` : changeId);

const List = ({ changes }: { changes: ListedChange[] }) => (
  <div class="history-list">
    {changes.map((change) => (
      <Row key={keyOf(change)} change={change} />
    ))}
  </div>
);

export function Changes({ filters }: { filters: Filters }) {
  const { group, ...chosen } = filters;
  const load = async (cursor?: string) => {
    const answer = await core("/project/changes/list", { ...filters, grouped: true, cursor, limit: 25 });
    return { rows: answer.changes, cursor: answer.cursor };
  };
  const changes = usePages(filters, load, ["documents", "jobs"]);
  const none = Object.values(chosen).some(Boolean) ? (
    <Empty title="No changes match">Try fewer filters.</Empty>
  ) : (
    <Empty title="No changes yet">Every change appears here, with a way to undo it.</Empty>
  );
  return (
    <Loaded query={changes}>
      {({ rows, cursor }) => (
        <>
          {!rows.length && !cursor && none}
          {group ? (
            <List changes={rows} />
          ) : (
            [...Map.groupBy(rows, ({ at }) => dayOf(at))].map(([day, ofDay]) => (
              <section key={day} class="history-day">
                <h2>{day}</h2>
                <List changes={ofDay} />
              </section>
            ))
          )}
          <ShowMore pages={changes} />
        </>
      )}
    </Loaded>
  );
}
