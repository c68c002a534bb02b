import { core } from "../lib/api.js";
import { badge, button, confirmThen, download, empty, h, page, spread, stack, table, when, words } from "../lib/ui.js";
import { paged, view } from "../lib/view.js";
import { environmentTabs, loadCustomers, unsentMail } from "./form-entries.js";

const KINDS = { paid: "good", lapsed: "bad", cancelled: "bad" };

async function exportCsv(env) {
  // The mark tells Excel that this is UTF-8.
  const parts = ["\ufeff"];
  let cursor;
  do {
    const answer = await core("/project/orders/export", { env, cursor });
    parts.push(answer.csv);
    cursor = answer.cursor;
  } while (cursor);
  download("orders.csv", new Blob(parts, { type: "text/csv" }));
}

/** What the owner must know of an order, besides its status. */
function remarks({ status, oversold, paidAfterCancel, released, reservedUntil }) {
  if (paidAfterCancel)
    return [badge("Payment arrived", "bad"), h("small", {}, "Refund it, or mark it paid to send it.")];
  if (status === "paid") return oversold && badge("Out of stock", "bad");
  if (KINDS[status]) return null;
  if (released) return [badge("Not reserved", "bad"), h("small", {}, "Its goods went back to stock.")];
  return h("small", {}, reservedUntil ? `Reserved until ${when(reservedUntil)}` : "Reserved until paid or cancelled");
}

export function orders([env = "prod"]) {
  const draw = (again) => {
    const line = (order) => {
      const { id, number, at, status, paidAfterCancel, reservedUntil, customer, lines, total, currency } = order;
      const set = (wanted) => core("/project/orders/status", { env, id, status: wanted }).then(again);
      const keep = () => core("/project/orders/keep", { env, id }).then(again);
      const cancel = () =>
        confirmThen(
          `Cancel order ${number}?`,
          "Its goods return to stock. No money is refunded.",
          "Cancel the order",
          () => set("cancelled"),
        );
      const actions = [
        status !== "paid" && button("Mark paid", () => set("paid"), "small"),
        status === "invoiced" && reservedUntil && button("Keep reserved", keep, "small"),
        paidAfterCancel && button("Mark refunded", () => set("cancelled"), "small"),
        KINDS[status] !== "bad" && button("Cancel", cancel, "small"),
      ];
      return [
        [h("b", {}, String(number)), h("small", {}, when(at))],
        [
          customer.name,
          [customer.email, customer.address, customer.note].map((text) => h("small", {}, text)),
          unsentMail("orders", env, order, again),
        ],
        lines.map(({ quantity, title, sku }) => h("div", {}, `${quantity} × ${title}`, h("small", {}, sku))),
        `${total}\u00a0${currency}`,
        [badge(words(status), KINDS[status]), " ", remarks(order)],
        stack(actions),
      ];
    };
    const none = empty("No orders yet", "What visitors buy appears here.");
    return paged(loadCustomers("orders", env), (rows) =>
      rows.length ? table(["Order", "Customer", "Items", "Total", "Status", ""], rows.map(line)) : none,
    );
  };
  return page(
    spread(
      environmentTabs("orders", env),
      button("Export CSV", () => exportCsv(env)),
    ),
    view(draw),
  );
}
