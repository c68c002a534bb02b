// A draft's document, fields and values, as a person would name them.

import { fieldName } from "../live/field-names";
import { words } from "../ui/words";
import type { OpenDraft } from "./open-draft";
import { isObject, valueAt } from "./values";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " ", "#39": "'" };
const CONTEXT_CHARACTERS = 80;
const SETTINGS: Record<string, string> = { "setup/web": "Site settings", "setup/commerce": "Shop settings" };
const UNNAMED_STEPS = ["value", "data"];

export function titleOf(draft: OpenDraft) {
  const { title, name } = draft.shown.value.values;
  const given = [title, name].find((each): each is string => typeof each === "string" && each.trim() !== "");
  return given ?? SETTINGS[draft.path] ?? words(draft.path.split("/").at(-1) ?? "");
}

/** Turns "variants.1.price" into "Variants › large › Price". An item with nothing to call it by has its number. */
export function labelOf(draft: OpenDraft, key: string) {
  const steps = key.split(".");
  const named = steps.map((step, depth) => {
    const at = steps.slice(0, depth + 1);
    if (/^\d+$/.test(step)) return nameOfItem(valueAt(draft.shown.value.values, at)) || Number(step) + 1;
    return depth && UNNAMED_STEPS.includes(step) ? "" : fieldName(draft.path, at.join("."));
  });
  return named.filter(Boolean).join(" › ");
}

function nameOfItem(item: unknown) {
  if (!isObject(item)) return "";
  const names = isObject(item.options) ? Object.values(item.options) : [item.title ?? item.name ?? item.label];
  return names.filter((name) => typeof name === "string").join(" / ");
}

const withoutTags = (html: string) =>
  html
    .replace(/<\/(p|li|h\d|tr|div|blockquote)>|<br\b[^>]*>/g, "\n")
    .replace(/<[^>]*>/g, "")
    .replace(/&(#?\w+);/g, (entity, name: string) => ENTITIES[name] ?? entity)
    .replace(/\n\s*\n/g, "\n")
    .trim();

export function textOf(value: unknown, key = ""): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value)) return value.map((item) => textOf(item)).join("\n");
  if (!isObject(value)) return key.endsWith(".value") ? withoutTags(String(value)) : String(value);
  if (value.type === "html") return withoutTags(String(value.value));
  return Object.entries(value)
    .map(([name, member]) => (UNNAMED_STEPS.includes(name) ? textOf(member) : `${words(name)}: ${textOf(member)}`))
    .join("\n");
}

/** The words in which a text differs from another, with a little of what stands around them. */
export function differing(text: string, other: string) {
  const own = text.split(/(\s+)/);
  const others = other.split(/(\s+)/);
  const shortest = Math.min(own.length, others.length);
  let head = 0;
  while (head < shortest && own[head] === others[head]) head++;
  let tail = 0;
  while (tail < shortest - head && own.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const before = own.slice(0, head).join("");
  const after = own.slice(own.length - tail).join("");
  return {
    before: before.length > CONTEXT_CHARACTERS ? `…${before.slice(-CONTEXT_CHARACTERS)}` : before,
    changed: own.slice(head, own.length - tail).join(""),
    after: after.length > CONTEXT_CHARACTERS ? `${after.slice(0, CONTEXT_CHARACTERS)}…` : after,
  };
}
