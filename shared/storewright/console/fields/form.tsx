import type { Values } from "../client/http";
import type { At, Draft } from "../drafts/draft";
import { Field } from "../ui/form";
import { type Declared, labelOf } from "./declared";

export type { Declared } from "./declared";

export interface FieldsFormProps {
  fields: readonly Declared[];
  values: Values;
  /** `at` is within `values`. Undefined removes a key or a list's item. */
  onSet: (at: At, value: unknown) => void;
  locale?: string;
  schemaId?: string;
  readOnly?: boolean;
  draft?: Draft;
  within?: At;
}

export const FieldsForm = ({ fields, values, onSet }: FieldsFormProps) => (
  <div class="stack">
    {fields.map((field) => (
      <Field key={field.key} label={labelOf(field)}>
        <input value={String(values[field.key] ?? "")} onInput={(event) => onSet([field.key], event.currentTarget.value)} />
      </Field>
    ))}
  </div>
);
