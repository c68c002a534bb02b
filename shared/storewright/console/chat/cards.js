// The cards on which a turn waits: confirmations and pickers.

import { review } from "../lib/review.js";
import { button, field, h, muted, row, words } from "../lib/ui.js";
import { view } from "../lib/view.js";
import { frameOf } from "../preview/frame.js";

const COLOURS = ["#1d6b56", "#2450c8", "#9c4423", "#7a3fb0", "#b3261e", "#1b1d22"];

function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

const choices = (buttons) => h("div", { className: "choices" }, buttons);

function confirm({ name, args, title, review: reviewed, reasons = [], paths = [] }, answer) {
  const given = Object.entries(paths.length ? { ...args, paths: paths.join(", ") } : args).map(([key, value]) => [
    h("dt", {}, words(key)),
    h("dd", {}, value),
  ]);
  return [
    h("b", {}, `Allow this? ${title ?? words(name)}`),
    reasons.map((reason) => muted(reason)),
    reviewed
      ? h(
          "div",
          { className: "scrolls", tabIndex: 0 },
          view(() => review(reviewed.of, { summary: false, openLines: 1 }), { live: false }),
        )
      : given.length && h("details", {}, h("summary", {}, "Details"), h("dl", { className: "facts" }, given)),
    row(
      button("Allow", () => answer("allow"), "primary"),
      button("Deny", () => answer("deny")),
    ),
  ];
}

const PICKERS = {
  pickColor({ suggestions }, answer) {
    const offered = suggestions?.length ? suggestions : COLOURS;
    const own = h("input", { type: "color", value: offered[0] });
    const swatch = (colour) =>
      styled(
        button("", () => (own.value = colour), "swatch", { ariaLabel: colour, title: colour }),
        { backgroundColor: colour },
      );
    return [
      row(offered.map(swatch)),
      field("Your colour", own),
      row(button("Use this colour", () => answer(own.value), "primary")),
    ];
  },
  pickFont: ({ fonts }, answer) =>
    choices(
      fonts.map(({ name, stack }) =>
        styled(
          button(words(name), () => answer(stack), "font"),
          { fontFamily: stack },
        ),
      ),
    ),
  pickRadius: ({ radii }, answer) =>
    row(
      radii.map((pixels) =>
        styled(
          button(`${pixels} px`, () => answer(pixels), "radius"),
          { borderRadius: `${pixels}px` },
        ),
      ),
    ),
  pickChoice({ options, multiple }, answer) {
    if (!multiple) return choices(options.map((option) => button(option, () => answer(option))));
    const boxes = options.map((value) => h("input", { type: "checkbox", value }));
    const chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);
    return [
      boxes.map((box) => h("label", { className: "check" }, box, box.value)),
      row(button("Use these", () => answer(chosen()), "primary")),
    ];
  },
  confirmDesign: (args, answer) => [
    muted("Or write below what you would change."),
    row(
      button("Use this design", () => answer("allow"), "primary"),
      button("Keep the current one", () => answer("deny")),
    ),
  ],
};
const TITLES = {
  pickColor: "Choose a colour",
  pickFont: "Choose a font",
  pickRadius: "How round should corners be?",
  confirmDesign: "Use this design?",
};

export function cardFor(event, answer) {
  const picker = event.kind === "picker" && PICKERS[event.name];
  const title = event.args.question || TITLES[event.name] || "Choose";
  const body = picker ? [h("b", {}, title), picker(event.args, answer)] : confirm(event, answer);
  return h("div", { className: "ask", role: "group", ariaLabel: picker ? title : "Confirmation" }, body);
}

export const designCard = ({ html }) => h("div", { className: "specimen" }, frameOf(html, "Design preview", 900));
