// An order's amounts, options and state, in words.

import type { Shape } from "../../client/http";
import { Badge } from "../../ui/layout";
import { words } from "../../ui/words";

export type Order = Shape<"Order">;

/** With the decimals that the store wrote. */
export function money(amount: string, currency: string) {
  const minimumFractionDigits = amount.split(".")[1]?.length ?? 0;
  return Number(amount).toLocaleString(undefined, { style: "currency", currency, minimumFractionDigits });
}

export const optionsOf = ({ options }: Order["lines"][number]) =>
  Object.entries(options)
    .map(([name, value]) => `${/^[a-z]/.test(name) ? words(name) : name}: ${value}`)
    .join(" · ");

export const STATUSES: Record<Order["status"], string> = {
  pending: "Awaiting payment",
  invoiced: "Invoiced",
  paid: "Paid",
  refunded: "Refunded",
  cancelled: "Cancelled",
  lapsed: "Never paid",
};

export const canShip = ({ status }: Order) => status === "paid" || status === "invoiced";
export const isOutOfStock = (order: Order) => Boolean(order.oversold) && canShip(order) && !order.shipment;

export function OrderBadges({ order }: { order: Order }) {
  const { status, shipment } = order;
  const isFree = status === "invoiced" && Number(order.total) === 0;
  const isUnpaid = !isFree && (status === "pending" || status === "invoiced");
  const isTest = order.payment?.isTest;
  return (
    <span class="row order-badges">
      <Badge tone={status === "paid" && !isTest ? "good" : isUnpaid ? "notice" : undefined}>
        {order.isProcessing ? "Payment on its way" : isFree ? "Nothing to pay" : STATUSES[status]}
      </Badge>
      {status !== "refunded" && Number(order.refunded) > 0 && <Badge>Partly refunded</Badge>}
      {shipment && <Badge tone="good">Shipped</Badge>}
      {!shipment && canShip(order) && !order.released && !isTest && <Badge tone="notice">To ship</Badge>}
      {isTest && <Badge tone="bad">Test payment</Badge>}
      {status === "invoiced" && order.released && <Badge tone="bad">Not reserved</Badge>}
      {isOutOfStock(order) && <Badge tone="bad">Out of stock</Badge>}
      {order.paidAfterCancel && <Badge tone="bad">Payment arrived</Badge>}
      {order.paymentProblem && <Badge tone="bad">Payment problem</Badge>}
      {order.dispute && (
        <Badge tone={order.dispute.status === "won" ? undefined : "bad"}>
          Dispute {words(order.dispute.status).toLowerCase()}
        </Badge>
      )}
      {order.unsentMail?.length ? <Badge tone="bad">Mail failed</Badge> : null}
    </span>
  );
}
