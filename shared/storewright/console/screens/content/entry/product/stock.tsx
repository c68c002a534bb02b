// What is left of each variant. A count is no part of the entry: it takes effect at once, and is never published.

import { useEffect, useId, useState } from "preact/hooks";
import { core, write } from "../../../../client/api";
import { isRefusal } from "../../../../client/http";
import { Problem } from "../../../../client/problems";
import { can, locales } from "../../../../client/store";
import { saveCount, unsavedCounts } from "../../../../drafts/counts";
import { flushAll } from "../../../../drafts/draft";
import { ProblemText } from "../../../../fields/labelled";
import { isAbout, touches } from "../../../../live/changes";
import { useQuery } from "../../../../live/query";
import { allPaths, type OpenEntry, pathIn, readStanding } from "../open-entry";
import { skuOf, variantsIn } from "./variants";

export type Env = "prod" | "demo";
const UNCOUNTED = -1;

async function readVariants(entry: OpenEntry, env: Env) {
  try {
    const { values } = await core("/admin/read", { env, path: pathIn(locales.value[0], entry), fields: ["variants"] });
    return variantsIn(values.variants);
  } catch (error) {
    if (isRefusal(error, "not_found")) return [];
    throw error;
  }
}

/** `skus` has, for each saved SKU, the one that is counted: until a new one is published, the live site sells the old. */
async function readStock(entry: OpenEntry, env: Env) {
  const [{ stock }, saved, live, standing] = await Promise.all([
    core("/project/stock/read", { env, product: entry.id }),
    readVariants(entry, "demo"),
    env === "prod" ? readVariants(entry, "prod") : [],
    env === "prod" ? readStanding(entry) : undefined,
  ]);
  const renamed = new Map(Object.entries(standing?.liveSkus ?? {}));
  const skus = new Map(saved.map(skuOf).map((sku) => [sku, renamed.get(sku) ?? sku]));
  const kept = new Set(skus.values());
  return { counts: new Map(Object.entries(stock)), skus, leaving: live.filter((variant) => !kept.has(skuOf(variant))) };
}

export function useStock(entry: OpenEntry, env: Env) {
  const product = entry.id;
  const { data, reload } = useQuery(
    ["stock", product, env],
    () => readStock(entry, env),
    (change) => isAbout(change, "orders") || touches(change, ...allPaths(entry)),
  );
  const shown = variantsIn(entry.draft.values.variants).map(skuOf);
  const countedSku = (sku: string) => {
    // A SKU that is being typed stands for the one that was saved in its row.
    const inItsRow = [...(data?.skus.keys() ?? [])][shown.indexOf(sku)] ?? sku;
    const saved = data?.skus.has(sku) || shown.includes(inItsRow) ? sku : inItsRow;
    return data?.skus.get(saved) ?? saved;
  };
  const countOf = (sku: string) => {
    const counted = countedSku(sku);
    const waiting = unsavedCounts.value.findLast(
      (each) => each.env === env && each.product === product && each.sku === counted,
    );
    return waiting ? waiting.count : data?.counts.get(counted);
  };
  // The poll does not tell of a count that was set by hand elsewhere.
  useEffect(() => {
    addEventListener("focus", reload);
    return () => removeEventListener("focus", reload);
  }, [reload]);
  return {
    canSet: data !== undefined && can(env === "prod" ? "publish" : "content.write"),
    countOf,
    /** Those that the working copy has dropped, and the live site still sells. */
    leaving: data?.leaving ?? [],
    /** The live site knows nothing of a SKU that was never published, so its count would not follow it by itself. */
    async follow(former: string, sku: string) {
      if (!former || !sku || former === sku || !can("publish")) return;
      const [{ stock }, live] = await Promise.all([
        core("/project/stock/read", { env: "prod", product }),
        readVariants(entry, "prod"),
      ]);
      const count = stock[former];
      if (count === undefined || sku in stock || live.some((variant) => skuOf(variant) === former)) return;
      const counts = [
        { product, sku, count, was: UNCOUNTED },
        { product, sku: former, was: count },
      ];
      await write("/project/stock/set", { env: "prod", counts });
    },
    /** Where the other variants are counted, a new one is sold out until it gets a count, rather than endless. */
    async beginCounting(skus: string[], beside: string[]) {
      if (!skus.length || !can("publish")) return;
      const [now, live] = await Promise.all([readStock(entry, "prod"), readVariants(entry, "prod")]);
      if (!beside.some((sku) => now.counts.has(now.skus.get(sku) ?? sku))) return;
      const unsold = skus.filter((sku) => !live.some((variant) => skuOf(variant) === sku));
      const counts = unsold.map((sku) => ({ product, sku, count: 0 }));
      await write("/project/stock/set", { env: "prod", counts, onlyNew: true });
      await reload();
    },
    async set(sku: string, name: string, count: number | null, was: number | null) {
      const findSku = async () => {
        // A variant that was just added has to be saved first.
        await flushAll();
        const counted = (await readStock(entry, env)).skus.get(sku);
        if (!counted || shown.indexOf(sku) !== shown.lastIndexOf(sku)) throw new Problem("Its SKU is not saved yet.");
        return counted;
      };
      const named = [entry.title, name].filter(Boolean).join(", ");
      await saveCount({ env, product, sku: countedSku(sku), count, was, name: named }, findSku);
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
  const [typed, setTyped] = useState<{ text: string; was: number | null; isSent?: boolean }>();
  const [problem, setProblem] = useState("");
  const typedOver = () => {
    if (!typed?.isSent) return typed ? typed.was : (count ?? null);
    return typed.text.trim() ? Number(typed.text) : null;
  };
  const save = async () => {
    if (!typed || typed.isSent) return;
    const text = typed.text.trim();
    if (!/^\d{0,9}$/.test(text)) return setProblem("Not saved: type a whole number, such as 4.");
    const sent = { ...typed, isSent: true };
    setTyped(sent);
    setProblem("");
    await stock.set(sku, name, text ? Number(text) : null, typed.was);
    setTyped((now) => (now === sent ? undefined : now));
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
