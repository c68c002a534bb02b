// What a schema or an element says of its fields.

import { words } from "../ui/words";

export interface DeclaredValue {
  kind: string;
  label?: string;
  required?: boolean;
  general?: boolean;
  options?: readonly string[];
  collection_ref?: string;
  fields?: readonly Declared[];
  of?: DeclaredValue;
  /** The console's own: words under the control. */
  hint?: string;
}

export interface Declared extends DeclaredValue {
  key: string;
}

export const labelOf = (field: Declared) => field.label || words(field.key);

/** What a list holds, if it says. */
export const itemOf = (list: DeclaredValue): DeclaredValue | undefined =>
  list.of ?? (list.fields?.length ? { kind: "object", fields: list.fields } : undefined);
