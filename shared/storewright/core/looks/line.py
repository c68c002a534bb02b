"""A store's looks wait in a line of their own, so that no store can take every browser.

The line is a record, since the looks of one store come through many instances.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.storage.records import Delete, DocumentStore, Key, Put, Record, Shelf, get, retrying

# Fewer than the browsers of one process, so that one is always left for the other stores.
LOOKS_OF_A_STORE = 2
MAX_WAITING = 16
WAITING_SECONDS = 45
# Longer than the wait, and than a look. A place whose instance has died is free after it.
HELD_SECONDS = 60
_POLL_SECONDS = 0.25
_BUSY = "This store has too many looks under way. Try again in a moment."


@asynccontextmanager
async def turn_to_look(documents: DocumentStore, store_id: str) -> AsyncIterator[None]:
    place = _Place(documents, Shelf("lookLines", store_id).key("line"))
    try:
        if await retrying(place.hold) >= LOOKS_OF_A_STORE:
            await place.wait()
            await retrying(place.hold)
        yield
    finally:
        # The place lapses by itself, and the look's own outcome matters more.
        with suppress(ApiError):
            await asyncio.shield(retrying(place.leave))


@dataclass
class _Place:
    documents: DocumentStore
    key: Key
    id: str = field(default_factory=partial(new_id, "look"))

    async def hold(self) -> int:
        """Takes or renews the place, and gives how many are ahead of it."""
        record, line = await self._read()
        line[self.id] = time.time() + HELD_SECONDS
        ahead = list(line).index(self.id)
        if ahead >= LOOKS_OF_A_STORE + MAX_WAITING:
            raise ApiError("busy", _BUSY)
        await self._save(line, record)
        return ahead

    async def wait(self) -> None:
        deadline = time.monotonic() + WAITING_SECONDS
        while time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
            _, line = await self._read()
            if self.id in list(line)[:LOOKS_OF_A_STORE]:
                return
        raise ApiError("busy", _BUSY)

    async def leave(self) -> None:
        record, line = await self._read()
        if record and line.pop(self.id, None):
            await (self._save(line, record) if line else self.documents.commit([Delete(record)]))

    async def _read(self) -> tuple[Record | None, dict[str, float]]:
        """The places in their order, each with the time until which it is held."""
        record = await get(self.documents, self.key)
        places = record.data["places"] if record else []
        return record, {place_id: until for place_id, until in places if until > time.time()}

    async def _save(self, line: dict[str, float], over: Record | None) -> None:
        places = [list(place) for place in line.items()]
        await self.documents.commit([Put(self.key, {"places": places}, over, expires=max(line.values()))])
