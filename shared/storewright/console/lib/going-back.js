// Putting the working copy, or the live site, back to how it was.

import { announce, can, core } from "./api.js";
import { withProgress } from "./progress.js";
import { review } from "./review.js";
import { storedTime, zoneName } from "./time.js";
import { badge, button, counted, dialog, empty, field, formDialog } from "./ui.js";
import { h, input, muted, row, spread, stack, toast, when } from "./ui.js";
import { paged, view } from "./view.js";

const mayRestore = () => can("content.write");

const stillScheduled = (releases) =>
  h(
    "div",
    { className: "notice" },
    h("b", {}, "These releases still go live, unless you cancel them under Releases."),
    releases.map((release) => h("p", { dir: "auto" }, release)),
  );

/** Shows what going back `to` would change, and does exactly that on request. */
function reviewAndGoBack(route, to, { title, detail, verb, done }) {
  const top = h("div", { hidden: true });
  const ask = (options) => withProgress(top, core(route, { to, ...options }));
  const left = ({ path, message }) => h("div", { className: "notice" }, h("b", {}, path), muted(message));

  async function go(reviewId) {
    try {
      const result = await ask({ reviewId, via: "console" });
      element.close();
      toast(result.warning ?? `${done} History can undo this.`, result.warning && "notice");
      if (result.conflicts.length) dialog("Not as it was then", stack(result.conflicts.map(left)));
    } finally {
      // An outdated review is drawn again.
      announce();
    }
  }

  async function draw() {
    const { conflicts, reviewId, total, scheduled } = await ask({ dryRun: true });
    if (!total) return [conflicts.map(left), empty("Nothing would change", "It is like that already.")];
    return [
      muted(`${detail} Red goes; green comes back.`),
      scheduled && stillScheduled(scheduled),
      h("div", { className: "scrolls", tabIndex: 0 }, stack(conflicts.map(left), await review({ reviewId }))),
      row(button(`${verb} ${counted(total, "document")}`, () => go(reviewId), "primary")),
    ];
  }

  const element = dialog(title, top, view(draw));
  element.className = "wide";
}

const restore = (to, title) =>
  reviewAndGoBack("/project/restore", to, {
    title,
    detail: "Everybody's later work in the working copy is taken back. The live site stays as it is.",
    verb: "Restore",
    done: "The working copy is restored.",
  });

const rollBack = (to, title) =>
  reviewAndGoBack("/project/editions/roll-back", to, {
    title: `Roll the live site back to “${title}”`,
    detail: "Visitors get that edition. Your working copy stays, and what is taken off counts as unpublished.",
    verb: "Roll back",
    done: "The live site is rolled back.",
  });

export const discardButton = () =>
  mayRestore() && button("Discard unpublished work", () => restore("live", "Discard unpublished work"));

/** For a row of History. */
export function goBackButton({ changeId, env, title }) {
  if (env === "prod") return can("publish") && button("Roll the site back to here", () => rollBack(changeId, title));
  return mayRestore() && button("Restore to here", () => restore(changeId, `Restore to just after “${title}”`));
}

function chooseTime() {
  const time = input("time", { type: "datetime-local" });
  const next = () => restore(storedTime(time.value), `Restore to ${when(storedTime(time.value))}`);
  formDialog("Restore to a time", "Review", next, field("Time", time, zoneName()));
}

function chooseEdition(madeBy) {
  function line(edition) {
    const choose = () => {
      element.close();
      rollBack(edition.id, edition.title);
    };
    const detail = [edition.subject && madeBy(edition), when(edition.at)].filter(Boolean).join(" · ");
    return spread(
      h("span", {}, h("b", { dir: "auto" }, edition.title), h("small", {}, detail)),
      edition.current ? badge("Live now", "good") : can("publish") && button("Roll back to this", choose, "small"),
    );
  }

  async function load(cursor) {
    const answer = await core("/project/editions/list", { cursor, limit: 25 });
    return { rows: answer.editions.map(line), cursor: answer.cursor };
  }

  const element = dialog(
    "Editions of the live site",
    view(() => paged(load, stack)),
  );
  element.className = "wide";
}

/** For the top of History. `madeBy` words an edition's maker. */
export const waysBack = (madeBy) =>
  row(
    discardButton(),
    mayRestore() && button("Restore to a time", chooseTime),
    button("Editions of the live site", () => chooseEdition(madeBy)),
  );
