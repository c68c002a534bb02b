// What a view needs to stay true to the store: loading, failing, and drawing again after a change.

import { button, empty, fill, h, muted, stack } from "./ui.js";

/** <sw-view> calls its `changed` whenever another view changes the store, for as long as it is shown. */
class View extends HTMLElement {
  changed = () => {};
  #listener = (event) => this.contains(event.detail) || this.changed();

  connectedCallback() {
    addEventListener("sw-changed", this.#listener);
  }

  disconnectedCallback() {
    removeEventListener("sw-changed", this.#listener);
  }
}

customElements.define("sw-view", View);

export const watching = (changed, ...children) => h("sw-view", { changed }, children);

/** Shows what `draw(again)` returns, or why it failed. With `live`, it is drawn again after each change. */
export function view(draw, { live = true } = {}) {
  let latest = 0;
  const again = async () => {
    const own = ++latest;
    const drawn = await draw(again).catch((error) =>
      empty("This could not be loaded", error.message, button("Try again", again)),
    );
    if (own === latest) fill(element, drawn);
  };
  const element = watching(() => live && again(), muted("Loading…"));
  again();
  return element;
}

/** Draws the rows of `load(cursor)`, which gives `{rows, cursor, total?}`, with a button for the next page. */
export async function paged(load, draw) {
  const rows = [],
    element = stack();
  const more = async (cursor) => {
    const next = await load(cursor);
    rows.push(...next.rows);
    fill(element, draw(rows, next.total), next.cursor && button("Show more", () => more(next.cursor)));
  };
  await more(null);
  return element;
}
