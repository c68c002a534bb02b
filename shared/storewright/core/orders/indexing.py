"""Due work: gives the orders of format 1 the index fields that lists use. Until then, lists read them all."""

import time
from contextlib import suppress
from functools import partial

from storewright.core.calls import Call
from storewright.core.commerce.orders import order_in, saving
from storewright.core.due.records import Due, due_put, save_args
from storewright.core.form_entries import customer_shelf
from storewright.core.order_index import STATUS_FIELD
from storewright.core.space import Space, View
from storewright.storage.records import Contended, Position, Query, retrying

_SAVED_AT_ONCE = 50


async def is_indexed(view: View) -> bool:
    """Whether every order is in the indexes. If not, this notes the work."""
    shelf = customer_shelf(view.space, "orders")
    everything = await view.documents.count(Query(shelf, "at"))
    if await view.documents.count(Query(shelf, STATUS_FIELD)) >= everything:
        return True
    env = view.space.env
    with suppress(Contended):
        await view.documents.commit(
            [due_put("orderIndex", view.space.store_id, time.time(), {"env": env}, env)]
        )
    return False


async def handle(call: Call, due: Due) -> float | None:
    view = View(call.documents, Space(due.store_id, due.args["env"]))
    last = due.args.get("after")
    while last := await retrying(partial(_save_again, view, last)):
        if due.is_out_of_time:
            await save_args(call.documents, due, due.args | {"after": last})
            return due.now
    return None


async def _save_again(view: View, after: str | None) -> str | None:
    """Saves some orders as they are, and gives the id of the last."""
    place = Position("", after) if after else None
    query = Query(customer_shelf(view.space, "orders"), after=place, limit=_SAVED_AT_ONCE)
    records = await view.documents.query(query)
    if not records:
        return None
    await view.documents.commit([saving(view, order_in(record), record) for record in records])
    return records[-1].key.id
