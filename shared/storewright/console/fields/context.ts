// What every control of a form knows of that form.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Values } from "../client/http";
import type { At, Draft } from "../drafts/draft";
import type { DeclaredValue } from "./declared";

export interface FormSetting {
  /** `at` is within the form's values. Undefined removes a key or a list's item. */
  onSet: (at: At, value: unknown) => void;
  locale?: string;
  /** The schema that says how to size an uploaded picture. */
  schemaId?: string;
  readOnly?: boolean;
  /** With it, the form shows each problem beside its field, and who else is there. */
  draft?: Draft;
  /** Where the form's values are in the draft. */
  within?: At;
  /** What a translation is made from. `outdated` has the dotted keys whose text has changed since. */
  source?: { locale: string; values: Values; outdated?: readonly string[] };
  /** The collection whose tags are suggested. */
  collection?: string;
}

export interface ControlProps {
  field: DeclaredValue;
  label: string;
  value: unknown;
  at: At;
  /** A list or a row around it shows the name. */
  isLabelHidden?: boolean;
}

export const Setting = createContext<FormSetting>({ onSet: () => {} });

export function useControl({ field, at }: Pick<ControlProps, "field" | "at">) {
  const form = useContext(Setting);
  const place = [...(form.within ?? []), ...at];
  const keepsPlace = field.isUndeclared || typeof at.at(-1) === "number";
  return {
    ...form,
    place,
    problem: form.draft?.problemAt(place),
    set: (value: unknown) => form.onSet(at, value),
    /** Removes the key. Where that would take the control away too, it sets `blank`. */
    clear: (blank: unknown = null) => form.onSet(at, keepsPlace ? blank : undefined),
  };
}

export const asText = (value: unknown) => (typeof value === "string" ? value : "");
export const asList = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
