// Controls for one setting each. They save by themselves.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type At, type Draft, valueAt } from "../../../drafts/draft";
import { WhoElse } from "../../../live/presence";
import { Field } from "../../../ui/form";
import { Loaded } from "../../../ui/loaded";
import type { Option } from "./names";
import { Options } from "./options";
import "./parts.css";

export const WhenLoaded = ({ draft, children }: { draft: Draft; children: ComponentChildren }) => (
  <Loaded
    query={{ data: draft.isLoading ? undefined : true, error: draft.isLoading && draft.error, reload: draft.reload }}
  >
    {() => (
      <>
        {children}
        <p class="muted">
          Changes here are saved as you make them, and reach the live site when you publish.{" "}
          <WhoElse path={draft.path} />
        </p>
      </>
    )}
  </Loaded>
);

interface Props {
  draft: Draft;
  at: At;
  label: string;
  hint?: string;
}

const textAt = (draft: Draft, at: At) => String(valueAt(draft.values, at) ?? "");

export function TextSetting({ draft, at, label, hint, rows }: Props & { rows?: number }) {
  const control = {
    dir: "auto" as const,
    value: textAt(draft, at),
    onInput: (event: { currentTarget: { value: string } }) => draft.set(at, event.currentTarget.value || undefined),
  };
  return (
    <Field label={label} hint={hint} problem={draft.problemAt(at)}>
      {rows ? <textarea rows={rows} {...control} /> : <input {...control} />}
    </Field>
  );
}

export function NumberSetting({ draft, at, label, hint, placeholder }: Props & { placeholder?: string }) {
  const stored = textAt(draft, at);
  // "6.50" stays as it was typed, for as long as the setting is what that gave.
  const [typed, setTyped] = useState({ text: stored, gave: stored, isBad: false });
  const isCurrent = typed.gave === stored;
  const take = ({ value, validity }: HTMLInputElement) => {
    if (validity.badInput) return setTyped({ text: value, gave: stored, isBad: true });
    const number = value === "" ? undefined : Number(value);
    setTyped({ text: value, gave: String(number ?? ""), isBad: false });
    draft.set(at, number);
  };
  return (
    <Field label={label} hint={hint} problem={isCurrent && typed.isBad ? "Type a number." : draft.problemAt(at)}>
      <input
        type="number"
        min={0}
        step="any"
        placeholder={placeholder}
        value={isCurrent ? typed.text : stored}
        onInput={(event) => take(event.currentTarget)}
      />
    </Field>
  );
}

/** `unset` is what having none means. */
export function SelectSetting({ draft, at, label, hint, of, unset }: Props & { of: () => Option[]; unset: string }) {
  const value = textAt(draft, at);
  return (
    <Field label={label} hint={hint} problem={draft.problemAt(at)}>
      <select value={value} onChange={(event) => draft.set(at, event.currentTarget.value || undefined)}>
        <option value="">{unset}</option>
        <Options of={of} chosen={value} />
      </select>
    </Field>
  );
}
