// Choosing a part of what is unpublished: some entries, or some people's changes.

import { core } from "../client/api";
import { Problem } from "../client/problems";
import { usePages } from "../live/pages";
import { Loaded, ShowMore } from "../ui/loaded";
import { when } from "../ui/time";
import { madeBy } from "./makers";
import { Opening } from "./opening";
import { type Line, Review } from "./review";

interface Ticking<Item> {
  ticked: ReadonlyMap<string, Item>;
  onTick: (ticked: ReadonlyMap<string, Item>) => void;
}

function toggled<Item>(ticked: ReadonlyMap<string, Item>, key: string, item: Item) {
  const next = new Map(ticked);
  if (!next.delete(key)) next.set(key, item);
  return next;
}

// As many as the publish route takes.
const MAX_PATHS = 2000;

const keyOf = (line: Line) => line.group ?? line.path ?? "";

export function ChooseEntries({ reviewId, ticked, onTick }: Ticking<Line> & { reviewId: string }) {
  const box = (line: Line, group?: Line) => {
    const isInTickedGroup = Boolean(group && ticked.has(keyOf(group)));
    return (
      <input
        type="checkbox"
        aria-label={line.headline}
        checked={isInTickedGroup || ticked.has(keyOf(line))}
        disabled={isInTickedGroup}
        onChange={() => onTick(toggled(ticked, keyOf(line), line))}
      />
    );
  };
  return <Review of={{ reviewId }} summary={false} openLines={0} before={box} />;
}

/** The documents of these lines, with those of every entry in a group. */
export async function documentsOf(reviewId: string, lines: Iterable<Line>) {
  const entries: Line[] = [];
  for (const line of lines) {
    const { group } = line;
    if (!group) {
      entries.push(line);
      continue;
    }
    let cursor: string | undefined;
    do {
      const page = await core("/project/review/group", { reviewId, group, cursor });
      entries.push(...page.lines);
      cursor = page.cursor;
    } while (cursor && entries.length <= MAX_PATHS);
  }
  const paths = [...new Set(entries.flatMap((line) => line.documents ?? line.path ?? []))];
  if (paths.length > MAX_PATHS)
    throw new Problem("That is too many entries to choose. Choose the changes that made them.");
  return paths;
}

export function ChooseChanges({ ticked, onTick }: Ticking<true>) {
  const changes = usePages("unpublished", async (cursor) => {
    const answer = await core("/project/changes/list", { state: "unpublished", cursor, limit: 25 });
    return { rows: answer.changes, cursor: answer.cursor };
  });
  return (
    <Loaded query={changes}>
      {({ rows }) => (
        <>
          <p class="muted">Only what these changes did goes live. Other work on the same entries stays unpublished.</p>
          <div>
            {rows.map((change) => {
              const { changeId, title } = change;
              const summary = (
                <>
                  <bdi>{title}</bdi> <small>{`${madeBy(change)} · ${when(change.at)}`}</small>
                </>
              );
              return (
                <div class="review-row" key={changeId}>
                  <input
                    type="checkbox"
                    aria-label={title}
                    checked={ticked.has(changeId)}
                    onChange={() => onTick(toggled(ticked, changeId, true))}
                  />
                  <Opening class="review-line" summary={summary}>
                    <Review of={{ changeId }} />
                  </Opening>
                </div>
              );
            })}
          </div>
          <ShowMore pages={changes} />
        </>
      )}
    </Loaded>
  );
}
