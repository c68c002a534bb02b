// Asks what one question of a form is, and what it accepts.

import { useState } from "preact/hooks";
import { Problem } from "../../client/problems";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { Choice, Field, Form, textOf } from "../../ui/form";
import { words } from "../../ui/words";
import { keyFor, linesOf } from "../declaring/declarations";
import { ANSWER_KINDS, labelOf, type Question, reworded } from "./inputs";

const NUMBERS = ["integer", "number"];
const TEXTS = ["text", "textarea", "email", "tel", "url"];

/** No limit, a date, or a day that is counted from the one on which the form is filled in. */
function DayLimit({ name, label, first }: { name: string; label: string; first: Question["min"] }) {
  const given = typeof first === "string" ? first : "";
  const [way, setWay] = useState(/^today[+-]?/.exec(given)?.[0] ?? (given && "date"));
  return (
    <div class="stack">
      <Field label={label}>
        <select name={`${name}Way`} value={way} onChange={(event) => setWay(event.currentTarget.value)}>
          <option value="">Any day</option>
          <option value="today">Today</option>
          <option value="today+">Days after today</option>
          <option value="today-">Days before today</option>
          <option value="date">A fixed date</option>
        </select>
      </Field>
      {way === "date" && <input name={name} type="date" required aria-label={`${label}: date`} defaultValue={given} />}
      {/[+-]/.test(way) && (
        <input
          name={name}
          type="number"
          min={1}
          max={9999}
          required
          aria-label={`${label}: days`}
          defaultValue={/^today.(\d+)/.exec(given)?.[1]}
        />
      )}
    </div>
  );
}

function limitsOf(form: FormData, kind: string) {
  const [min, max] = ["min", "max"].map((name) => {
    const typed = textOf(form, name);
    if (kind === "date") return textOf(form, `${name}Way`).replace("date", "") + typed || undefined;
    return typed ? Number(typed) : undefined;
  });
  if (typeof min === "number" && typeof max === "number" && min > max)
    throw new Problem("The least number is greater than the greatest.");
  return { min, max };
}

interface Props {
  question: Question | undefined;
  taken: string[];
  onSubmit: (question: Question) => void;
  onClose: () => void;
}

export function QuestionDialog({ question, taken, onSubmit, onClose }: Props) {
  const [kind, setKind] = useState(question?.kind ?? "text");
  const numberOf = (limit: Question["min"]) => (typeof limit === "number" ? String(limit) : "");

  function submit(form: FormData) {
    const label = textOf(form, "label");
    const labels = linesOf(textOf(form, "options"));
    if (kind === "select" && !labels.length) throw new Problem("Give at least one option.");
    const asked: Question = {
      ...question,
      key: question?.key ?? keyFor(label, taken, "answer"),
      kind,
      label,
      hint: textOf(form, "hint") || undefined,
      required: form.has("required") || undefined,
      options: kind === "select" ? reworded(question?.options ?? [], labels) : undefined,
      ...limitsOf(form, kind),
      maxLength: Number(textOf(form, "maxLength")) || undefined,
      pattern: textOf(form, "pattern") || undefined,
    };
    // This leaves out what is undefined.
    onSubmit(JSON.parse(JSON.stringify(asked)));
    onClose();
  }

  return (
    <Dialog title={question ? "Edit the question" : "New question"} onClose={onClose}>
      <Form
        verb={question ? "Save question" : "Add question"}
        onSubmit={submit}
        actions={<Button onClick={onClose}>Cancel</Button>}
      >
        <Field label="Question">
          <input name="label" required dir="auto" defaultValue={question?.label || words(question?.key ?? "")} />
        </Field>
        <Field label="Kind of answer">
          <select value={kind} onChange={(event) => setKind(event.currentTarget.value)}>
            {Object.entries(ANSWER_KINDS).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </Field>
        {kind === "select" && (
          <Field label="Options" hint="One on each line.">
            <textarea name="options" rows={4} dir="auto" defaultValue={question?.options?.map(labelOf).join("\n")} />
          </Field>
        )}
        {NUMBERS.includes(kind) && (
          <div class="columns">
            <Field label="At least">
              <input name="min" type="number" step="any" defaultValue={numberOf(question?.min)} />
            </Field>
            <Field label="At most">
              <input name="max" type="number" step="any" defaultValue={numberOf(question?.max)} />
            </Field>
          </div>
        )}
        {kind === "date" && (
          <div class="columns">
            <DayLimit name="min" label="Earliest" first={question?.min} />
            <DayLimit name="max" label="Latest" first={question?.max} />
          </div>
        )}
        <Field label="Help below the question">
          <input name="hint" dir="auto" defaultValue={question?.hint ?? ""} />
        </Field>
        <Choice name="required" label="Must be answered" defaultChecked={Boolean(question?.required)} />
        {TEXTS.includes(kind) && (
          <details>
            <summary>Limits</summary>
            <div class="columns">
              <Field label="Most characters">
                <input
                  name="maxLength"
                  type="number"
                  min={1}
                  max={10_000}
                  defaultValue={numberOf(question?.maxLength)}
                />
              </Field>
              <Field label="Pattern" hint="A regular expression, such as [0-9]{5}.">
                <input name="pattern" dir="ltr" maxLength={500} defaultValue={question?.pattern ?? ""} />
              </Field>
            </div>
          </details>
        )}
      </Form>
    </Dialog>
  );
}
