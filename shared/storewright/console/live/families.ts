import { locales } from "../client/store";

/** The same for an entry's documents in all languages. Any other document is a family of its own. */
export function familyOf(path: string) {
  const [first = "", ...rest] = path.split("/");
  return locales.peek().includes(first) ? `*/${rest.join("/")}` : path;
}
