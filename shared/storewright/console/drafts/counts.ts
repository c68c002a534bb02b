// Stock counts that were typed and that the store has yet to take. They are no part of a document, so they wait here:
// through a cut network, a reload and a move to another screen.

import { signal } from "@preact/signals";
import { core, write } from "../client/api";
import { isRefusal } from "../client/http";
import { problemOf } from "../client/problems";
import { storageKey } from "../client/store";
import { toast } from "../ui/toasts";

export interface TypedCount {
  env: "prod" | "demo";
  product: string;
  sku: string;
  /** Null ends the counting. */
  count: number | null;
  /** The count that was typed over, so that a sale in the meantime is not wiped out. */
  was: number | null;
  /** What a person calls it. */
  name: string;
}

const UNCOUNTED = -1;
const RETRY_MS = 4000;

export const unsavedCounts = signal<readonly TypedCount[]>([]);
/** The latest try had no answer. */
export const areCountsStuck = signal(false);
let sending: Promise<void> = Promise.resolve();

function keep(counts: TypedCount[]) {
  unsavedCounts.value = counts;
  sessionStorage.setItem(storageKey("counts"), JSON.stringify(counts));
}

async function send({ env, product, count, was }: TypedCount, sku: string) {
  try {
    await write("/project/stock/set", { env, counts: [{ product, sku, count, was: was ?? UNCOUNTED }] });
  } catch (error) {
    if (!isRefusal(error, "conflict")) throw error;
    // A try whose answer was lost may have set it.
    const { stock } = await core("/project/stock/read", { env, product });
    if ((stock[sku] ?? null) !== count) throw error;
  }
}

async function sendUntilAnswered(typed: TypedCount, findSku: () => Promise<string>) {
  for (;;) {
    try {
      return await send(typed, await findSku());
    } catch (error) {
      if (!isRefusal(error) || !error.mayPass) throw error;
      areCountsStuck.value = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Counts are sent in the order in which they were typed. A note says what came of each. */
export function saveCount(typed: TypedCount, findSku = async () => typed.sku) {
  keep([...unsavedCounts.peek(), typed]);
  sending = sending.then(async () => {
    try {
      await sendUntilAnswered(typed, findSku);
      toast(
        typed.count === null ? "It is no longer counted, so it never runs out." : "Stock saved. It counts from now.",
      );
    } catch (error) {
      const why = isRefusal(error, "conflict") ? "The stock changed meanwhile." : problemOf(error);
      toast(`The stock of “${typed.name}” was not set to ${typed.count ?? "no limit"}. ${why}`, "bad");
    } finally {
      areCountsStuck.value = false;
      keep(unsavedCounts.peek().filter((each) => each !== typed));
    }
  });
  return sending;
}

/** Goes on with those that this tab had before it was reloaded. */
export function resumeCounts() {
  const left: TypedCount[] = JSON.parse(sessionStorage.getItem(storageKey("counts")) ?? "[]");
  for (const typed of left) void saveCount(typed);
}
