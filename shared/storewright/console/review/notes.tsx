// What a reviewed publish takes along, and what it would break.

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { core } from "../client/api";
import type { Shape } from "../client/http";
import { plainly } from "../client/problems";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { counted } from "../ui/words";

type Trial = Shape<"Published">;
const CHECKED_BY_DRY_RUN = 200;

export function Listed({ heading, items, tone = "" }: { heading: string; items: ComponentChildren[]; tone?: string }) {
  if (!items.length) return null;
  return (
    <div class={`notice ${tone}`}>
      <b>{heading}</b>
      <ul class="review-list">
        {items.map((item, place) => (
          <li key={place}>{item}</li>
        ))}
      </ul>
    </div>
  );
}

export function TakenAlong({ trial: { alsoPublishes = [], brings = [] } }: { trial: Trial }) {
  const reasons = (needed: Shape<"Needed">[]) => needed.map(({ why }) => plainly(why));
  return (
    <>
      <Listed heading="This also changes other pages" items={reasons(alsoPublishes)} />
      {brings.length > 0 && <p class="muted">{reasons(brings).join(" ")}</p>}
    </>
  );
}

const fault = ({ title, morePages, message }: Shape<"Break">) =>
  `${title}${morePages ? ` and ${counted(morePages, "more page")}` : ""}: ${plainly(message)}`;

/** A large publish comes with no page checked, so its first few are checked once it is shown. */
export function Breakage({ trial, reviewId }: { trial: Trial; reviewId: string }) {
  const [{ breaks, note, cursor }, setChecked] = useState({
    breaks: trial.breaks ?? [],
    note: trial.unchecked && "Not every page that this may change has been checked.",
    cursor: trial.breaksCursor,
  });
  const { run, isBusy } = useAction();
  const check = () =>
    run(async () => {
      const page = await core("/project/review/breaks", { reviewId, cursor });
      setChecked({
        breaks: [...breaks, ...page.breaks],
        note: `Checked ${page.checked.toLocaleString()} of the ${counted(page.total, "page")} that this may change.`,
        cursor: page.cursor,
      });
    });
  useEffect(() => {
    if (trial.total > CHECKED_BY_DRY_RUN) void check();
  }, []);
  return (
    <>
      <Listed heading="This would break" items={breaks.map(fault)} tone="bad" />
      {note && (
        <div class="row">
          <span class="muted">{isBusy ? "Checking pages…" : note}</span>
          {cursor && (
            <Button class="small" onClick={check}>
              Check more pages
            </Button>
          )}
        </div>
      )}
    </>
  );
}
