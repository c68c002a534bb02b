// What is left of each variant. A count is no part of the entry: it takes effect at once, and is never published.

import { useId, useState } from "preact/hooks";
import { core, write } from "../../../../client/api";
import { isRefusal } from "../../../../client/http";
import { problemOf } from "../../../../client/problems";
import { can, locales } from "../../../../client/store";
import { requireSaved } from "../../../../drafts/draft";
import { ProblemText } from "../../../../fields/labelled";
import { useQuery } from "../../../../live/query";
import { toast } from "../../../../ui/toasts";
import { type OpenEntry, pathIn, readStanding } from "../open-entry";
import { skuOf, variantsIn } from "./variants";

export type Env = "prod" | "demo";
const UNCOUNTED = -1;

async function readLiveVariants(entry: OpenEntry) {
  try {
    return variantsIn(
      (await core("/admin/read", { env: "prod", path: pathIn(locales.value[0], entry), fields: ["variants"] })).values
        .variants,
    );
  } catch (error) {
    if (isRefusal(error, "not_found")) return [];
    throw error;
  }
}

export function useStock(entry: OpenEntry, env: Env) {
  const product = entry.id;
  const { data, reload } = useQuery(["stock", product, env], async () => {
    const [{ stock }, live] = await Promise.all([
      core("/project/stock/read", { env, product }),
      env === "prod" ? readLiveVariants(entry) : [],
    ]);
    return { stock, live };
  }, ["documents", "orders"]);
  // Until a new SKU is published, the live site sells and counts the old one.
  const counted = (sku: string, { liveSkus } = entry.standing) => (env === "prod" && liveSkus[sku]) || sku;
  const kept = variantsIn(entry.draft.values.variants).map((variant) => counted(skuOf(variant)));
  return {
    canSet: data !== undefined && can(env === "prod" ? "publish" : "content.write"),
    countOf: (sku: string): number | undefined => data?.stock[counted(sku)],
    /** Those that the working copy has dropped, and the live site still sells. */
    leaving: entry.draft.unsaved.includes("variants")
      ? []
      : (data?.live.filter((variant) => !kept.includes(skuOf(variant))) ?? []),
    /** The live site knows nothing of a SKU that was never published, so its count would not follow it by itself. */
    async follow(former: string, sku: string) {
      if (!former || !sku || former === sku || !can("publish")) return;
      const [{ stock }, live] = await Promise.all([
        core("/project/stock/read", { env: "prod", product }),
        readLiveVariants(entry),
      ]);
      const count = stock[former];
      if (count === undefined || sku in stock || live.some((variant) => skuOf(variant) === former)) return;
      const counts = [
        { product, sku, count, was: UNCOUNTED },
        { product, sku: former, was: count },
      ];
      await write("/project/stock/set", { env: "prod", counts });
    },
    async set(sku: string, count: number | null, was: number | undefined) {
      if (entry.draft.unsaved.includes("variants")) await requireSaved();
      const now = counted(sku, await readStanding(entry));
      await write("/project/stock/set", { env, counts: [{ product, sku: now, count, was: was ?? UNCOUNTED }] });
      await reload();
    },
  };
}

export type Stock = ReturnType<typeof useStock>;

/** Saves a whole number, or "not counted" when it is emptied, at Enter or on leaving. */
export function StockBox({ stock, sku, name }: { stock: Stock; sku: string; name: string }) {
  const id = useId();
  const count = stock.countOf(sku);
  // `was` is the count that the person typed over, so that a sale in the meantime is not wiped out.
  const [typed, setTyped] = useState<{ text: string; was: number | undefined; isSent?: boolean }>();
  const [problem, setProblem] = useState("");
  const typedOver = () => {
    if (!typed?.isSent) return typed ? typed.was : count;
    return typed.text.trim() ? Number(typed.text) : undefined;
  };
  const save = async () => {
    if (!typed || typed.isSent) return;
    const text = typed.text.trim();
    if (!/^\d{0,9}$/.test(text)) return setProblem("Not saved: type a whole number, such as 4.");
    setTyped({ ...typed, isSent: true });
    setProblem("");
    try {
      await stock.set(sku, text ? Number(text) : null, typed.was);
      setTyped((now) => (now?.isSent ? undefined : now));
      toast(text ? "Stock saved. It counts from now." : "It is no longer counted, so it never runs out.");
    } catch (error) {
      const hasMoved = isRefusal(error, "conflict");
      setTyped(hasMoved ? undefined : typed);
      setProblem(
        hasMoved ? "Not saved: the stock changed meanwhile. This is the count now." : `Not saved. ${problemOf(error)}`,
      );
    }
  };
  return (
    <div class="field">
      <input
        inputMode="numeric"
        autocomplete="off"
        aria-label={`Stock${name && ` of ${name}`}`}
        aria-describedby={id}
        aria-invalid={problem ? true : undefined}
        placeholder="No limit"
        value={typed?.text ?? count ?? ""}
        readOnly={!stock.canSet || !sku}
        onInput={(event) => setTyped({ text: event.currentTarget.value, was: typedOver() })}
        onKeyDown={(event) => event.key === "Enter" && save()}
        onBlur={save}
      />
      <ProblemText id={id}>{problem}</ProblemText>
    </div>
  );
}
