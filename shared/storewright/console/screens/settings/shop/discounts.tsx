// Discount codes, and how often each was used.

import { useState } from "preact/hooks";
import { core } from "../../../client/api";
import { Problem } from "../../../client/problems";
import { isObject } from "../../../drafts/values";
import { useQuery } from "../../../live/query";
import { Button } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Choice, Field, textOf } from "../../../ui/form";
import { Badge, Card } from "../../../ui/layout";
import { typedTime } from "../../../ui/time";
import { counted } from "../../../ui/words";
import { confirmRemoval } from "../parts/confirm";
import { WhenLoaded } from "../parts/controls";
import { Rows } from "../parts/rows";
import { listOf, type Setting, useSetting, withRow } from "../parts/setting";
import { COMMERCE, currencyOf, money, NotSelling, NumberField, numberOf, withUnit } from "./money";

interface Discount {
  code: string;
  percent?: number | null;
  amount?: number | null;
  starts?: string | null;
  ends?: string | null;
  minSubtotal?: number | null;
  maxUses?: number | null;
}

const folded = (code: string) => code.normalize().trim().toLowerCase();
const discountsIn = (value: unknown) =>
  listOf<Discount>(value).filter((each) => isObject(each) && typeof each.code === "string");
/** A day, or a time on the store's clocks. */
const onClocks = (time: string | null | undefined) => (time && time.length > 10 ? typedTime(time) : (time ?? ""));

const CODES_AT_ONCE = 50;

async function loadUses(all: string[]) {
  const uses = new Map<string, number | undefined>();
  for (let start = 0; start < all.length; start += CODES_AT_ONCE) {
    const codes = all.slice(start, start + CODES_AT_ONCE);
    const answer = await core("/project/orders/codes", { env: "prod", codes });
    for (const [index, code] of codes.entries()) uses.set(code, answer.uses[index]);
  }
  return uses;
}

/** One that has a time of day keeps it. */
const DayField = ({ label, name, value }: { label: string; name: string; value: string }) => (
  <Field label={label}>
    {value.length > 10 ? (
      <input type="datetime-local" name={name} defaultValue={value} />
    ) : (
      <input type="date" name={name} defaultValue={value} max="9999-12-31" />
    )}
  </Field>
);

function DiscountFields({ discount, currency }: { discount?: Discount; currency: string }) {
  const [isPercent, setIsPercent] = useState(discount?.amount == null);
  return (
    <>
      <Field label="Code" hint="What the buyer types. Capitals make no difference.">
        <input name="code" required maxLength={64} pattern=".*\S.*" dir="auto" defaultValue={discount?.code} />
      </Field>
      <fieldset class="bare row">
        <legend class="unseen">It takes off</legend>
        <Choice isRadio name="kind" label="A percentage" checked={isPercent} onChange={() => setIsPercent(true)} />
        <Choice isRadio name="kind" label="A fixed amount" checked={!isPercent} onChange={() => setIsPercent(false)} />
      </fieldset>
      {isPercent ? (
        <NumberField key="percent" label="Off (%)" name="percent" value={discount?.percent} max={100} required />
      ) : (
        <NumberField key="amount" label={withUnit("Off", currency)} name="amount" value={discount?.amount} required />
      )}
      <p class="muted">Leave a limit empty to have none. The last day counts.</p>
      <div class="columns">
        <DayField label="First day" name="starts" value={onClocks(discount?.starts)} />
        <DayField label="Last day" name="ends" value={onClocks(discount?.ends)} />
      </div>
      <div class="columns">
        <NumberField label={withUnit("Least order", currency)} name="minSubtotal" value={discount?.minSubtotal} />
        <NumberField label="Most uses" name="maxUses" value={discount?.maxUses} step={1} />
      </div>
    </>
  );
}

function editDiscount(shop: Setting, opened?: Discount) {
  const save = (fields: FormData) => {
    const all = discountsIn(shop.latest(["discounts"]));
    const code = textOf(fields, "code");
    if (all.some((each) => each.code !== opened?.code && folded(each.code) === folded(code))) {
      throw new Problem("Another discount has this code.");
    }
    const starts = textOf(fields, "starts");
    const ends = textOf(fields, "ends");
    if (ends && starts.slice(0, ends.length) > ends) throw new Problem("The last day is before the first.");
    const edited: Discount = {
      code,
      percent: numberOf(fields, "percent"),
      amount: numberOf(fields, "amount"),
      starts: starts === onClocks(opened?.starts) ? opened?.starts : starts || undefined,
      ends: ends === onClocks(opened?.ends) ? opened?.ends : ends || undefined,
      minSubtotal: numberOf(fields, "minSubtotal"),
      maxUses: numberOf(fields, "maxUses"),
    };
    shop.set(["discounts"], withRow(all, "code", opened, edited));
  };
  const body = <DiscountFields discount={opened} currency={currencyOf(shop)} />;
  return ask({ title: opened ? "Edit the code" : "Add a discount code", verb: "Save", body, onSubmit: save });
}

function summaryOf(discount: Discount, currency: string, uses: number | undefined) {
  const { percent, amount, starts, ends, minSubtotal, maxUses } = discount;
  const day = (time: string) =>
    new Date(onClocks(time).slice(0, 10)).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
  return [
    `${amount == null ? `${percent}%` : money(amount, currency)} off`,
    minSubtotal && `orders from ${money(minSubtotal, currency)}`,
    starts && `from ${day(starts)}`,
    ends && `until ${day(ends)}`,
    uses !== undefined && `used ${counted(uses, "time")}`,
    maxUses != null && `at most ${maxUses.toLocaleString()}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function whyNotInForce({ starts, ends, maxUses }: Discount, uses = 0) {
  const now = typedTime(new Date().toISOString());
  const last = onClocks(ends);
  if (last && now.slice(0, last.length) > last) return "Ended";
  if (maxUses != null && uses >= maxUses) return "Used up";
  return now < onClocks(starts) ? "Not started" : undefined;
}

export function Discounts() {
  const shop = useSetting(COMMERCE);
  const discounts = discountsIn(shop.values.discounts);
  const codes = discounts.map(({ code }) => code);
  const counts = useQuery(["uses of codes", ...codes], () => loadUses(codes), ["orders"]).data;
  const problem = shop.problemAt(["discounts"]);
  const rows = discounts.map((discount) => {
    const { code } = discount;
    const uses = counts?.get(code);
    const state = whyNotInForce(discount, uses);
    const others = () => discountsIn(shop.latest(["discounts"])).filter((each) => each.code !== code);
    return {
      key: code,
      title: code,
      detail: summaryOf(discount, currencyOf(shop), uses),
      extra: state && <Badge>{state}</Badge>,
      edit: () => editDiscount(shop, discount),
      remove: () => confirmRemoval(code, "It stops working once you publish.", () => shop.set(["discounts"], others())),
    };
  });
  return (
    <WhenLoaded draft={shop}>
      <NotSelling shop={shop} />
      <Card title="Discount codes" actions={<Button onClick={() => editDiscount(shop)}>Add a code</Button>}>
        <Rows label="Codes" rows={rows} none="There are none yet. A buyer types a code in the cart." />
        {problem && <p class="problem">{problem}</p>}
      </Card>
    </WhenLoaded>
  );
}
