// A review, as the store words it: lines that open into entries, and entries that open into their differences.

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { core } from "../client/api";
import type { Shape } from "../client/http";
import { usePages } from "../live/pages";
import type { Follows } from "../live/query";
import { Button } from "../ui/button";
import { Loaded, ShowMore } from "../ui/loaded";
import { routeTo } from "../ui/place";
import { Differences } from "./differences";
import type { ReviewOf } from "./of";
import { Opening } from "./opening";
import { showPictures } from "./pictures";
import "./review.css";

export type { ReviewOf };
export type Line = Shape<"ReviewLine">;

interface Props {
  of: ReviewOf;
  /** Whether a sentence sums up lines that are too many to be shown open. */
  summary?: boolean;
  /** A review with no more lines than this shows its entries open. */
  openLines?: number;
  /** By default, only a review of what is unpublished loads again. */
  follows?: Follows;
  /** Further buttons for an entry with these documents. */
  actions?: (documents: string[]) => ComponentChildren;
  /** What stands before a line, such as a checkbox. `group` is the line that it is listed under. */
  before?: (line: Line, group?: Line) => ComponentChildren;
}

function AffectedPages({ of, path }: { of: ReviewOf; path: string }) {
  const sentence = useRef("");
  const load = async (cursor?: string) => {
    const answer = await core("/project/review/pages", { ...of, path, cursor });
    sentence.current = answer.sentence;
    return { ...answer, rows: answer.pages };
  };
  const pages = usePages([of, path], load, []);
  return (
    <Loaded query={pages}>
      {({ rows }) =>
        rows.length ? (
          <Opening class="review-pages" summary={sentence.current}>
            <div class="row">
              {rows.map((page) => (
                <a key={page.path} href={routeTo(page.path)} dir="auto">
                  {page.title}
                </a>
              ))}
              <ShowMore pages={pages} />
            </div>
          </Opening>
        ) : (
          <p class="muted">{sentence.current}</p>
        )
      }
    </Loaded>
  );
}

function Entry({ review, line, path }: { review: Props; line: Line; path: string }) {
  const { of, follows, actions } = review;
  // Not part of the query's key, so that the folded text stays until the whole is there.
  const [asked] = useState({ whole: false, affectsPages: false, title: "" });
  const load = async (cursor?: string) => {
    const answer = await core("/project/review/entry", { ...of, path, whole: asked.whole, cursor });
    asked.affectsPages = Boolean(answer.affectsPages);
    asked.title = answer.title;
    return { rows: answer.documents, cursor: answer.cursor };
  };
  const documents = usePages([of, path], load, follows);
  const unfold = () => {
    asked.whole = true;
    return documents.reload();
  };
  const target = line.action !== "deleted" && !of.rehearsalId && routeTo(path);
  return (
    <Loaded query={documents}>
      {({ rows }) => (
        <>
          <Differences documents={rows} unfold={unfold} />
          {asked.affectsPages && <AffectedPages of={of} path={path} />}
          <div class="row">
            <ShowMore pages={documents} />
            <Button class="small" onClick={() => showPictures(of, path, asked.title)}>
              Before and after
            </Button>
            {actions?.(line.documents ?? [path])}
            {target && (
              <a class="button small quiet" href={target}>
                Open
              </a>
            )}
          </div>
        </>
      )}
    </Loaded>
  );
}

function Group({ review, line, group }: { review: Props; line: Line; group: string }) {
  const load = async (cursor?: string) => {
    const answer = await core("/project/review/group", { ...review.of, group, cursor });
    return { rows: answer.lines, cursor: answer.cursor };
  };
  const lines = usePages([review.of, group], load, review.follows);
  return (
    <Loaded query={lines}>
      {({ rows }) => (
        <div>
          <Lines review={review} lines={rows} under={line} />
          <ShowMore pages={lines} />
        </div>
      )}
    </Loaded>
  );
}

function Lines(props: { review: Props; lines: Line[]; under?: Line; areOpen?: boolean }) {
  const { review, lines, under, areOpen } = props;
  return (
    <>
      {lines.map((line) => (
        <div class="review-row" key={line.group ?? line.path}>
          {review.before?.(line, under)}
          <Opening class="review-line" summary={<bdi>{line.headline}</bdi>} startsOpen={areOpen && !line.group}>
            {line.group ? (
              <Group review={review} line={line} group={line.group} />
            ) : (
              line.path && <Entry review={review} line={line} path={line.path} />
            )}
          </Opening>
        </div>
      ))}
    </>
  );
}

export function Review(props: Props) {
  const { of, summary = true, openLines = 6 } = props;
  const isFixed = of.changeId || of.rehearsalId || of.reviewId || of.releaseId;
  const review: Props = { ...props, follows: props.follows ?? (isFixed ? [] : ["documents"]) };
  const sentence = useRef("");
  const load = async (cursor?: string) => {
    const answer = await core("/project/review", { ...of, cursor });
    if (!cursor) sentence.current = answer.summary;
    return { rows: answer.lines, cursor: answer.cursor };
  };
  const lines = usePages(of, load, review.follows);
  return (
    <div class="review">
      <Loaded query={lines}>
        {({ rows }) => (
          <>
            {summary && rows.length > openLines && <p class="review-summary">{sentence.current}</p>}
            {rows.length === 0 && <p class="muted">Nothing differs.</p>}
            <Lines review={review} lines={rows} areOpen={rows.length <= openLines} />
            <ShowMore pages={lines} />
          </>
        )}
      </Loaded>
    </div>
  );
}
