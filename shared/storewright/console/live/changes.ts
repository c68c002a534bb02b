// Tells a tab's views that the store has changed, here or anywhere else.

export type Topic = "documents" | "files" | "chats" | "orders" | "forms" | "releases" | "jobs" | "settings";

export interface Change {
  topics: readonly Topic[] | "all";
  /** The documents that changed. */
  paths: readonly string[] | "all";
}

const listeners = new Set<(change: Change) => unknown>();

export function announce(change: Change = { topics: "all", paths: "all" }) {
  for (const listener of [...listeners]) listener(change);
}

/** Gives the function that ends the listening. */
export function onChange(listener: (change: Change) => unknown) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const isAbout = ({ topics }: Change, ...wanted: Topic[]) =>
  topics === "all" || wanted.some((topic) => topics.includes(topic));

/** Whether one of these documents changed. A path that ends in a slash stands for all below it. */
export const touches = ({ paths }: Change, ...wanted: string[]) =>
  paths === "all" ||
  paths.some((path) => wanted.some((each) => (each.endsWith("/") ? path.startsWith(each) : path === each)));
