// How one entry differs: each field under its label, and texts word by word.

import { Fragment } from "preact";
import type { Shape } from "../client/http";
import { fileUrl } from "../client/store";
import { Button } from "../ui/button";

type Difference = Shape<"Difference">;
const TAGS = { removed: "del", added: "ins", same: "span" } as const;

function Side({ tag: Tag, shown }: { tag: "del" | "ins"; shown: Shape<"Shown"> }) {
  const source = shown.image && fileUrl(shown.image);
  return (
    <Tag dir="auto">
      {source && <img src={`${source}?w=320`} alt="" loading="lazy" />}
      {shown.color && <span class="review-colour" style={{ backgroundColor: shown.color }} />}
      {shown.text}
    </Tag>
  );
}

function Content({ difference, unfold }: { difference: Difference; unfold: () => void }) {
  const { change, kind, before, after, pieces } = difference;
  if (pieces) {
    const fold = (
      <Button class="review-fold" aria-label="Show the whole text" title="Show the whole text" onClick={unfold}>
        …
      </Button>
    );
    return (
      <>
        {difference.foldedBefore && fold}
        {pieces.map((piece, place) => {
          const Tag = TAGS[piece.change];
          return (
            <Tag key={place} class={piece.isNote && "review-note"}>
              {piece.text}
            </Tag>
          );
        })}
        {difference.foldedAfter && fold}
      </>
    );
  }
  if (change === "moved") return <>{`Moved from ${before?.text.toLowerCase()} to ${after?.text.toLowerCase()}`}</>;
  return (
    <>
      {kind === "item" && (after ? "Added: " : "Removed: ")}
      {before && <Side tag="del" shown={before} />}
      {before && after && " → "}
      {after && <Side tag="ins" shown={after} />}
    </>
  );
}

const labelOf = ({ labels, line = 1 }: Difference) => labels.join(" › ") + (line > 1 ? `, line ${line}` : "");

/** Joins the pages of each document, and then the languages that differ in just the same way. */
function byLanguages(documents: Shape<"DocumentDifferences">[]) {
  const whole = [...Map.groupBy(documents, ({ path }) => path).values()].map((parts) => ({
    language: parts[0]?.language,
    differences: parts.flatMap((part) => part.differences),
  }));
  return [...Map.groupBy(whole, ({ differences }) => JSON.stringify(differences)).values()].map((same) => ({
    languages: new Intl.ListFormat("en").format(same.flatMap(({ language }) => language ?? [])),
    differences: same[0]?.differences ?? [],
  }));
}

export function Differences({ documents, unfold }: { documents: Shape<"DocumentDifferences">[]; unfold: () => void }) {
  return (
    <>
      {byLanguages(documents).map(({ languages, differences }) => {
        const labels = differences.map(labelOf);
        return (
          <div key={languages} class="review-differences">
            {languages && <b>{languages}</b>}
            {differences.map((difference, place) => (
              <Fragment key={place}>
                {labels[place] && labels[place] !== labels[place - 1] && <small>{labels[place]}</small>}
                <p class={difference.kind === "code" ? "review-code" : undefined} dir={difference.pieces && "auto"}>
                  <Content difference={difference} unfold={unfold} />
                </p>
              </Fragment>
            ))}
          </div>
        );
      })}
    </>
  );
}
