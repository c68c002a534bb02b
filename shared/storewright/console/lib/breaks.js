// What a reviewed publish takes along, and what it would break.

import { core } from "./api.js";
import { button, counted, fill, h, muted, stack } from "./ui.js";

const CHECKED_BY_DRY_RUN = 200;

const listing = (className, heading, items) =>
  items.length > 0 &&
  h(
    "div",
    { className },
    h("b", {}, heading),
    items.map((item) => h("p", {}, item)),
  );

export function takenAlong({ alsoPublishes, brings = [] }) {
  const reasons = (needed) => needed.map(({ why }) => why);
  return [
    listing("notice", "This also changes other pages", reasons(alsoPublishes)),
    brings.length > 0 && muted(reasons(brings).join(" ")),
  ];
}

function fault({ title, morePages, message }) {
  return `${title}${morePages ? ` and ${counted(morePages, "more page")}` : ""}: ${message}`;
}

/** A large publish comes with no page checked, so its first few are checked once it is shown. */
export function breakage({ reviewId, breaks, unchecked, breaksCursor, total }) {
  const element = stack();
  const found = [...breaks];
  function draw(note, cursor) {
    const more = cursor && button("Check more pages", () => check(cursor), "small");
    fill(element, listing("notice bad", "This would break", found.map(fault)), note && h("p", {}, muted(note), more));
    element.hidden = !found.length && !note;
  }
  async function check(cursor) {
    const page = await core("/project/review/breaks", { reviewId, cursor });
    found.push(...page.breaks);
    draw(`Checked ${page.checked} of the ${counted(page.total, "page")} that it may change.`, page.cursor);
  }
  draw(unchecked, breaksCursor);
  if (total > CHECKED_BY_DRY_RUN) check(breaksCursor).catch((error) => draw(error.message, breaksCursor));
  return element;
}
