"""Keeps what visitors send through forms, within a rate limit."""

import time
from collections.abc import Mapping, Sequence
from typing import TypedDict

from storewright.clock import iso_time
from storewright.core.letters import Letter, letter_put
from storewright.core.order_index import order_fields
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Put, Shelf, get, retrying

MAX_ENTRIES_PER_WINDOW = 5
WINDOW_SECONDS = 600


class SentForm(TypedDict):
    form: str
    page: str
    locale: str
    values: Json
    chosen: list[str]


def customer_shelf(space: Space, kind: str) -> Shelf:
    """The shelf is apart from documents, so that no read, search, diff, publish or undo can reach it."""
    return space.shelf("customers", kind)


def entry_fields(entry: Mapping[str, object]) -> dict[str, str]:
    """The index fields of a form's entry, or of an order."""
    fields = {"at": str(entry["at"])}
    if "form" in entry:
        fields["formAt"] = f"{entry['form']} {entry['at']}"
        return fields
    can_lapse = entry["status"] in ("pending", "invoiced") and not entry.get("released")
    if can_lapse and entry.get("reservedUntil"):
        fields["reservedUntil"] = str(entry["reservedUntil"])
    return fields | order_fields(entry)


async def save_form_entry(
    documents: DocumentStore,
    space: Space,
    visitor: str,
    entry_id: str,
    sent: SentForm,
    letters: Sequence[Letter],
) -> bool:
    """Saves the entry and its mail; False if the visitor has just sent it. Raises `busy` past the limit."""
    sender_key = space.shelf("formSenders").key(visitor)
    content = digest(sent)
    entry_key = customer_shelf(space, "forms").key(entry_id)

    async def attempt() -> bool:
        now = time.time()
        sender = await get(documents, sender_key)
        # When the visitor sent each entry, by a digest of its content.
        sent_at: dict[str, float] = sender.data if sender else {}
        recent = {what: at for what, at in sent_at.items() if at > now - WINDOW_SECONDS}
        if content in recent:
            return False
        if len(recent) >= MAX_ENTRIES_PER_WINDOW:
            wait = int(min(recent.values()) + WINDOW_SECONDS - now) + 1
            raise ApiError("busy", "This visitor has sent too many entries.", retryAfter=wait)
        recent[content] = now
        entry = {"id": entry_id, "at": iso_time(now, exact=True), **sent}
        await documents.commit(
            [
                Put(sender_key, recent, sender, expires=now + WINDOW_SECONDS),
                Put(entry_key, entry, fields=entry_fields(entry)),
                *(letter_put(space.store_id, letter) for letter in letters),
            ]
        )
        return True

    return await retrying(attempt)
