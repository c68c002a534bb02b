"""A payment whose order has been deleted. Someone has paid, so the owner is told as of a form's entry."""

from contextlib import suppress

from storewright.api.contracts.commerce import FormEntry
from storewright.clock import iso_time
from storewright.core.form_entries import customer_shelf, entry_fields
from storewright.core.letters import Letter, NoticeInput, letter_put, shop_addresses
from storewright.core.space import View
from storewright.ids import digest
from storewright.storage.records import Contended, Put

_ADVICE = "A payment came for an order that is not there. Check with your provider if it needs a refund."


async def note_stray_payment(view: View, order_id: str, reference: str) -> None:
    entry: FormEntry = {
        "id": f"form_{digest(order_id, reference)[:20]}",
        "at": iso_time(exact=True),
        "form": "payment-without-order",
        "page": "/cart",
        "locale": await view.default_locale(),
        "values": {"problem": _ADVICE, "order": order_id, "reference": reference},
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
