"""The mail that a change to an order calls for. It follows from the change, whoever made it."""

from collections.abc import Iterator

from storewright.api.contracts.commerce import Order
from storewright.clock import iso_time
from storewright.core.letters import Letter, OrderEvent, letter_put, shop_addresses
from storewright.core.space import View
from storewright.storage.records import Put


async def news_of(view: View, before: Order, after: Order) -> list[Put]:
    """The letters, to be saved in the same commit as the order."""
    blank: Letter = {
        "env": view.space.env,
        "id": after["id"],
        "to": "buyer",
        "origin": "",
        "at": iso_time(exact=True),
        "isOptional": True,
    }
    letters: list[Letter] = []
    for event in _events(before, after):
        letters.append({**blank, "event": event})
        if _is_news_to_shop(event, after) and await shop_addresses(view):
            letters.append({**blank, "event": event, "to": "shop"})
    known = {refund["id"] for refund in before.get("refunds", [])}
    for refund in after.get("refunds", []):
        if refund["id"] not in known and refund["status"] != "failed":
            letters.append({**blank, "event": "refunded", "refund": refund["id"]})
    return [letter_put(view.space.store_id, letter) for letter in letters]


def _events(before: Order, after: Order) -> Iterator[OrderEvent]:
    was = before["status"]
    now = after["status"]
    if now == "pending" and after.get("isProcessing") and not before.get("isProcessing"):
        yield "processing"
    if "shipment" in after and after["shipment"] != before.get("shipment"):
        yield "shipped"
    # A refund that failed is for the owner to put right.
    if was in (now, "refunded"):
        return
    if now == "invoiced":
        yield "placed"
    elif now == "paid":
        yield "paid"
    elif (now == "cancelled" and was != "lapsed") or (now == "lapsed" and _was_awaited(before, after)):
        yield "cancelled"


def _was_awaited(before: Order, after: Order) -> bool:
    """Whether the buyer believes that they have paid. One who only left the payment page gets no mail."""
    return bool(before.get("isProcessing")) or before.get("failedPayments") != after.get("failedPayments")


def _is_news_to_shop(event: OrderEvent, order: Order) -> bool:
    return event in ("placed", "processing") or (event == "paid" and "payment" in order)
