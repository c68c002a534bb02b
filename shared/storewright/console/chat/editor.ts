import type { Values } from "../client/http";

/** What a screen lends its chat. The chat itself saves the open drafts before a message or a tool. */
export interface Editor {
  /** The turn's `ctx`, which in a scope is the snapshot. It is asked for again after `applied`. */
  context: () => Values;
  /** Saves what the screen holds outside its drafts. */
  save?: () => unknown;
  /** The result, for a tool that only a screen can run. Undefined for any other. */
  screenTool?: (name: string, input: Values) => Promise<Values> | Values | undefined;
  /** Shows the outcome of a scope's tool that went well. */
  applied?: (name: string, input: Values, result: Values) => unknown;
}
