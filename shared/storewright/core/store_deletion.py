"""Deleting a store. One commit ends its use, and the rest is erased after that, by due work if need be.

A request that was under way may still save something, such as a bill. So the id stays taken until a while
has passed in which nothing of the store has turned up.
"""

import time
from collections.abc import Callable
from typing import TypedDict

from storewright.core.billing.wallet import close_wallet
from storewright.core.calls import Call
from storewright.core.due.records import Due, due_key, due_put
from storewright.core.editions.head import head_key
from storewright.core.erasing import Eraser, Interrupted, members_of
from storewright.core.space import STORES, Space, missing_store
from storewright.errors import ApiError
from storewright.storage.chats import SESSIONS
from storewright.storage.records import (
    Contended,
    Delete,
    DocumentStore,
    Put,
    Query,
    Write,
    get,
    retrying,
    scan,
)
from storewright.storage.scrubbing import scrub

QUIET_SECONDS = 120
# In a request. What is left then is the tick's.
_ERASING_SECONDS = 20
_KIND = "storeDeletion"


class _Deleting(TypedDict):
    """The store's own record, meanwhile."""

    deleting: bool
    # When it was last found to be all erased. None while there may be more.
    erased: float | None
    # Those in which a turn was running. It saves events even when its session, which leads to them, is gone.
    chats: list[str]


async def begin_deletion(documents: DocumentStore, store_id: str) -> None:
    async def attempt() -> None:
        store = await get(documents, STORES.key(store_id))
        if store is None:
            raise missing_store(store_id)
        if "deleting" in store.data:
            return
        # The site reads the head, each commit reads the root, and a token counts only with its member.
        keys = [
            key for space in Space.both(store_id) for key in (space.document(space.root), head_key(space))
        ]
        ended = [*filter(None, await documents.get_many(keys)), *await members_of(documents, store_id)]
        earlier = await get(documents, due_key(_KIND, store_id, ""))
        running = scan(documents, Query(SESSIONS, "lease").starting_with(f"{store_id}/"))
        state = _Deleting(deleting=True, erased=None, chats=[session.key.id async for session in running])
        writes: list[Write] = [
            Put(store.key, dict(state), store),
            due_put(_KIND, store_id, time.time(), {}, "", earlier),
        ]
        await documents.commit([*writes, *map(Delete, ended)])

    await retrying(attempt)


async def handle(call: Call, due: Due) -> float | None:
    began = time.time()
    return await _continue_deletion(
        call, due.store_id, lambda: due.now + time.time() - began, lambda: due.is_out_of_time
    )


async def erase_for_a_while(call: Call, store_id: str) -> float | None:
    deadline = time.monotonic() + _ERASING_SECONDS
    return await _continue_deletion(call, store_id, time.time, lambda: time.monotonic() > deadline)


async def require_no_deletion(call: Call, store_id: str) -> None:
    """Ends a deletion whose time has come, since a command on a local folder has no tick behind it."""
    if await erase_for_a_while(call, store_id) is not None:
        raise ApiError(
            "conflict", f'The store "{store_id}" is being deleted. Its id is free in a few minutes.'
        )


async def _continue_deletion(
    call: Call, store_id: str, clock: Callable[[], float], is_out_of_time: Callable[[], bool]
) -> float | None:
    """Gives the time at which to go on, or None once the id is free."""
    documents = call.documents
    store = await get(documents, STORES.key(store_id))
    if store is None or "deleting" not in store.data:
        return None
    for space in Space.both(store_id):
        call.catalogues.forget(space)
    work = due_key(_KIND, store_id, "")
    eraser = Eraser(documents, store, is_out_of_time)
    try:
        await close_wallet(documents, store_id)
        await eraser.records(but=work)
        for session_id in store.data["chats"]:
            await eraser.parts_of_chat(session_id)
        await eraser.blobs(call.blobs)
        erased = store.data["erased"]
        if erased is None or eraser.has_found_any:
            await documents.commit([Put(store.key, store.data | {"erased": clock()}, store)])
            return clock() + QUIET_SECONDS
        if clock() < erased + QUIET_SECONDS:
            return float(erased + QUIET_SECONDS)
        await scrub(documents)
        await documents.commit([Delete(store)])
    except (Interrupted, Contended):
        return clock()
    return None
