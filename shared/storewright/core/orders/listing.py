"""Searches and filters orders. An index narrows them, and no page costs more for those before it."""

import re
import unicodedata
from dataclasses import replace
from datetime import UTC, date, datetime, time, tzinfo

from storewright.api.contracts import orders
from storewright.api.contracts.commerce import Order
from storewright.api.contracts.orders import FoundOrders, ListOrdersBody
from storewright.api.cursors import Cursors
from storewright.content.forms.definitions import EMAIL
from storewright.core.calls import Call, implements
from storewright.core.commerce.orders import order_in, release_lapsed
from storewright.core.form_entries import customer_shelf
from storewright.core.order_index import email_mark, field_of, groups_of
from storewright.core.orders.indexing import is_indexed
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.storage.records import Position, Query

_READ_AT_ONCE = 200
_MOST_READ = 1000


@implements(orders.LIST_ORDERS)
async def list_orders(call: Call, body: ListOrdersBody) -> FoundOrders:
    view = call.view(body)
    await view.root()
    await release_lapsed(view)
    cursors = Cursors("orders", body.env, body.search, body.show, str(body.since), str(body.until))
    after = None
    if body.cursor:
        field, prefix, *place = cursors.place(body.cursor, 4)
        after = Position(*place)
        if (field, prefix) not in _indexes(body):
            raise ApiError("invalid", "This cursor is not from this list.")
    else:
        field, prefix = await _narrowest(view, body)
    zone = await view.time_zone()
    query = Query(
        customer_shelf(view.space, "orders"),
        field,
        low=prefix + (_moment(body.since, time.min, zone) if body.since else "0"),
        high=prefix + (_moment(body.until, time.max, zone) if body.until else "9"),
        descending=True,
        after=after,
    )
    words = [] if field in ("numberAt", "emailAt") else _folded(body.search.strip().removeprefix("#")).split()
    found, last = await _matching(view, query, body, words)
    answer: FoundOrders = {"orders": found}
    if last:
        answer["cursor"] = cursors.at(field, prefix, *last)
    return answer


def _indexes(body: ListOrdersBody) -> list[tuple[str, str]]:
    """The index fields that could answer, each with how its values start, the narrowest first."""
    indexes = []
    search = body.search.strip()
    if re.fullmatch("#?[0-9]+", search):
        indexes.append(("numberAt", f"{search.removeprefix('#')} "))
    elif EMAIL.fullmatch(search):
        indexes.append(("emailAt", f"{email_mark(search)} "))
    if body.show:
        indexes.append((field_of(body.show), f"{body.show} "))
    return [*indexes, ("at", "")]


async def _narrowest(view: View, body: ListOrdersBody) -> tuple[str, str]:
    *narrow, widest = _indexes(body)
    if not narrow or not await is_indexed(view):
        return widest
    for field, prefix in narrow:
        # Digits that are no order's number may be a postcode, and an address may be only part of one.
        any_one = Query(customer_shelf(view.space, "orders"), field, limit=1).starting_with(prefix)
        if field not in ("numberAt", "emailAt") or await view.documents.query(any_one):
            return field, prefix
    return widest


def _moment(day: date, at: time, zone: tzinfo) -> str:
    day = min(max(day, date(2000, 1, 1)), date(2999, 1, 1))
    return datetime.combine(day, at, zone).astimezone(UTC).isoformat(timespec="microseconds")


async def _matching(
    view: View, query: Query, body: ListOrdersBody, words: list[str]
) -> tuple[list[Order], Position | None]:
    """A page of orders, and where to go on unless there are no more."""
    found: list[Order] = []
    read = 0
    query = replace(query, limit=body.limit + 1)
    while read < _MOST_READ:
        records = await view.documents.query(query)
        for record in records:
            order = order_in(record)
            if (not body.show or body.show in groups_of(order)) and _has_words(order, words):
                if len(found) == body.limit:
                    return found, query.after
                found.append(order)
            query = replace(query, after=record.position)
        if len(records) < query.limit:
            return found, None
        read += len(records)
        query = replace(query, limit=min(_READ_AT_ONCE, max(1, _MOST_READ - read)))
    return found, query.after


def _has_words(order: Order, words: list[str]) -> bool:
    if not words:
        return True
    customer = order["customer"]
    parts = [order["number"], order.get("code"), order.get("paymentReference")]
    parts += [customer["name"], customer["email"], customer["address"], customer["note"]]
    for line in order["lines"]:
        parts += [line["title"], line["sku"], *line["options"].values()]
    text = _folded(" ".join(str(part) for part in parts if part))
    return all(word in text for word in words)


def _folded(text: str) -> str:
    """The text without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
