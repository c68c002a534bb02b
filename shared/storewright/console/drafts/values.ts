// Reading and changing a place inside a document. Nothing here alters its arguments.

import type { Values } from "../client/http";

/** The keys and list places that lead to a value, such as `["variants", 2, "price"]`. */
export type At = readonly (string | number)[];

export const isObject = (value: unknown): value is Values =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Null counts as absent, and the order of keys does not count. */
export function same(left: unknown, right: unknown): boolean {
  if ((left ?? null) === (right ?? null)) return true;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, place) => same(item, right[place]));
  }
  if (!isObject(left) || !isObject(right)) return false;
  return Object.keys({ ...left, ...right }).every((key) => same(left[key], right[key]));
}

export function valueAt(value: unknown, at: At): unknown {
  let found = value;
  for (const step of at) {
    if (Array.isArray(found)) found = found[Number(step)];
    else found = isObject(found) ? found[step] : undefined;
  }
  return found;
}

/** Makes what is missing on the way. Undefined removes a key, or a list's item. */
export function withValue(current: unknown, [step, ...rest]: At, value: unknown): unknown {
  if (step === undefined) return value;
  if (value === undefined && valueAt(current, [step, ...rest]) === undefined) return current;
  const inner = withValue(valueAt(current, [step]), rest, value);
  if (Array.isArray(current) || (typeof step === "number" && !isObject(current))) {
    const items: unknown[] = Array.isArray(current) ? current : [];
    return inner === undefined ? items.toSpliced(Number(step), 1) : items.toSpliced(Number(step), 1, inner);
  }
  const members: Values = { ...(isObject(current) ? current : {}), [step]: inner };
  if (inner === undefined) delete members[step];
  return members;
}
