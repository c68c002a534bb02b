"""The part of a write's ticket that only its turn knows, for a call that the person's editor runs.

It goes through storage, under the call's idempotency key, so that no editor can leave it out.
"""

import time

from storewright.ids import digest
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Key, Put, Shelf, get, retrying

_KEPT_SECONDS = 7 * 24 * 3600


def _key(subject: str, call_id: str) -> Key:
    return Shelf("editorCalls").key(digest(subject, call_id))


async def save_ticket(documents: DocumentStore, subject: str, call_id: str, fields: Json) -> None:
    """`fields` are those of a `WriteTicket`."""
    key = _key(subject, call_id)

    async def attempt() -> None:
        old = await get(documents, key)
        await documents.commit([Put(key, fields, old, expires=time.time() + _KEPT_SECONDS)])

    await retrying(attempt)


async def ticket_fields(documents: DocumentStore, subject: str, call_id: str) -> Json:
    record = await get(documents, _key(subject, call_id))
    return record.data if record else {}
