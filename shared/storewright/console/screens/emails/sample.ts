// A mail declares no fields, so the form for its sample is made from the sample's own values.

import type { Values } from "../../client/http";
import type { Declared, DeclaredValue } from "../../fields/declared";

function declarationLike(value: unknown): DeclaredValue {
  if (Array.isArray(value)) return { kind: "list", of: declarationLike(value[0]) };
  if (value && typeof value === "object") return { kind: "object", fields: fieldsLike(value as Values) };
  if (typeof value === "number" || typeof value === "boolean") return { kind: typeof value };
  return { kind: typeof value === "string" && value.includes("\n") ? "textarea" : "text" };
}

export const fieldsLike = (values: Values): Declared[] =>
  Object.entries(values).map(([key, value]) => ({ key, ...declarationLike(value) }));
