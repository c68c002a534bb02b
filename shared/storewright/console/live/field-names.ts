// Fields by the labels that this tab's forms give them, for what speaks of a field away from its box.

import { words } from "../ui/words";
import { familyOf } from "./families";

const labels = new Map<string, string>();

export const noteFieldName = (path: string, key: string, label: string) =>
  void labels.set(`${familyOf(path)}#${key}`, label);

/** `key` is dotted. */
export const fieldName = (path: string, key: string) =>
  labels.get(`${familyOf(path)}#${key}`) ?? words(key.split(".").at(-1) ?? "");
