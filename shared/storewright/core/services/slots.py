"""Caps how many services run at once in this process: for one store, and in all."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

from storewright.core.space import View
from storewright.errors import ApiError

RUNNING_PER_STORE = 4
WAITING_PER_STORE = 32
RUNNING_IN_ALL = 16
WAIT_SECONDS = 10


class _Slots(asyncio.Semaphore):
    # How many requests hold a slot or wait for one.
    admitted = 0


_slots: WeakValueDictionary[tuple[int, str | None], _Slots] = WeakValueDictionary()


@asynccontextmanager
async def slot(view: View) -> AsyncIterator[None]:
    # Not by the view's documents: each request has an edition of its own.
    loop = id(asyncio.get_running_loop())
    own = _slots.setdefault((loop, view.space.store_id), _Slots(RUNNING_PER_STORE))
    shared = _slots.setdefault((loop, None), _Slots(RUNNING_IN_ALL))
    busy = ApiError("unavailable", "This store's services are busy, and nothing was run. Try again shortly.")
    if own.admitted >= RUNNING_PER_STORE + WAITING_PER_STORE:
        raise busy
    own.admitted += 1
    try:
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(WAIT_SECONDS):
                    await held.enter_async_context(own)
                    await held.enter_async_context(shared)
            except TimeoutError:
                raise busy from None
            yield
    finally:
        own.admitted -= 1
