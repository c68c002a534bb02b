// What an owner can do to an order. Each asks first.

import { useState } from "preact/hooks";
import { core, newId, write } from "../../client/api";
import { isRefusal, type Shape } from "../../client/http";
import { Problem } from "../../client/problems";
import { Frame } from "../../preview/frame";
import { OutLink } from "../../ui/button";
import { ask, Dialog, showDialog } from "../../ui/dialog";
import { Choice, Field, textOf } from "../../ui/form";
import { toast } from "../../ui/toasts";
import { shownEnv } from "../../visitors/visitors";
import { money, type Order } from "./wording";

type Shown = Shape<"ShownOrder">;

export const named = ({ id }: Order) => ({ env: shownEnv(), id });

export const setStatus = (order: Order, status: "paid" | "cancelled") =>
  write("/project/orders/status", { ...named(order), status });

export const markPaid = (order: Order) =>
  ask({
    title: `Mark order ${order.number} as paid?`,
    verb: "Mark as paid",
    body: <p>Do this once you have received {money(order.total, order.currency)}. Nobody is charged.</p>,
    onSubmit: () => setStatus(order, "paid"),
  });

export const cancel = ({ order, refundable }: Shown) =>
  ask({
    title: `Cancel order ${order.number}?`,
    verb: "Cancel the order",
    isDangerous: true,
    body: (
      <p>
        Its goods return to stock.{" "}
        {Number(refundable) > 0 && "No money goes back to the buyer. To send it back, use Refund."}
      </p>
    ),
    onSubmit: () => setStatus(order, "cancelled"),
  });

export const remove = (order: Order) =>
  ask({
    title: `Delete order ${order.number}?`,
    verb: "Delete for good",
    isDangerous: true,
    body: (
      <p>
        The order, its invoice and the buyer's details go, and sales no longer count it. No money is refunded. This
        cannot be undone.
      </p>
    ),
    onSubmit: () => write("/project/customers/delete", { env: shownEnv(), kind: "orders", ids: [order.id] }),
  });

export const ship = (order: Order) =>
  ask({
    title: order.shipment ? "Correct the shipment" : `Ship order ${order.number}`,
    verb: order.shipment ? "Save" : "Mark as shipped",
    body: (
      <>
        <Field label="Carrier (optional)">
          <input name="carrier" maxLength={100} defaultValue={order.shipment?.carrier} />
        </Field>
        <Field label="Tracking link (optional)" hint="With mail set up, the buyer is told.">
          <input name="link" type="url" placeholder="https://" defaultValue={order.shipment?.trackingUrl} />
        </Field>
      </>
    ),
    onSubmit: (fields) =>
      write("/project/orders/ship", {
        ...named(order),
        carrier: textOf(fields, "carrier"),
        trackingUrl: textOf(fields, "link"),
      }),
  });

function RefundFields({ order, refundable }: Shown) {
  const [amount, setAmount] = useState(refundable);
  const isWhole = Number(amount.replace(",", ".")) === Number(refundable);
  const via = order.payment?.via ?? (order.paymentReference ? "service" : "owner");
  return (
    <>
      <Field label={`Amount in ${order.currency}`} hint={`Up to ${money(refundable, order.currency)}.`}>
        <input
          name="amount"
          inputMode="decimal"
          required
          value={amount}
          onInput={(event) => setAmount(event.currentTarget.value)}
        />
      </Field>
      {isWhole && order.status === "paid" && (
        <Choice name="restock" label="Return the goods to stock" defaultChecked={!order.shipment} />
      )}
      {via === "owner" ? (
        <p class="notice">This order was not paid online, so this only records the refund. Send the money yourself.</p>
      ) : (
        <Choice
          name="byHand"
          label="I have sent the money myself"
          detail="Otherwise it goes back the way that it came."
        />
      )}
    </>
  );
}

/** By order. A key outlasts its dialog while its outcome is unknown, so that trying again cannot refund twice. */
const refundKeys = new Map<string, string>();

export function refund(shown: Shown) {
  const { order } = shown;
  const send = async (fields: FormData) => {
    const amount = textOf(fields, "amount").replace(",", ".");
    // "1,000" must not pass for one.
    const decimals = (text: string) => text.split(".")[1]?.length ?? 0;
    if (!/^\d{1,15}(\.\d+)?$/.test(amount) || decimals(amount) > decimals(shown.refundable)) {
      throw new Problem(`Type an amount such as ${shown.refundable}.`);
    }
    const key = refundKeys.get(order.id) ?? newId("refund");
    refundKeys.set(order.id, key);
    try {
      await write("/project/orders/refund", {
        ...named(order),
        key,
        amount,
        restock: fields.has("restock"),
        byHand: fields.has("byHand"),
      });
    } catch (error) {
      if (isRefusal(error) && !error.mayPass) refundKeys.delete(order.id);
      throw error;
    }
    refundKeys.delete(order.id);
    toast(`Refund of ${money(amount, order.currency)} made.`);
  };
  // An earlier try has turned out to work, so this is a new refund.
  if (order.refunds?.some(({ key }) => key === refundKeys.get(order.id))) refundKeys.delete(order.id);
  return ask({
    title: `Refund order ${order.number}`,
    verb: "Refund",
    isDangerous: true,
    body: <RefundFields {...shown} />,
    onSubmit: send,
  });
}

export async function showInvoice({ order, url }: Shown) {
  const { title, html } = await core("/project/orders/invoice", named(order));
  const print = url && shownEnv() === "prod" && (
    <OutLink class="button" href={`${url}/invoice`}>
      Open to print or save
    </OutLink>
  );
  void showDialog((close) => (
    <Dialog title={title} size="wide" onClose={close} footer={print}>
      <div class="order-invoice">
        <Frame html={html} label="The invoice" width={Math.min(800, innerWidth - 48)} />
      </div>
    </Dialog>
  ));
}
