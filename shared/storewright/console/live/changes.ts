// Tells a tab's views that the store has changed, here or anywhere else.

export type Topic = "documents" | "files" | "chats" | "orders" | "forms" | "releases" | "jobs" | "settings";

export interface Change {
  topics: readonly Topic[] | "all";
  /** The documents that changed. */
  paths: readonly string[] | "all";
}

/** Each with its test of whether it needs to hear of a topic. */
const listeners = new Map<(change: Change) => unknown, (topic: Topic) => boolean>();

export function announce(change: Change = { topics: "all", paths: "all" }) {
  for (const listener of [...listeners.keys()]) listener(change);
}

export const isWatched = (topic: Topic) => [...listeners.values()].some((watches) => watches(topic));

/**
 * Gives the function that ends the listening. What happens elsewhere to chats, orders, forms and releases is asked
 * for only while a listener `watches` that topic.
 */
export function onChange(listener: (change: Change) => unknown, watches: (topic: Topic) => boolean = () => false) {
  listeners.set(listener, watches);
  return () => void listeners.delete(listener);
}

export const isAbout = ({ topics }: Change, ...wanted: Topic[]) =>
  topics === "all" || wanted.some((topic) => topics.includes(topic));

/** Whether one of these documents changed. A path that ends in a slash stands for all below it. */
export const touches = ({ paths }: Change, ...wanted: string[]) =>
  paths === "all" ||
  paths.some((path) => wanted.some((each) => (each.endsWith("/") ? path.startsWith(each) : path === each)));
