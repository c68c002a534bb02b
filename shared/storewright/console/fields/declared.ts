// What a schema or an element says of its fields.

import { isObject } from "../drafts/values";
import { words } from "../ui/words";
import { CONTROL_OF } from "./kinds";

export type Control = (typeof CONTROL_OF)[keyof typeof CONTROL_OF];

export interface DeclaredValue {
  kind: string;
  label?: string;
  required?: boolean;
  general?: boolean;
  translate?: boolean;
  options?: readonly string[];
  collection_ref?: string;
  fields?: readonly Declared[];
  of?: DeclaredValue;
  /** The console's own: words under the control. */
  hint?: string;
  /** The console's own: an emptied control keeps its key, since nothing else says that it is there. */
  isUndeclared?: boolean;
}

export interface Declared extends DeclaredValue {
  key: string;
}

export const labelOf = (field: Declared) => field.label || words(field.key);

/** What a list holds, if it says. */
export const itemOf = (list: DeclaredValue): DeclaredValue | undefined =>
  list.of ?? (list.fields?.length ? { kind: "object", fields: list.fields } : undefined);

const CONTROLS: Record<string, Control | undefined> = CONTROL_OF;

export const controlOf = (field: DeclaredValue) => CONTROLS[field.kind] ?? "text";

/** What a value would be declared as, for one that nothing declares. */
export function kindOf(value: unknown): string {
  if (typeof value === "number" || typeof value === "boolean") return typeof value;
  if (Array.isArray(value)) return "list";
  if (!isObject(value)) return "textarea";
  if (value.type === "html" || value.type === "element") return value.type;
  if (typeof value.src !== "string") return "object";
  return "alt" in value || /\.(avif|gif|jpe?g|png|svg|webp)$/i.test(value.src) ? "image" : "file";
}

const HOLDS: Partial<Record<Control, string[]>> = {
  richText: ["html"],
  number: ["number"],
  checkbox: ["boolean"],
  image: ["image", "file"],
  file: ["image", "file"],
  list: ["list"],
  placement: ["element"],
  object: ["object", "image", "file", "html", "element"],
  seo: ["object"],
  json: ["object", "list"],
};

/** Whether the field's control can show this value. One that was stored under an earlier kind may not fit. */
export const fits = (field: DeclaredValue, value: unknown) =>
  value == null || (HOLDS[controlOf(field)] ?? ["textarea"]).includes(kindOf(value));

/** What a new item of a list is at first. The store takes no null there. */
export function blankOf(field: DeclaredValue): unknown {
  const blanks: Partial<Record<Control, unknown>> = {
    richText: { type: "html", value: "" },
    number: 0,
    checkbox: false,
    date: new Date().toLocaleDateString("sv"),
    datetime: new Date().toISOString(),
    select: field.options?.[0],
    file: { src: "" },
    object: {},
    seo: {},
    json: {},
    list: [],
  };
  return blanks[controlOf(field)] ?? "";
}
