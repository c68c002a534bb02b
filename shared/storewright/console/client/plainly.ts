// The API words its refusals, warnings and findings for programs and models. This rewords them for an owner.

import { languageName, words } from "../ui/words";

type Rewording = [RegExp, string | ((whole: string, ...parts: string[]) => string)];

const WHOLE_MESSAGES: [RegExp, string][] = [
  [/needs the right "|this token lacks/, "Your role does not allow this. Ask an owner."],
  [/you sent rev |is at version \d/, "Someone else has just changed this, so nothing was saved. Look at it again."],
];

const NAMED: Record<string, string> = {
  "setup/web": "the site's settings",
  "setup/commerce": "the shop's settings",
  "setup/design": "the design",
  "setup/brief": "the brief",
  "setup/console": "the console's settings",
};
const KINDS: Record<string, string> = {
  "templates/web": "the template",
  "templates/store": "the mail template",
  elements: "the element",
  schemas: "the fields of",
  services: "the service",
};

const LOCALE = "[a-z]{2,3}(?:-[A-Za-z0-9]{2,8})*";
const NAME = String.raw`[\p{L}\p{N}_*-]+(?:\.[\p{L}\p{N}_-]+)*`;
const FOLDER = `templates/(?:web|store)|elements|schemas|services|setup|store|files|redirects|slugs|${LOCALE}/${NAME}`;
// An address of the site starts with a slash, and stays as it is.
const PATH = new RegExp(String.raw`"?(?<![\p{L}\p{N}/.:@-])(${FOLDER})/((?:${NAME}/)*${NAME})"?`, "gu");

function nameOf(whole: string, folder: string, id: string, defaultLocale: string) {
  const path = `${folder}/${id}`;
  const kept =
    whole.startsWith('"') === whole.endsWith('"')
      ? (name: string) => name
      : (name: string) => whole.replace(path, name);
  const name = `“${words(id.split("/").at(-1) ?? id)}”`;
  if (NAMED[path]) return kept(NAMED[path]);
  if (KINDS[folder]) return kept(`${KINDS[folder]} ${name}`);
  if (folder === "files") return kept(`the file “${id}”`);
  if (folder === "store" || folder === "setup") return kept("the site's settings");
  if (folder === "redirects" || folder === "slugs") return kept("an address");
  const [locale = ""] = folder.split("/");
  return kept(locale === defaultLocale ? name : `${name} (${languageName(locale)})`);
}

/** "variants.2.price" becomes "Variants 3, price". */
function keyInWords(key: string) {
  const parts = key.split(".").filter((part) => part !== "value" && part !== "data" && part !== "values");
  const said = parts.map((part) => (/^\d+$/.test(part) ? ` ${Number(part) + 1}` : `, ${words(part).toLowerCase()}`));
  const text = said.join("").replace(/^,? /, "");
  return `“${text.charAt(0).toUpperCase()}${text.slice(1)}”`;
}

const KEY = String.raw`"([a-z][\w.]*)"`;
const afterKey = (pattern: string, said: (...parts: string[]) => string): Rewording => [
  new RegExp(KEY + pattern, "g"),
  (_, key = "", ...parts) => `${keyInWords(key)} ${said(...parts)}`,
];

const PHRASES: Rewording[] = [
  afterKey(": (?:String|List|Value) should have at least 1 \\w+[^;.]*", () => "cannot be empty"),
  afterKey(": \\w+ should have at (least|most) (\\d+ \\w+)[^;.]*", (end, size) => `takes at ${end} ${size}`),
  afterKey(": String should match pattern '.*?'(?=[;.]( |$))", () => "has characters that it cannot have"),
  afterKey(": Input should be (greater|less) than or equal to ([\\d.-]*\\d)", (way, limit) =>
    way === "greater" ? `must be ${limit} or more` : `must be ${limit} or less`,
  ),
  afterKey(": Input should be greater than ", () => "must be more than "),
  afterKey(": Input should be a valid integer[^;.]*", () => "must be a whole number"),
  afterKey(": Input should be a (?:valid|finite) number[^;.]*", () => "must be a number"),
  afterKey(": Input should be a valid [^;.]*", () => "cannot be that"),
  afterKey(": Input should be ", () => "must be "),
  afterKey(" must be a JSON \\w+", () => "cannot be that"),
  afterKey("(?= (?:is required|must|cannot be empty|takes|is not known))", () => ""),
  [
    /"([a-z]+(?:[A-Z]\w*|\.\w+\.[\w.]+|\.\d+))"/g,
    (whole, key = "") => (/\.[a-z]+\.[a-z]{2,}$/.test(key) ? whole : keyInWords(key)),
  ],
  [
    /(?<![\w/."“-])(?:the )?(demo|prod)(?![\w/"”-]|\.\w)/g,
    (_, env) => (env === "demo" ? "the working copy" : "the live site"),
  ],
  [/\bdocument\(s\)/g, "entries"],
  [/\blocale(s?)\b/g, "language$1"],
  [/\bslug\b/g, "address"],
  [/ {2,}/g, " "],
];

// A sentence that only a program can act on: it names a tool, a route or an argument to send.
const FOR_A_PROGRAM =
  /(?<![\p{L}"“/.-])(?:list|read|write|set|run|check|publish|register|retire|resolve|update|preview|confirm|request|dry|review|change|session|base|search|replace|find|call|restore|import|render|look)[A-Z]\w+|\b(?:site|content)_[a-z_]+|^List "|^Read it\b|"\w+": (?:true|false|["[{])|\brev\b|\/(?:project|admin)\//u;

/** `defaultLocale` is the language that goes without saying. */
export function inOwnersWords(message: string, defaultLocale: string): string {
  const whole = WHOLE_MESSAGES.find(([pattern]) => pattern.test(message));
  if (whole) return whole[1];
  const sentences = message
    .replace(/ \([^()]*\)/g, (aside) => (FOR_A_PROGRAM.test(aside) || aside.startsWith(" (known:") ? "" : aside))
    .replace(/\bIf the person agrees, [^.]*"locked": false/g, "Unlock it first")
    .split(/(?<=[.?]) +(?=[A-Za-z"])/)
    .map(withoutAdviceToPrograms)
    .filter(Boolean);
  let text = sentences.join(" ").replace(PATH, (found, folder, id) => nameOf(found, folder, id, defaultLocale));
  for (const [pattern, replacement] of PHRASES) text = text.replace(pattern, replacement as string);
  return (
    text.replace(/(^|[.?] )(the|an) /g, (start) => start.replace(/[ta]/, (letter) => letter.toUpperCase())) ||
    "That could not be done."
  );
}

/** Keeps the clauses of a sentence that come before the first such advice. */
function withoutAdviceToPrograms(sentence: string) {
  const clauses = sentence.split(/(?<=[;:]) /);
  const first = clauses.findIndex((clause) => FOR_A_PROGRAM.test(clause));
  return first < 0 ? sentence : clauses.slice(0, first).join(" ").replace(/[;:]$/, ".");
}
