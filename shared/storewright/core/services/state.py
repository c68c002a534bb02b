"""`env.state`: a service's own small values, in one environment. Never journaled, published or undone."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.content.documents.limits import check_json
from storewright.core.services.operations import Operations, operation
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, size_of
from storewright.storage.records import Delete, Put, Query, Record, get, retrying

MAX_KEYS = 10_000
MAX_VALUE_BYTES = 16 * 1024


class Named(Shape):
    key: str = Field(pattern=r"^[^\x00-\x1f]{1,200}$")


class Lifetime(Shape):
    ttl: float | None = Field(default=None, gt=0, le=10 * 365 * 24 * 3600)

    def entry(self, value: Any) -> Json:
        return {"value": value, "until": self.ttl and time.time() + self.ttl}


class Entry(Named):
    value: Any = None
    options: Lifetime = Lifetime()


class Increment(Named):
    by: int = 1
    options: Lifetime = Lifetime()


def state(view: View, service_id: str) -> Operations:
    documents, shelf = view.documents, view.space.shelf("serviceState", service_id)
    in_turn = asyncio.Lock()

    async def change(key: str, edit: Callable[[Json | None], Json | None]) -> tuple[Json | None, Json | None]:
        """Atomically. Gives the entry before and after."""

        async def attempt() -> tuple[Json | None, Json | None]:
            record = await get(documents, shelf.key(key))
            after = edit(before := _alive(record))
            if after is None and record:
                await documents.commit([Delete(record)])
            elif after is not None and after is not before:
                check_json(after)
                if size_of(after["value"]) > MAX_VALUE_BYTES:
                    raise ApiError("too_large", f"A state value is at most {MAX_VALUE_BYTES // 1024} KiB.")
                if not record and await documents.count(Query(shelf)) >= MAX_KEYS:
                    raise ApiError("too_large", f"A service keeps at most {MAX_KEYS} keys. Give them a ttl.")
                await documents.commit([Put(shelf.key(key), after, record, expires=after["until"])])
            return before, after

        async with in_turn:
            return await retrying(attempt)

    async def read(args: Named) -> Any:
        async with in_turn:
            return (_alive(await get(documents, shelf.key(args.key))) or {}).get("value")

    async def put(args: Entry) -> None:
        await change(args.key, lambda old: args.options.entry(args.value))

    async def add(args: Entry) -> bool:
        before, _ = await change(args.key, lambda old: old or args.options.entry(args.value))
        return before is None

    async def increment(args: Increment) -> Any:
        def added(old: Json | None) -> Json:
            old = old or args.options.entry(0)
            if type(old["value"]) not in (int, float):
                raise ApiError("invalid", f'The state at "{args.key}" is not a number.')
            return old | {"value": old["value"] + args.by}

        _, after = await change(args.key, added)
        return after and after["value"]

    async def delete(args: Named) -> None:
        await change(args.key, lambda old: None)

    return {
        "state.get": operation(Named, read),
        "state.put": operation(Entry, put),
        "state.add": operation(Entry, add),
        "state.increment": operation(Increment, increment),
        "state.delete": operation(Named, delete),
    }


def _alive(record: Record | None) -> Json | None:
    """Storage removes an expired record only some time later."""
    return record.data if record and (record.data["until"] or float("inf")) > time.time() else None
