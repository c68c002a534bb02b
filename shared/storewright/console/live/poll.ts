// Asks the store what has changed: often while the person works, seldom while they do not, never in a hidden tab.

import { batch, signal } from "@preact/signals";
import { core, newId } from "../client/api";
import { isRefusal, type Shape } from "../client/http";
import { place } from "../ui/place";
import { announce, isWatched, onChange, type Topic } from "./changes";

export const TAB = newId("tab");

/** How many documents wait to be published. Undefined while the store cannot be reached. */
export const unpublished = signal<number | undefined>(undefined);
/** The latest poll had no answer, so the screen may be out of date. */
export const isOffline = signal(false);
export const others = signal<Shape<"PresentPerson">[]>([]);
/** Where this tab's person is. `useHere` sets it. */
export const here = signal<Shape<"Whereabouts"> | undefined>(undefined);

const BUSY_MS = 2500;
const SLOWEST_MS = 30_000;
// The wait is this share of the time since anything happened.
const SLOWING = 0.1;
const SOON_MS = 150;
const TIMEOUT_MS = 20_000;
// The store reads more for each of these, so they are asked for only while something shows them.
const ON_DEMAND = ["releases", "chats", "orders", "forms", "settings"] as const;

let cursor: string | undefined;
let timer = 0;
let dueAt = 0;
let lastActive = Date.now();
let isAsking = false;
let isWanted = false;
let isAnnouncing = false;

/** However often it is called, one poll follows. */
export function pollNow() {
  if (isAsking) isWanted = true;
  else if (dueAt > Date.now() + SOON_MS) pollIn(SOON_MS);
}

function pollIn(wait: number) {
  clearTimeout(timer);
  dueAt = document.hidden ? Number.POSITIVE_INFINITY : Date.now() + wait;
  if (!document.hidden) timer = setTimeout(poll, wait);
}

async function poll() {
  isAsking = true;
  isWanted = false;
  // The site's settings are documents. The topic is for the others, which only that screen shows.
  const wanted = ON_DEMAND.filter((topic) => (topic === "settings" ? place.peek().screen === topic : isWatched(topic)));
  try {
    const news = await core(
      "/project/live",
      { since: cursor, topics: ["published", "jobs", ...wanted], tab: TAB, at: here.peek() },
      { signal: AbortSignal.timeout(TIMEOUT_MS) },
    );
    cursor = news.cursor;
    batch(() => {
      isOffline.value = false;
      unpublished.value = news.unpublished;
      if (JSON.stringify(news.others) !== JSON.stringify(others.peek())) others.value = news.others;
    });
    tell(news);
  } catch (error) {
    isOffline.value = isRefusal(error, "offline");
    unpublished.value = undefined;
    others.value = [];
    if (!isRefusal(error)) reportError(error);
  } finally {
    isAsking = false;
    pollIn(isWanted ? SOON_MS : Math.min(SLOWEST_MS, Math.max(BUSY_MS, (Date.now() - lastActive) * SLOWING)));
  }
}

function tell({ paths, everything, topics: stamped }: Shape<"News">) {
  // A publish changes what every document's state is, though not its values.
  const isAll = everything || stamped.includes("published");
  const topics = new Set<Topic>(stamped.filter((topic) => topic !== "published"));
  if (isAll || paths.length) topics.add("documents");
  if (isAll || paths.some((path) => path.startsWith("files/"))) topics.add("files");
  if (isAll || paths.some((path) => /^(setup|store)\//.test(path))) topics.add("settings");
  if (!topics.size) return;
  lastActive = Date.now();
  isAnnouncing = true;
  try {
    announce({ topics: [...topics], paths: isAll ? "all" : paths });
  } finally {
    isAnnouncing = false;
  }
}

function noteActivity() {
  lastActive = Date.now();
  if (dueAt > lastActive + BUSY_MS) pollNow();
}

function leave() {
  clearTimeout(timer);
  dueAt = Number.POSITIVE_INFINITY;
  // If this is lost, the store forgets the tab by itself.
  if (here.peek()) core("/project/live", { since: cursor, tab: TAB }, { keepalive: true }).catch(() => {});
}

/** Screens load after the first answer, so that no change falls between the two. */
export async function startPolling() {
  await poll();
  // A write of this tab changes the count.
  onChange(() => isAnnouncing || pollNow());
  here.subscribe(pollNow);
  for (const name of ["pointerdown", "pointermove", "keydown", "wheel", "focus"]) {
    addEventListener(name, noteActivity, { capture: true, passive: true });
  }
  for (const name of ["online", "offline"]) addEventListener(name, pollNow);
  document.addEventListener("visibilitychange", () => (document.hidden ? leave() : noteActivity()));
}
