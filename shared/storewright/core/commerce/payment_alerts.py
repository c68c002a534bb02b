"""What an owner must hear of a payment. They are told as of a form's entry: in the console, and by mail."""

from contextlib import suppress

from storewright.api.contracts.commerce import FormEntry, Order
from storewright.clock import iso_time
from storewright.core.commerce.orders import change_order
from storewright.core.commerce.reservations import Reservations
from storewright.core.form_entries import customer_shelf, entry_fields
from storewright.core.letters import Letter, NoticeInput, letter_put, shop_addresses
from storewright.core.space import View
from storewright.ids import digest
from storewright.storage.records import Contended, Put, get

_STRAY = "A payment came for an order that is not there. Check with your provider if it needs a refund."


async def note_stray_payment(view: View, order_id: str, reference: str) -> None:
    values = {"problem": _STRAY, "order": order_id, "reference": reference}
    await _alert(view, "payment-without-order", digest(order_id, reference), values)


async def report_problem(view: View, order: Order, reference: str, problem: str) -> Order:
    """Tells the owner, and marks the order. A repeat does neither, so what was dismissed stays so."""
    values = {"problem": problem, "order": str(order["number"]), "reference": reference}
    mark = digest(order["id"], reference, problem)
    if await get(view.documents, customer_shelf(view.space, "forms").key(_entry_id(mark))):
        return order
    marked = await set_problem(view, order["id"], problem)
    await _alert(view, "payment-problem", mark, values)
    return marked


async def set_problem(view: View, order_id: str, problem: str | None) -> Order:
    async def step(order: Order, reservations: Reservations) -> None:
        if problem:
            order["paymentProblem"] = problem
        else:
            order.pop("paymentProblem", None)

    return await change_order(view, order_id, step)


def _entry_id(mark: str) -> str:
    return f"form_{mark[:20]}"


async def _alert(view: View, form: str, mark: str, values: dict[str, str]) -> None:
    entry: FormEntry = {
        "id": _entry_id(mark),
        "at": iso_time(exact=True),
        "form": form,
        "page": "/cart",
        "locale": await view.default_locale(),
        "values": values,
    }
    key = customer_shelf(view.space, "forms").key(entry["id"])
    writes = [Put(key, dict(entry), fields=entry_fields(entry))]
    if await shop_addresses(view):
        inputs: list[NoticeInput] = [
            {"key": name, "label": name.title(), "isEmail": False} for name in entry["values"]
        ]
        letter: Letter = {
            "env": view.space.env,
            "id": entry["id"],
            "to": "shop",
            "origin": "",
            "notice": {"template": "", "inputs": inputs},
            "isOptional": True,
        }
        writes.append(letter_put(view.space.store_id, letter))
    # Providers repeat their webhooks.
    with suppress(Contended):
        await view.documents.commit(writes)
