// A question on which a turn waits, and the line that it leaves in the transcript.

import { Fragment } from "preact";
import { plainly } from "../client/problems";
import { Review } from "../review/review";
import { Button } from "../ui/button";
import { words } from "../ui/words";
import { type Offered, PICKERS } from "./pickers";
import type { Card, Turn } from "./turns";

type Answer = (value: unknown) => void;

const pickerOf = (card: Card) => (card.kind === "picker" ? PICKERS[card.name] : undefined);
const offeredOn = (card: Card) => card.args as Offered;

function titleOf(card: Card) {
  const picker = pickerOf(card);
  return picker ? offeredOn(card).question || picker.title : (card.title ?? words(card.name));
}

// The next card may be under the pointer by the second click of a double click.
const ignoreSecondClick = (event: MouseEvent) => {
  if (event.detail > 1 && event.target instanceof HTMLButtonElement) event.stopPropagation();
};

export function WaitingCard({ card, answer }: { card: Card; answer: Answer }) {
  const picker = pickerOf(card);
  const title = titleOf(card);
  return (
    <fieldset class="chat-card" aria-label={picker ? title : "Confirmation"} onClickCapture={ignoreSecondClick}>
      <b dir="auto">{picker ? title : `Allow this? ${title}`}</b>
      {picker ? <picker.Choices offered={offeredOn(card)} answer={answer} /> : <Confirm card={card} answer={answer} />}
    </fieldset>
  );
}

function Confirm({ card: { reasons = [], review, args, paths = [] }, answer }: { card: Card; answer: Answer }) {
  const given = Object.entries(args).filter(([key]) => !/^(path|paths|rev|env)$|Id$/.test(key));
  return (
    <>
      {reasons.map((reason) => (
        <small key={reason}>{plainly(reason)}</small>
      ))}
      {review ? (
        <section class="chat-review" aria-label="What it would change" tabIndex={0}>
          <Review of={review.of} summary={false} openLines={1} />
        </section>
      ) : (
        given.length + paths.length > 0 && (
          <details>
            <summary>Details</summary>
            <dl class="facts">
              {paths.length > 0 && (
                <>
                  <dt>Concerns</dt>
                  <dd>{paths.map(plainly).join(", ")}</dd>
                </>
              )}
              {given.map(([key, value]) => (
                <Fragment key={key}>
                  <dt>{words(key)}</dt>
                  <dd dir="auto">{String(value)}</dd>
                </Fragment>
              ))}
            </dl>
          </details>
        )
      )}
      <div class="row">
        <Button class="primary" onClick={() => answer("allow")}>
          Allow
        </Button>
        <Button onClick={() => answer("deny")}>Deny</Button>
      </div>
    </>
  );
}

function answerInWords(card: Card, { answer, message, files }: Turn) {
  if (!answer) return (message || files.length > 0) && card.kind === "confirm" ? "Not done" : undefined;
  const { value = "Answered" } = answer;
  if (card.kind === "confirm") return value === "allow" ? "Allowed" : "Denied";
  return pickerOf(card)?.shown?.(value, offeredOn(card)) ?? ([value].flat().join(", ") || "None of them");
}

/** `next` is the turn that followed the card. */
export function PastCard({ card, next }: { card: Card; next: Turn }) {
  const answer = answerInWords(card, next);
  return (
    <div class="chat-answered">
      <span dir="auto">{titleOf(card)}</span> {answer && <b dir="auto">{answer}</b>}
    </div>
  );
}
