// The control for a form that visitors fill in.

import { useRef } from "preact/hooks";
import { Button } from "../../ui/button";
import { ask, showDialog } from "../../ui/dialog";
import { Field } from "../../ui/form";
import { Icon } from "../../ui/icon";
import { words } from "../../ui/words";
import { moved } from "../declaring/declarations";
import { FieldRow } from "../declaring/field-row";
import { ANSWER_KINDS, type FormDefinition, MAX_QUESTIONS, type Question } from "./inputs";
import { QuestionDialog } from "./question-dialog";

interface Props {
  label: string;
  value: unknown;
  /** Undefined when the last question has gone, since a form needs one. */
  onChange: (form: FormDefinition | undefined) => void;
  readOnly?: boolean;
  /** The form around it shows the label itself. */
  isLabelHidden?: boolean;
}

const nameOf = (question: Question) => question.label || words(question.key);

export function FormBuilder({ label, value, onChange, readOnly, isLabelHidden }: Props) {
  const form = (value ?? {}) as FormDefinition;
  const questions = form.fields ?? [];
  // A dialog's answer goes into the form as it is by then.
  const latest = useRef({ form, onChange });
  latest.current = { form, onChange };
  const rearrange = (change: (now: Question[]) => Question[]) => {
    const { form, onChange } = latest.current;
    const fields = change(form.fields ?? []);
    onChange(fields.length ? { ...form, fields } : undefined);
  };
  const put = (question: Question) =>
    rearrange((now) => {
      const index = now.findIndex(({ key }) => key === question.key);
      return index < 0 ? [...now, question] : now.with(index, question);
    });
  const open = (question?: Question) =>
    showDialog((close) => (
      <QuestionDialog question={question} taken={questions.map(({ key }) => key)} onSubmit={put} onClose={close} />
    ));
  const remove = (question: Question) =>
    ask({
      title: `Remove “${nameOf(question)}”?`,
      verb: "Remove question",
      isDangerous: true,
      body: (
        <p>
          Answers that visitors have sent are kept.{questions.length === 1 && " The form goes with its last question."}
        </p>
      ),
      onSubmit: () => rearrange((now) => now.filter(({ key }) => key !== question.key)),
    });
  const text = (key: Exclude<keyof FormDefinition, "fields">, name: string, hint?: string) => (
    <Field label={name} hint={hint}>
      <input
        dir="auto"
        readOnly={readOnly}
        value={form[key] ?? ""}
        onInput={(event) => onChange({ ...form, [key]: event.currentTarget.value || null })}
      />
    </Field>
  );
  return (
    <fieldset class="stack">
      <legend class={isLabelHidden ? "unseen" : undefined}>{label}</legend>
      <div class="declared">
        <ul>
          {questions.map((question, index) => (
            <FieldRow
              key={question.key}
              name={nameOf(question)}
              detail={`${ANSWER_KINDS[question.kind ?? "text"]}${question.required ? " · required" : ""}`}
              index={index}
              count={questions.length}
              onEdit={readOnly ? undefined : () => open(question)}
              onMove={(step) => rearrange((now) => moved(now, index, step))}
              onRemove={() => remove(question)}
            />
          ))}
        </ul>
        {!readOnly && questions.length < MAX_QUESTIONS && (
          <Button class="small" onClick={() => open()}>
            <Icon name="plus" />
            Add a question
          </Button>
        )}
      </div>
      {questions.length > 0 && (
        <>
          {text("submit", "Words on the button")}
          {text("success", "Message after sending")}
          <details>
            <summary>Where the answers go</summary>
            <div class="columns">
              {text("name", "Filed under", "One word, the same in every language.")}
              {text("notice", "Mail template", "Leave it empty for the usual notice.")}
            </div>
          </details>
        </>
      )}
    </fieldset>
  );
}
