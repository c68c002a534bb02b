"""`env.state`: a service's own small values, in one environment. Never journaled, published or undone."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, TypedDict, cast

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.content.documents.limits import check_json
from storewright.core.services.operations import Operations, operation
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import size_of
from storewright.storage.records import Delete, Put, Query, Record, get, retrying

MAX_KEYS = 10_000
MAX_VALUE_BYTES = 16 * 1024


class StateEntry(TypedDict):
    value: Any
    # When it expires, if it does.
    until: float | None


class StateKey(Shape):
    key: str = Field(pattern=r"^[^\x00-\x1f]{1,200}$")


class Lifetime(Shape):
    ttl: float | None = Field(default=None, gt=0, le=10 * 365 * 24 * 3600)

    def entry(self, value: Any) -> StateEntry:
        return {"value": value, "until": time.time() + self.ttl if self.ttl else None}


class StateWrite(StateKey):
    value: Any = None
    options: Lifetime = Lifetime()


class StateIncrement(StateKey):
    by: int = 1
    options: Lifetime = Lifetime()


def state(view: View, service_id: str) -> Operations:
    documents = view.documents
    shelf = view.space.shelf("serviceState", service_id)
    in_turn = asyncio.Lock()

    async def change(
        key: str, edit: Callable[[StateEntry | None], StateEntry | None]
    ) -> tuple[StateEntry | None, StateEntry | None]:
        """Edits an entry atomically, and gives it as it was before and after."""

        async def attempt() -> tuple[StateEntry | None, StateEntry | None]:
            record = await get(documents, shelf.key(key))
            before = _alive(record)
            after = edit(before)
            if after is None and record:
                await documents.commit([Delete(record)])
            elif after is not None and after is not before:
                check_json(after)
                if size_of(after["value"]) > MAX_VALUE_BYTES:
                    raise ApiError("too_large", f"A state value is at most {MAX_VALUE_BYTES // 1024} KiB.")
                if not record and await documents.count(Query(shelf)) >= MAX_KEYS:
                    raise ApiError("too_large", f"A service keeps at most {MAX_KEYS} keys. Give them a ttl.")
                await documents.commit([Put(shelf.key(key), dict(after), record, expires=after["until"])])
            return before, after

        async with in_turn:
            return await retrying(attempt)

    async def read(args: StateKey) -> Any:
        async with in_turn:
            entry = _alive(await get(documents, shelf.key(args.key)))
            return entry["value"] if entry else None

    async def put(args: StateWrite) -> None:
        await change(args.key, lambda old: args.options.entry(args.value))

    async def add(args: StateWrite) -> bool:
        before, _ = await change(args.key, lambda old: old or args.options.entry(args.value))
        return before is None

    async def increment(args: StateIncrement) -> Any:
        def added(old: StateEntry | None) -> StateEntry:
            old = old or args.options.entry(0)
            if type(old["value"]) not in (int, float):
                raise ApiError("invalid", f'The state at "{args.key}" is not a number.')
            return {"value": old["value"] + args.by, "until": old["until"]}

        _, after = await change(args.key, added)
        return after["value"] if after else None

    async def delete(args: StateKey) -> None:
        await change(args.key, lambda old: None)

    return {
        "state.get": operation(StateKey, read),
        "state.put": operation(StateWrite, put),
        "state.add": operation(StateWrite, add),
        "state.increment": operation(StateIncrement, increment),
        "state.delete": operation(StateKey, delete),
    }


def _alive(record: Record | None) -> StateEntry | None:
    """Gives the entry unless it has expired, since storage removes such a record only some time later."""
    if record is None:
        return None
    entry = cast(StateEntry, record.data)
    if entry["until"] and entry["until"] <= time.time():
        return None
    return entry
