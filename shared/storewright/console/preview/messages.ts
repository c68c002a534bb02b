// What the console and its sandboxed frame tell each other.

export interface Marks {
  /** A click selects a part, and follows no link. */
  isPicking: boolean;
  /** The node to outline. */
  uid?: string;
  /** The source of the section or the picture to outline. */
  outlined?: number;
  /** The sources whose text may be typed over where it stands. */
  typable?: number[];
}

export type Told = { type: "show"; html: string; scroll: number; marks: Marks } | { type: "marks"; marks: Marks };

export interface Clicked {
  uid: string;
  selector: string;
  /** The node's text, or a picture's description. */
  text: string;
  /** How often the page shows this node. */
  copies: number;
  /** The link that it is in, if that stays on the site. */
  address: string;
  /** Places in the page's `sources`: of the value, and of the section around it. -1 for none. */
  source: number;
  section: number;
  /** The run of text under the pointer, and how far into it the pointer was. */
  run: string;
  offset: number;
}

export type Said =
  | { type: "empty" | "shown" }
  | { type: "scrolled"; top: number }
  | { type: "navigate"; address: string }
  | ({ type: "picked" } & Clicked)
  | { type: "typing"; source: number; text?: string; isDone?: boolean };

/** A store's scripts run in the frame and can say anything, so each part is checked. */
export function checked(data: unknown): Said | undefined {
  const given: Record<string, unknown> = { ...(typeof data === "object" ? data : {}) };
  const text = (key: string, most: number) => (typeof given[key] === "string" ? given[key].slice(0, most) : "");
  const whole = (key: string) => (Number.isFinite(given[key]) ? Math.round(Number(given[key])) : -1);
  const address = /^\/(?![/\\])/.test(text("address", 2)) ? text("address", 2000) : "";
  const { type } = given;
  if (type === "empty" || type === "shown") return { type };
  if (type === "scrolled") return { type, top: whole("top") };
  if (type === "navigate" && address) return { type, address };
  if (type === "typing") {
    const typed = typeof given.text === "string" ? given.text : undefined;
    return { type, source: whole("source"), text: typed, isDone: given.isDone === true };
  }
  if (type !== "picked") return undefined;
  return {
    type,
    address,
    uid: text("uid", 400),
    selector: text("selector", 400),
    text: text("text", 500),
    run: text("run", 100_000),
    copies: whole("copies"),
    source: whole("source"),
    section: whole("section"),
    offset: whole("offset"),
  };
}
