"""While a job holds the live site, any other write to prod waits for that job to end, or finishes it."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from storewright.core.calls import Call
from storewright.core.editions.appending import SiteHeld
from storewright.core.editions.head import head_in, head_key
from storewright.core.space import Space
from storewright.storage.records import DocumentStore, get

T = TypeVar("T")


async def when_not_held(call: Call, space: Space, write: Callable[[], Awaitable[T]]) -> T:
    """Runs `write` again after each job that it meets."""
    while True:
        try:
            return await write()
        except SiteHeld as held:
            await call.outwait(call, space.store_id, held.job_id)


async def require_not_held(documents: DocumentStore, space: Space) -> None:
    if space.env == "prod":
        record = await get(documents, head_key(space))
        if record and (holder := head_in(record).get("heldBy")):
            raise SiteHeld(holder)
