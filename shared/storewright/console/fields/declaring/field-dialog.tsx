// Asks what one field is.

import { useState } from "preact/hooks";
import { Problem } from "../../client/problems";
import { same } from "../../drafts/draft";
import { useCollections } from "../../entries/picker";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { Choice, Field, Form } from "../../ui/form";
import { words } from "../../ui/words";
import { type Declaration, KIND_NAMES, keyFor, linesOf, shapeOf, withShape } from "./declarations";

const KEY = /^[\p{L}_][\p{L}\p{N}_-]{0,63}$/u;
const FLAGS = {
  required: ["Required", undefined],
  general: ["The same in every language", "It is filled in once, and not translated."],
  private: ["Private", "Never searched, filtered by, or put in feeds."],
} as const;
export type Flag = keyof typeof FLAGS;

interface Props {
  /** Undefined for a new one. */
  field: Declaration | undefined;
  /** The keys that it cannot have. */
  taken: string[];
  flags: Flag[];
  /** Why its key and kind cannot change, if they cannot. */
  whyFixed: string | undefined;
  /** What becomes of the values when its key or kind changes. */
  consequence: string;
  loadValues: () => Promise<string[]>;
  /** `edit` changes only what the person changed, so it can be applied to the field as it is by then. */
  onSubmit: (edit: (field: Declaration) => Declaration) => unknown;
  onClose: () => void;
}

function CollectionChoice({ value, onChange }: { value: string; onChange: (key: string) => void }) {
  const collections = useCollections().data ?? [];
  return (
    <Field label="From the collection">
      <select required value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {!collections.some(({ key }) => key === value) && <option value={value}>{words(value) || "Choose…"}</option>}
        {collections.map(({ key, label }) => (
          <option key={key} value={key}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function FieldDialog({ field, taken, flags, whyFixed, consequence, loadValues, onSubmit, onClose }: Props) {
  const first: Declaration = field ?? { key: "", kind: "text" };
  const firstLabel = first.label || words(first.key);
  const [label, setLabel] = useState(firstLabel);
  const [typedKey, setKey] = useState(field?.key);
  const [chosen, setShape] = useState(shapeOf(first));
  const [optionsText, setOptionsText] = useState(chosen.options.join("\n"));
  const shape = {
    ...chosen,
    options: optionsText === shapeOf(first).options.join("\n") ? shapeOf(first).options : linesOf(optionsText),
  };
  const chooseKind = async (kind: string) => {
    setShape({ ...shape, kind });
    if (kind !== "select" || optionsText) return;
    // The person can still type them, so a failure needs no words.
    const values = await loadValues().catch(() => []);
    setOptionsText((typed) => typed || values.join("\n"));
  };
  const key = typedKey?.trim() ?? (label && keyFor(label, taken));
  const isReshaped = field && (key !== field.key || shape.kind !== shapeOf(field).kind);

  async function submit(form: FormData) {
    if (!KEY.test(key)) throw new Problem("The name in templates takes letters, digits, _ and -, and a letter first.");
    if (taken.includes(key)) throw new Problem(`Another field is called “${key}” in templates.`);
    if (shape.kind === "select" && !shape.options.length) throw new Problem("Give at least one option.");
    const switched = flags.filter((flag) => form.has(flag) !== Boolean(first[flag]));
    await onSubmit((now) => ({
      ...(same(shape, shapeOf(first)) ? now : withShape(now, shape)),
      ...Object.fromEntries(switched.map((flag) => [flag, form.has(flag)])),
      ...(label.trim() !== firstLabel && { label: label.trim() }),
      key,
    }));
    onClose();
  }

  return (
    <Dialog title={field ? `Edit “${firstLabel}”` : "New field"} onClose={onClose}>
      <Form
        verb={field ? "Save field" : "Add field"}
        onSubmit={submit}
        actions={<Button onClick={onClose}>Cancel</Button>}
      >
        <Field label="Name">
          <input required dir="auto" value={label} onInput={(event) => setLabel(event.currentTarget.value)} />
        </Field>
        <Field label="Kind" hint={whyFixed}>
          <select
            value={shape.kind}
            disabled={Boolean(whyFixed)}
            onChange={(event) => chooseKind(event.currentTarget.value)}
          >
            {!(shape.kind in KIND_NAMES) && <option value={shape.kind}>{shape.kind ? "List" : "Anything"}</option>}
            {Object.entries(KIND_NAMES).map(([kind, name]) => (
              <option key={kind} value={kind}>
                {name}
              </option>
            ))}
          </select>
        </Field>
        {shape.kind === "select" && (
          <Field label="Options" hint="One on each line.">
            <textarea
              rows={4}
              dir="auto"
              value={optionsText}
              onInput={(event) => setOptionsText(event.currentTarget.value)}
            />
          </Field>
        )}
        {shape.kind === "reference" && (
          <CollectionChoice value={shape.collection} onChange={(collection) => setShape({ ...shape, collection })} />
        )}
        <Choice
          label="Several values, in a list"
          checked={shape.isList}
          disabled={Boolean(whyFixed) || !shape.kind}
          onChange={(isList) => setShape({ ...shape, isList })}
        />
        {flags.map((flag) => (
          <Choice
            key={flag}
            name={flag}
            label={FLAGS[flag][0]}
            detail={FLAGS[flag][1]}
            defaultChecked={Boolean(first[flag])}
          />
        ))}
        <Field label="Name in templates" hint="Visitors and editors never see it.">
          <input
            dir="ltr"
            value={key}
            disabled={Boolean(whyFixed)}
            onInput={(event) => setKey(event.currentTarget.value)}
          />
        </Field>
        {isReshaped && <p class="notice">{consequence}</p>}
      </Form>
    </Dialog>
  );
}
