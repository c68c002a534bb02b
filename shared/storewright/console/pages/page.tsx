// What all of the pages share.

import { type ComponentChild, render } from "preact";
import { applyTheme } from "../ui/theme";

/** What the server put in the page. */
export const pageFacts = <Facts,>() => JSON.parse(document.body.dataset.facts ?? "{}") as Facts;

export function show(content: ComponentChild) {
  render(content, document.getElementById("root") as HTMLElement);
}

applyTheme();
