// The live shop's sales: totals, a bar for each day, and what sold best.

import { core } from "../../client/api";
import type { Shape } from "../../client/http";
import { can, timeZone } from "../../client/store";
import { useQuery } from "../../live/query";
import { Card } from "../../ui/layout";
import { Loaded } from "../../ui/loaded";
import { place, route, setQuery } from "../../ui/place";
import { counted } from "../../ui/words";

type Row = Shape<"SalesRow">;
const SPANS = [7, 30, 90];
const BEST = 5;

const money = (amount: string | number, currency: string) =>
  Number(amount).toLocaleString(undefined, { style: "currency", currency });
const dayName = (day: string) =>
  new Date(day).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

/** Up to today, as the store's reports count days. */
function lastDays(count: number) {
  const today = Date.parse(new Date().toLocaleDateString("sv", { timeZone: timeZone.value ?? "UTC" }));
  return Array.from({ length: count }, (_, at) =>
    new Date(today - (count - 1 - at) * 86_400_000).toISOString().slice(0, 10),
  );
}

async function loadSales(span: number) {
  const days = lastDays(span);
  const asked = { report: "sales", start: days[0] } as const;
  const [byDay, byProduct] = await Promise.all([
    core("/project/reports/read", { ...asked, by: "day", limit: 200 }),
    core("/project/reports/read", { ...asked, by: "product", limit: BEST }),
  ]);
  const sales = (report: Shape<"Report">) => report.rows.filter((row): row is Row => "amount" in row);
  return { days, totals: byDay.totals ?? [], daily: sales(byDay), best: sales(byProduct) };
}

/** Currencies are never added together, so each has its own figures. */
function InCurrency({ total, days, daily }: { total: Row; days: string[]; daily: Row[] }) {
  const { currency, amount, orders, unpaid } = total;
  const amounts = days.map((day) =>
    Number(daily.find((row) => row.day === day && row.currency === currency)?.amount ?? 0),
  );
  const most = Math.max(...amounts);
  const bestDay = dayName(days[amounts.indexOf(most)] ?? "");
  const figures = [
    ["Sold", money(amount, currency)],
    ["Orders", orders.toLocaleString()],
    ["Average order", money(Number(amount) / orders, currency)],
  ];
  return (
    <div class="stack">
      <dl class="overview-totals">
        {figures.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd class="overview-figure">{value}</dd>
          </div>
        ))}
      </dl>
      {unpaid?.orders ? (
        <small>{`Of that, ${money(unpaid.amount, currency)} in ${counted(unpaid.orders, "order")} is not paid yet.`}</small>
      ) : null}
      <div>
        <div
          class="overview-bars"
          role="img"
          aria-label={`Sales by day. The best was ${bestDay}: ${money(most, currency)}.`}
        >
          {amounts.map((sold, at) => (
            <span key={days[at]} title={`${dayName(days[at] ?? "")}: ${money(sold, currency)}`}>
              <span style={{ height: `${most ? (100 * sold) / most : 0}%` }} />
            </span>
          ))}
        </div>
        <div class="row spread">
          <small>{dayName(days[0] ?? "")}</small>
          <small>Today</small>
        </div>
      </div>
    </div>
  );
}

const BestSellers = ({ rows }: { rows: Row[] }) => (
  <div class="stack overview-best">
    <h3>Sold best</h3>
    {rows.map(({ product, title, units, amount, currency }) => (
      <div key={`${product} ${currency}`} class="row">
        <bdi class="clipped">{title}</bdi>
        <small>{`${units.toLocaleString()} sold`}</small>
        <span>{money(amount, currency)}</span>
      </div>
    ))}
  </div>
);

export function Sales() {
  const span = SPANS.find((each) => String(each) === place.value.query.days) ?? 30;
  const sales = useQuery([span, timeZone.value], () => loadSales(span), ["orders"]);
  const actions = (
    <>
      {can("settings.write") && <a href={route("orders")}>All orders</a>}
      <select aria-label="Period" value={span} onChange={(event) => setQuery({ days: event.currentTarget.value })}>
        {SPANS.map((each) => (
          <option key={each} value={each}>{`Last ${each} days`}</option>
        ))}
      </select>
    </>
  );
  return (
    <Card title="Sales" actions={actions}>
      <Loaded query={sales}>
        {({ days, totals, daily, best }) =>
          totals.length ? (
            <div class="overview-sales">
              <div class="stack">
                {totals.map((total) => (
                  <InCurrency key={total.currency} total={total} days={days} daily={daily} />
                ))}
              </div>
              <BestSellers rows={best} />
            </div>
          ) : (
            <p class="muted">The live site has had no orders in this time.</p>
          )
        }
      </Loaded>
    </Card>
  );
}
