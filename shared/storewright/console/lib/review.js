// A review, as core words it: lines that open into entries, and entries that open into their differences.

import { core, fileUrl } from "./api.js";
import { button, h, link, muted, routeTo, row, stack } from "./ui.js";
import { paged, view } from "./view.js";

// A review with no more lines than this shows its entries open.
const OPEN_LINES = 6;
const TAGS = { removed: "del", added: "ins", same: "span" };

function side(tag, shown) {
  const source = shown.image && fileUrl(shown.image);
  const swatch = shown.color && h("span", { className: "colour" });
  if (swatch) swatch.style.backgroundColor = shown.color;
  return h(tag, {}, source && h("img", { src: source, alt: "", loading: "lazy" }), swatch, shown.text);
}

function content(difference, unfold) {
  const { change, kind, before, after, pieces } = difference;
  if (pieces) {
    const fold = () => button("…", unfold, "fold", { ariaLabel: "Show the whole text", title: "Show the whole text" });
    const shown = pieces.map((piece) => h(TAGS[piece.change], { className: piece.isNote ? "note" : "" }, piece.text));
    return [difference.foldedBefore && fold(), shown, difference.foldedAfter && fold()];
  }
  if (change === "moved") return `Moved from ${before.text.toLowerCase()} to ${after.text.toLowerCase()}`;
  const verb = kind === "item" && (after ? "Added: " : "Removed: ");
  return [verb, before && side("del", before), before && after && " → ", after && side("ins", after)];
}

function differenceList(differences, unfold) {
  let last = null;
  const rows = differences.map((difference) => {
    const line = difference.line > 1 ? `, line ${difference.line}` : "";
    const label = difference.labels.join(" › ") + line;
    const term = label && label !== last && h("dt", {}, label);
    last = label;
    return [term, h("dd", { className: difference.kind === "code" ? "code" : "" }, content(difference, unfold))];
  });
  return h("dl", {}, rows);
}

/** A `<details>` whose body is loaded when it is first opened. */
function opening(summary, load, open = false) {
  const element = h("details", { className: "review-line", open }, h("summary", {}, summary));
  element.addEventListener("toggle", () => element.append(stack(view(load, { live: false }))), { once: true });
  return element;
}

async function affected(of, path) {
  const first = await core("/project/review/pages", { ...of, path });
  if (!first.total) return muted(first.sentence);
  const load = async (cursor) => {
    const answer = cursor ? await core("/project/review/pages", { ...of, path, cursor }) : first;
    return { rows: answer.pages, cursor: answer.cursor };
  };
  const draw = (pages) => row(pages.map((page) => link(page.title, routeTo(page.path))));
  return opening(first.sentence, () => paged(load, draw));
}

/** Joins the pages of each document, and then the languages that differ in just the same way. */
function byLanguages(documents) {
  const byPath = Map.groupBy(documents, ({ path }) => path);
  const whole = [...byPath.values()].map((parts) => ({
    language: parts[0].language,
    differences: parts.flatMap((part) => part.differences),
  }));
  const alike = Map.groupBy(whole, ({ differences }) => JSON.stringify(differences));
  return [...alike.values()].map((same) => ({
    languages: same.map(({ language }) => language).filter(Boolean),
    differences: same[0].differences,
  }));
}

function entryLine(of, { headline, path, action }, actions, open) {
  let whole = false;
  async function draw(again) {
    let affectsPages = false;
    const load = async (cursor) => {
      const answer = await core("/project/review/entry", { ...of, path, whole, cursor });
      affectsPages = answer.affectsPages;
      return { rows: answer.documents, cursor: answer.cursor };
    };
    const unfold = () => {
      whole = true;
      return again();
    };
    const documents = await paged(load, (found) =>
      byLanguages(found).map(({ languages, differences }) => [
        languages.length && h("b", {}, new Intl.ListFormat("en").format(languages)),
        differenceList(differences, unfold),
      ]),
    );
    const target = action !== "deleted" && !of.rehearsalId && routeTo(path);
    return [documents, affectsPages && (await affected(of, path)), row(target && link("Open", target), actions)];
  }
  return opening(headline, draw, open);
}

function lineList(of, lines, actions, open) {
  return lines.map((line) => {
    if (!line.group) return entryLine(of, line, actions?.(line.documents), open);
    const load = async (cursor) => {
      const answer = await core("/project/review/group", { ...of, group: line.group, cursor });
      return { rows: lineList(of, answer.lines, actions, false), cursor: answer.cursor };
    };
    return opening(line.headline, () => paged(load, (rows) => rows));
  });
}

/**
 * The review of `{changeId}`, `{rehearsalId}`, `{paths}` or, with none of them, of all that is unpublished.
 * `actions(paths)` gives the buttons of an entry with these documents.
 */
export async function review(of, { actions = null, summary = true, openLines = OPEN_LINES } = {}) {
  const first = await core("/project/review", of);
  const load = async (cursor) => {
    const answer = cursor ? await core("/project/review", { ...of, cursor }) : first;
    return { rows: lineList(of, answer.lines, actions, first.lines.length <= openLines), cursor: answer.cursor };
  };
  const lines = await paged(load, (rows) => rows);
  return h("div", { className: "diff" }, summary && first.lines.length > 1 && h("p", {}, first.summary), lines);
}
