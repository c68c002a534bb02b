// One order: what was bought, by whom, and what has become of it.

import { Fragment } from "preact";
import { core, write } from "../../client/api";
import { isRefusal, type Shape } from "../../client/http";
import { locales } from "../../client/store";
import { useQuery } from "../../live/query";
import { Button, OutLink } from "../../ui/button";
import { Icon } from "../../ui/icon";
import { Card, Empty } from "../../ui/layout";
import { Loaded } from "../../ui/loaded";
import { MoreMenu } from "../../ui/more-menu";
import { go, place, route, useTitle, withQuery } from "../../ui/place";
import { when } from "../../ui/time";
import { languageName } from "../../ui/words";
import { shownEnv, UnsentMail } from "../../visitors/visitors";
import { cancel, markPaid, named, refund, remove, setStatus, ship, showInvoice } from "./actions";
import { canShip, isOutOfStock, money, type Order, OrderBadges, optionsOf } from "./wording";

const listAddress = () => withQuery(route("orders"), place.value.query);

function Actions(shown: Shape<"ShownOrder">) {
  const { order, url, refundable } = shown;
  const { status } = order;
  const isOpen = status === "pending" || canShip(order);
  return (
    <div class="row">
      {canShip(order) && !order.shipment && (
        <Button class={order.payment?.isTest ? undefined : "primary"} onClick={() => ship(order)}>
          Ship
        </Button>
      )}
      {status !== "paid" && status !== "refunded" && <Button onClick={() => markPaid(order)}>Mark paid</Button>}
      {Number(refundable) > 0 && <Button onClick={() => refund(shown)}>Refund</Button>}
      <Button onClick={() => showInvoice(shown)}>Invoice</Button>
      <MoreMenu>
        {url && shownEnv() === "prod" && <OutLink href={url}>See the buyer's page</OutLink>}
        {canShip(order) && order.shipment && <Button onClick={() => ship(order)}>Correct the shipment</Button>}
        {status === "refunded" && !order.released && (
          <Button onClick={() => setStatus(order, "cancelled")}>Return the goods to stock</Button>
        )}
        {isOpen && <Button onClick={() => cancel(shown)}>Cancel order</Button>}
        <Button onClick={async () => (await remove(order)) && go(listAddress(), { replace: true })}>
          Delete order
        </Button>
      </MoreMenu>
    </div>
  );
}

function Warnings({ order }: { order: Order }) {
  const { status, released, reservedUntil } = order;
  const reservation = reservedUntil
    ? `Its goods are reserved until ${when(reservedUntil)}.`
    : "Its goods are reserved until it is paid or cancelled.";
  return (
    <>
      {order.paymentProblem && (
        <p class="notice bad row spread">
          {order.paymentProblem}
          <Button class="small" onClick={() => write("/project/orders/dismiss", named(order))}>
            Dismiss
          </Button>
        </p>
      )}
      {order.payment?.isTest && status === "paid" && (
        <p class="notice bad">
          This was paid with Stripe's test keys, so no money came. Send nothing. Refund it to return its goods to stock.
        </p>
      )}
      {order.paidAfterCancel && (
        <p class="notice bad row spread">
          The payment arrived after this order was cancelled. Refund it, or mark it paid to send it.
          <Button class="small" onClick={() => setStatus(order, "cancelled")}>
            I have dealt with it
          </Button>
        </p>
      )}
      {isOutOfStock(order) && (
        <p class="notice bad">The payment came after the goods were gone. Restock them, or refund it.</p>
      )}
      {(status === "pending" || status === "invoiced") && !order.shipment && (
        <p class="notice row spread">
          {released ? "It was not paid in time, so its goods went back to stock. It is still owed." : reservation}
          {status === "invoiced" && reservedUntil && (
            <Button class="small" onClick={() => write("/project/orders/keep", named(order))}>
              Keep reserved
            </Button>
          )}
        </p>
      )}
      <UnsentMail kind="orders" of={order} />
    </>
  );
}

function Items({ order }: { order: Order }) {
  const amount = (text: string) => money(text, order.currency);
  const ifAny = (text: string | undefined, sign = "") => text && Number(text) > 0 && sign + amount(text);
  const sums = {
    Subtotal: amount(order.subtotal),
    [`Discount${order.code ? ` (${order.code})` : ""}`]: ifAny(order.discount, "−"),
    [`Shipping${order.shippingMethod ? ` (${order.shippingMethod.name})` : ""}`]: amount(order.shipping),
    [`Tax (${order.taxRate}%)`]: !order.taxIncluded && ifAny(order.tax),
    Total: amount(order.total),
    [`Of which tax (${order.taxRate}%)`]: order.taxIncluded && ifAny(order.tax),
    Refunded: ifAny(order.refunded, "−"),
  };
  return (
    <Card title="Items">
      {order.lines.map((line) => (
        <div key={line.product + line.sku} class="order-line">
          <div>
            <a dir="auto" href={route("content", "products", locales.value[0], line.product)}>
              {line.title}
            </a>
            <p dir="auto">{optionsOf(line)}</p>
            <small>
              {line.quantity} × {amount(line.price)} · SKU {line.sku}
            </small>
          </div>
          <span class="order-amount">{amount(line.amount)}</span>
        </div>
      ))}
      <dl class="order-sums">
        {Object.entries(sums)
          .filter(([, sum]) => sum)
          .map(([label, sum]) => (
            <Fragment key={label}>
              <dt>{label === "Total" ? <b>{label}</b> : label}</dt>
              <dd class="order-amount">{label === "Total" ? <b>{sum}</b> : sum}</dd>
            </Fragment>
          ))}
      </dl>
    </Card>
  );
}

const Customer = ({ order: { customer, locale } }: { order: Order }) => (
  <Card title="Customer">
    <div>
      <p dir="auto">{customer.name}</p>
      <a href={`mailto:${encodeURIComponent(customer.email).replace("%40", "@")}`}>{customer.email}</a>
      <small>Ordered in {languageName(locale)}</small>
    </div>
    <p dir="auto" class="order-typed">
      {customer.address}
    </p>
    {customer.note && (
      <p dir="auto" class="notice order-typed">
        {customer.note}
      </p>
    )}
    <a href={withQuery(route("orders"), { from: place.value.query.from, search: customer.email })}>All their orders</a>
  </Card>
);

const PAID_VIA = { stripe: "Paid through Stripe", service: "Paid online", owner: "Marked as paid" };
const REFUND_STATES = { succeeded: "refunded", pending: "is being refunded", failed: "could not be refunded" };

function Timeline({ order }: { order: Order }) {
  const { paidAt, payment, shipment, refunds = [] } = order;
  const events: { at: string; text: string; detail?: string; link?: string }[] = [{ at: order.at, text: "Placed" }];
  if (paidAt)
    events.push({ at: paidAt, text: payment ? PAID_VIA[payment.via] : "Paid", detail: order.paymentReference });
  if (shipment) events.push({ at: shipment.at, text: "Shipped", detail: shipment.carrier, link: shipment.trackingUrl });
  for (const { at, amount, status } of refunds)
    events.push({ at, text: `${money(amount, order.currency)} ${REFUND_STATES[status]}` });
  return (
    <Card title="What happened">
      {events.map(({ at, text, detail, link }, index) => (
        <div key={`${index} ${at}`}>
          {text} {link && <OutLink href={link}>Track it</OutLink>}
          <small>{[when(at), detail].filter(Boolean).join(" · ")}</small>
        </div>
      ))}
    </Card>
  );
}

export function OrderPage({ id }: { id: string }) {
  const env = shownEnv();
  const load = () =>
    core("/project/orders/read", { env, id }).catch((error) =>
      isRefusal(error, "not_found") ? null : Promise.reject(error),
    );
  const query = useQuery([env, id], load, ["orders"]);
  useTitle(query.data ? `Order ${query.data.order.number}` : undefined);
  return (
    <div class="page">
      <a class="row order-back" href={listAddress()}>
        <Icon name="left" />
        {env === "prod" ? "All orders" : "All orders in the working copy"}
      </a>
      <Loaded query={query}>
        {(shown) =>
          shown ? (
            <>
              <div class="row spread">
                <div class="row">
                  <h2 class="order-title">Order {shown.order.number}</h2>
                  <OrderBadges order={shown.order} />
                </div>
                <Actions {...shown} />
              </div>
              <Warnings order={shown.order} />
              <div class="order-columns">
                <Items order={shown.order} />
                <div class="stack">
                  <Customer order={shown.order} />
                  <Timeline order={shown.order} />
                </div>
              </div>
            </>
          ) : (
            <Empty title="This order is not there">It may have been deleted.</Empty>
          )
        }
      </Loaded>
    </div>
  );
}
