// The stored values behind the parts of a page.

import { read } from "../../client/api";
import type { Shape, Values } from "../../client/http";
import { can, locales } from "../../client/store";
import { type At, useDraft, valueAt } from "../../drafts/draft";
import { languageName, words } from "../../ui/words";

export type Source = Shape<"PageSource">;

export const isEntry = (path: string) => locales.value.includes(path.split("/")[0] ?? "");

export function mayEdit({ path, isHeldBack }: Source) {
  if (isHeldBack) return false;
  if (path.startsWith("store/")) return can("settings.write");
  return can(isEntry(path) || path === "setup/translations" ? "content.write" : "templates.write");
}

export const isTypable = (source: Source) => ["text", "menu", "template"].includes(source.kind) && mayEdit(source);

/** The first edit of a page that is not translated makes its translation, from the original. */
export function useSourceDraft({ path, original }: Pick<Source, "path" | "original">) {
  const startFrom = async () => {
    const { status: _status, publishAt: _publishAt, ...values } = (original && (await read(original))) || {};
    return values;
  };
  return useDraft(path, original ? { startFrom } : {});
}

export const originalOf = (path: string) => path.replace(/^[^/]+/, locales.value[0]);

export const useEntryDraft = (path: string) =>
  useSourceDraft({ path, original: originalOf(path) === path ? undefined : originalOf(path) });

/** Whether the value is still the one that was clicked. A colleague may have moved a list's items since. */
export function isAsShown({ kind, path, at, text }: Source, values: Values) {
  const value = valueAt(values, at);
  if (kind === "menu") return valueAt(values, at.slice(0, 2)) !== undefined;
  if (kind === "section") return valueAt(value, ["id"]) === text;
  if (kind === "picture") return (valueAt(value, ["src"]) ?? value) === text;
  if (kind === "rich") return typeof value === "string";
  // A word of the site that nobody has changed is not stored.
  return value === text || (value === undefined && !isEntry(path));
}

/** The innermost item of a list that holds the value. */
export function itemAround({ at }: Source): At | undefined {
  const depth = at.findLastIndex((step) => typeof step === "number");
  return depth < 0 ? undefined : at.slice(0, depth + 1);
}

export function nameOf({ kind, path, at, text }: Source) {
  if (kind === "menu") return "Menu link";
  if (kind === "template") return "Fixed text";
  if (kind === "section") return words(text);
  if (path === "setup/translations") return "The site's wording";
  if (path.startsWith("store/")) return "The site's name";
  const keys = at.filter((step) => typeof step === "string" && step !== "value" && !locales.value.includes(step));
  return words(String(keys.at(-1)));
}

/** Says what an edit reaches. */
export function reachOf(source: Source) {
  const { path, at, title } = source;
  const hasLanguages = locales.value.length > 1;
  if (source.kind === "template") return `${reachOfTemplate(path)}${hasLanguages ? ", in every language" : ""}`;
  if (!isEntry(path)) {
    const locale = at.find((step) => locales.value.includes(String(step)));
    return `Everywhere on the site${hasLanguages && locale ? `, in ${languageName(String(locale))}` : ""}`;
  }
  const language = languageName(path.split("/")[0] ?? "");
  const entry = `In “${title || words(path.split("/")[2] ?? "")}”`;
  if (source.isHeldBack) return `${entry}. Its ${language} version is not published, so the original shows here`;
  if (source.isShared) return `${entry}, shared by all languages`;
  if (source.original) return `${entry}. Editing starts its ${language} translation`;
  return hasLanguages ? `${entry}, in ${language}` : entry;
}

export function reachOfTemplate(path: string) {
  const name = path.replace(/^(templates\/web|elements)\//, "");
  if (path.startsWith("elements/")) return `Wherever “${words(name)}” is used`;
  if (name === "layout") return "On every page";
  return name.startsWith("general/")
    ? "On this page only"
    : `On all ${words(name).toLowerCase()} that share this design`;
}
