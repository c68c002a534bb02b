// The orders, searched and filtered.

import { useEffect } from "preact/hooks";
import { type CoreBody, core } from "../../client/api";
import { usePages } from "../../live/pages";
import { Button } from "../../ui/button";
import { Field } from "../../ui/form";
import { Empty } from "../../ui/layout";
import { Loaded, ShowMore } from "../../ui/loaded";
import { place, route, setQuery, withQuery } from "../../ui/place";
import { SearchBox } from "../../ui/search-box";
import { when } from "../../ui/time";
import { counted } from "../../ui/words";
import { downloadCsv, EnvTabs, shownEnv } from "../../visitors/visitors";
import { money, type Order, OrderBadges, optionsOf, STATUSES } from "./wording";

type Show = NonNullable<CoreBody<"/project/orders/list">["show"]>;

const FILTERS: Record<Show, string> = {
  toShip: "To ship",
  attention: "Needs attention",
  shipped: "Shipped",
  ...STATUSES,
};
const PAGE = 25;
const LINES_SHOWN = 2;

const isShow = (name = ""): name is Show => Object.hasOwn(FILTERS, name);

async function exportAll() {
  const env = shownEnv();
  const parts: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await core("/project/orders/export", { env, cursor });
    parts.push(page.csv);
    cursor = page.cursor;
  } while (cursor);
  downloadCsv("orders", parts);
}

const OrderRow = ({ order }: { order: Order }) => (
  <li class="order-row">
    <div>
      {/* The filters go along, for the way back. */}
      <a href={withQuery(route("orders", order.id), place.value.query)}>
        <b>Order {order.number}</b>
      </a>
      <small>{when(order.at)}</small>
    </div>
    <div>
      <p dir="auto" class="clipped">
        {order.customer.name}
      </p>
      {order.lines.slice(0, LINES_SHOWN).map((line) => (
        <small key={line.product + line.sku} class="clipped">
          {line.quantity} × <bdi>{line.title}</bdi> <bdi>{optionsOf(line) && `(${optionsOf(line)})`}</bdi>
        </small>
      ))}
      {order.lines.length > LINES_SHOWN && <small>and {counted(order.lines.length - LINES_SHOWN, "more item")}</small>}
    </div>
    <OrderBadges order={order} />
    <b class="order-amount">{money(order.total, order.currency)}</b>
  </li>
);

export function OrderList() {
  const { search = "", show, since, until } = place.value.query;
  const asked = { env: shownEnv(), search: search.slice(0, 254), show: isShow(show) ? show : undefined, since, until };
  const load = async (cursor?: string) => {
    const found = await core("/project/orders/list", { ...asked, cursor, limit: PAGE });
    return { rows: found.orders, cursor: found.cursor };
  };
  const pages = usePages(asked, load, ["orders"]);
  // One request looks through only so many orders.
  const isSearching = Boolean(pages.more) && !pages.error && (pages.data?.rows.length ?? 0) < PAGE;
  useEffect(() => {
    if (isSearching) void pages.more?.();
  }, [isSearching, pages.data?.cursor]);
  const isFiltered = Boolean(search || show || since || until);
  const clear = () => setQuery({ search: "", show: "", since: "", until: "" });
  const none = isFiltered ? (
    <Empty title="No orders match" actions={<Button onClick={clear}>Show all orders</Button>} />
  ) : (
    <Empty title="No orders yet">
      {asked.env === "prod" ? "What visitors buy appears here." : "What you order in a preview appears here."}
    </Empty>
  );
  const day = (label: string, name: string, value = "") => (
    <Field label={label}>
      <input
        type="date"
        max="9999-12-31"
        value={value}
        onChange={(event) => setQuery({ [name]: event.currentTarget.value })}
      />
    </Field>
  );
  return (
    <div class="page">
      <div class="row spread">
        <EnvTabs screen="orders" />
        <Button title="All orders, whatever the filters" onClick={exportAll}>
          Export CSV
        </Button>
      </div>
      <div class="order-filters">
        <SearchBox
          label="Search by number, customer or item"
          value={search}
          onSearch={(text) => setQuery({ search: text })}
        />
        <Field label="Show">
          <select value={asked.show ?? ""} onChange={(event) => setQuery({ show: event.currentTarget.value })}>
            <option value="">All orders</option>
            {Object.entries(FILTERS).map(([name, label]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        </Field>
        {day("From", "since", since)}
        {day("To", "until", until)}
      </div>
      <Loaded query={pages}>
        {({ rows }) => (
          <>
            {rows.length > 0 && (
              <ul class="order-list" aria-label="Orders">
                {rows.map((order) => (
                  <OrderRow key={order.id} order={order} />
                ))}
              </ul>
            )}
            {rows.length === 0 && !pages.more && none}
            {isSearching ? (
              <p class="muted" role="status">
                Searching older orders…
              </p>
            ) : (
              <ShowMore pages={pages} />
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
