// Field declarations, as a person changes them. Keys that no control here knows are kept.

import { type Declared, type DeclaredValue, itemOf } from "../declared";
import type { CONTROL_OF } from "../kinds";

export type Declaration = Declared & { private?: boolean };

/** In the order in which they are offered. A list is any of them with "several values". */
export const KIND_NAMES: Record<Exclude<keyof typeof CONTROL_OF, "list">, string> = {
  text: "Short text",
  textarea: "Long text",
  html: "Formatted text",
  number: "Number",
  money: "Price",
  boolean: "Yes or no",
  select: "Choice",
  date: "Date",
  datetime: "Date and time",
  image: "Picture",
  file: "File",
  embed: "Video, map or audio",
  url: "Link",
  email: "E-mail address",
  color: "Colour",
  icon: "Icon",
  reference: "Another entry",
  object: "Group of fields",
  element: "Element",
  form: "Form for visitors",
  seo: "Search engine listing",
  jsonld: "Structured data",
};

/** What one value of the field is. Undefined for a list that does not say. */
const oneOf = (field: DeclaredValue) => (field.kind === "list" ? itemOf(field) : field);

export function kindInWords(field: DeclaredValue): string {
  if (field.kind !== "list") return KIND_NAMES[field.kind as keyof typeof KIND_NAMES] ?? field.kind;
  const item = oneOf(field);
  return item ? `${kindInWords(item)}, several` : "List";
}

/** The fields inside a group, or inside each group of a list. */
export function membersOf(field: DeclaredValue) {
  const item = oneOf(field);
  return item?.kind === "object" ? [...(item.fields ?? [])] : undefined;
}

export type Rearrange = (fields: Declaration[]) => Declaration[];

/** Changes the fields that are inside the groups with these keys. */
export function inside([key, ...deeper]: string[], change: Rearrange): Rearrange {
  if (key === undefined) return change;
  const within = (field: Declaration) => {
    const fields = inside(deeper, change)(membersOf(field) ?? []);
    return field.of ? { ...field, of: { ...field.of, fields } } : { ...field, fields };
  };
  return (fields) => fields.map((field) => (field.key === key ? within(field) : field));
}

export interface Shape {
  /** "" leaves a list's items undeclared. */
  kind: string;
  isList: boolean;
  options: readonly string[];
  collection: string;
}

export function shapeOf(field: DeclaredValue): Shape {
  const item = oneOf(field);
  return {
    kind: item?.kind ?? "",
    isList: field.kind === "list",
    options: item?.options ?? [],
    collection: item?.collection_ref ?? "",
  };
}

export function withShape(field: Declaration, { kind, isList, options, collection }: Shape): Declaration {
  const before = oneOf(field);
  const { of, fields, options: _, collection_ref, ...common } = field;
  const item: DeclaredValue = {
    kind,
    ...(kind === "select" && { options }),
    ...(kind === "reference" && collection && { collection_ref: collection }),
    ...(kind === "object" && { fields: before?.fields ?? [] }),
    ...(kind === "list" && { of: before?.of, fields: before?.fields }),
  };
  if (!isList) return { ...common, ...item };
  return { ...common, kind: "list", ...(kind && { of: of?.kind === kind ? { ...of, ...item } : item }) };
}

/** "Délai de livraison" gives "delaiDeLivraison". A name in another script gives `otherwise`. */
export function keyFor(label: string, taken: string[], otherwise = "field") {
  const plain = label.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("ß", "ss").toLowerCase();
  const [first = otherwise, ...rest] = plain.replace(/^[^a-z]+/, "").match(/[a-z0-9]+/g) ?? [];
  const key = first + rest.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  return untaken(key.slice(0, 40), taken);
}

export function untaken(key: string, taken: string[]) {
  let count = 1;
  while (taken.includes(count > 1 ? key + count : key)) count += 1;
  return count > 1 ? key + count : key;
}

export function moved<Item>(items: Item[], from: number, step: number) {
  const item = items[from];
  const to = from + step;
  return item === undefined || to < 0 || to >= items.length ? items : items.toSpliced(from, 1).toSpliced(to, 0, item);
}

export const linesOf = (text: string) => [...new Set(text.split("\n").map((line) => line.trim()))].filter(Boolean);
