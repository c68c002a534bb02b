"""The part of a write's ticket that only its turn knows, for a call that the person's editor runs.

It goes through storage, under the call's idempotency key, so that no editor can leave it out.
"""

import time
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from storewright.api.gate import Gate
from storewright.api.seam import WriteTicket
from storewright.ids import digest
from storewright.storage.records import DocumentStore, Key, Put, Shelf, get, retrying

if TYPE_CHECKING:
    from storewright.ai.loop.setup import EditorTicket

_KEPT_SECONDS = 7 * 24 * 3600


def _key(subject: str, call_id: str) -> Key:
    return Shelf("editorCalls").key(digest(subject, call_id))


async def save_ticket(documents: DocumentStore, subject: str, call_id: str, part: "EditorTicket") -> None:
    key = _key(subject, call_id)

    async def attempt() -> None:
        old = await get(documents, key)
        await documents.commit([Put(key, dict(part), old, expires=time.time() + _KEPT_SECONDS)])

    await retrying(attempt)


async def with_turns_part(documents: DocumentStore, subject: str, ticket: WriteTicket) -> WriteTicket:
    """The ticket, with whatever a turn has saved under its key."""
    record = await get(documents, _key(subject, ticket.key)) if ticket.key else None
    if record is None:
        return ticket
    part = cast("EditorTicket", record.data)
    gate = part.get("gate")
    return replace(
        ticket,
        read=part["read"],
        earlier_changes=part["earlierChanges"],
        gate=Gate.parse(gate) if gate else None,
        title=part.get("title"),
    )
