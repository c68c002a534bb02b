"""Keeps what visitors send through forms, within a rate limit."""

import time

from storewright.clock import iso_time
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Put, Shelf, get, retrying

MAX_ENTRIES_PER_WINDOW = 5
WINDOW_SECONDS = 600


def customer_shelf(space: Space, kind: str) -> Shelf:
    """Apart from documents, so that no read, search, diff, publish or undo can reach it."""
    return space.shelf("customers", kind)


def entry_fields(entry: Json) -> dict[str, str]:
    """The index fields of a form's entry, or of an order."""
    if "form" in entry:
        return {"at": entry["at"], "formAt": f"{entry['form']} {entry['at']}"}
    can_lapse = entry["status"] in ("pending", "invoiced") and not entry.get("released")
    until = entry.get("reservedUntil") if can_lapse else None
    return {"at": entry["at"]} | ({"reservedUntil": until} if until else {})


async def save_form_entry(documents: DocumentStore, space: Space, visitor: str, entry: Json) -> Json | None:
    """The stored entry; None if this visitor has just sent the very same. Raises `busy` past the limit."""
    sender, content = space.shelf("formSenders").key(visitor), digest(entry)
    entry_id = new_id("form")

    async def attempt() -> Json | None:
        now, record = time.time(), await get(documents, sender)
        recent = {
            what: at for what, at in (record.data if record else {}).items() if at > now - WINDOW_SECONDS
        }
        if content in recent:
            return None
        if len(recent) >= MAX_ENTRIES_PER_WINDOW:
            wait = int(min(recent.values()) + WINDOW_SECONDS - now) + 1
            raise ApiError("busy", "This visitor has sent too many entries.", retryAfter=wait)
        stored = {"id": entry_id, "at": iso_time(now, exact=True), **entry}
        await documents.commit(
            [
                Put(sender, recent | {content: now}, record, expires=now + WINDOW_SECONDS),
                Put(customer_shelf(space, "forms").key(entry_id), stored, fields=entry_fields(stored)),
            ]
        )
        return stored

    return await retrying(attempt)
