"""Finding orders, and what that reads."""

from datetime import UTC, datetime, timedelta

import pytest

from storewright.core.form_entries import customer_shelf, entry_fields
from storewright.core.space import Space
from storewright.storage.records import Put
from tests.core.commerce.buying import BUYER, buy, orders, set_status
from tests.support.due import tick
from tests.support.marks import on_both_back_ends

SHELF = customer_shelf(Space("sample", "prod"), "orders")


@pytest.fixture
async def shop(shop):
    await shop.write("setup/commerce", {"payment": None}, env="prod")
    return shop


@pytest.fixture
def reads(shop, monkeypatch):
    """The sizes of the answers to queries of orders."""
    sizes = []
    query = shop.backend.documents.query

    async def counted(asked):
        records = await query(asked)
        sizes.append(len(records) if asked.shelf == SHELF else 0)
        return records

    monkeypatch.setattr(shop.backend.documents, "query", counted)
    return sizes


async def numbers(shop, **asked):
    found = []
    cursor = None
    while True:
        page = await shop.api("/project/orders/list", cursor=cursor, **asked)
        found += [order["number"] for order in page["orders"]]
        if not (cursor := page.get("cursor")):
            return found


async def earlier_orders(shop, count, fields=entry_fields):
    """Orders 1 to `count`, an hour apart. Each tenth is cancelled."""
    await buy(shop)
    (model,) = await orders(shop)
    del model["reservedUntil"], model["heldUnits"]
    writes = []
    for number in range(1, count + 1):
        at = (datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=number)).isoformat(timespec="microseconds")
        order = model | {"id": f"ord_{number}", "number": number, "at": at}
        order["status"] = "paid" if number % 10 else "cancelled"
        order["customer"] = model["customer"] | {"name": f"Buyer n{number}x"}
        writes.append(Put(SHELF.key(order["id"]), order, fields=fields(order)))
    for start in range(0, count, 200):
        await shop.backend.documents.commit(writes[start : start + 200])


@on_both_back_ends
async def test_orders_are_found_by_number_address_words_and_state(shop):
    other = {"name": "Zoë Müller", "email": "Zoe@example.com", "address": "69001 Lyon"}
    placed = [(await buy(shop, customer=each)).json() for each in (BUYER, other, BUYER)]
    await set_status(shop, placed[0], "paid")
    await shop.api("/project/orders/ship", id=placed[2]["id"])
    for search in ("#1002", "zoe@example.com", "muller ZOE", "69001", "medium lyon"):
        assert await numbers(shop, search=search) == [1002], search
    assert await numbers(shop, show="toShip", limit=1) == [1002, 1001]
    assert await numbers(shop, show="shipped") == [1003]
    assert await numbers(shop, show="paid", search=BUYER["email"]) == [1001]
    assert await numbers(shop, show="attention") == []
    assert await numbers(shop, since=placed[0]["date"], until=placed[0]["date"]) == [1003, 1002, 1001]
    assert await numbers(shop, until="2020-01-01") == []
    body = {"storeId": "sample"}
    assert (
        await shop.send("POST", "/project/orders/list", body, await shop.token("editor"))
    ).status_code == 403


async def test_no_page_reads_more_for_those_before_it(shop, reads):
    await earlier_orders(shop, 1200)
    reads.clear()
    assert await numbers(shop, show="cancelled", limit=10) == list(range(1200, 0, -10))
    assert (max(reads), sum(reads)) == (11, 131)
    reads.clear()
    assert (await numbers(shop, search="7"), sum(reads)) == ([7], 2)
    reads.clear()
    first = await shop.api("/project/orders/list", search="n7x")
    assert (first["orders"], sum(reads)) == ([], 1000)
    assert await numbers(shop, search="n7x") == [7]


async def test_orders_that_were_stored_without_the_indexes_are_found_and_then_get_them(shop, reads):
    await earlier_orders(shop, 120, lambda order: {"at": order["at"]})
    assert await numbers(shop, show="cancelled") == list(range(120, 0, -10))
    await tick(shop)
    reads.clear()
    assert (await numbers(shop, show="cancelled"), sum(reads)) == (list(range(120, 0, -10)), 12)
