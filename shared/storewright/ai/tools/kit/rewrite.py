"""Read, change, write: for the tools whose write is computed from what is stored."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar, overload

from storewright.api.contracts.documents import WrittenDocument
from storewright.api.seam import StoreClient
from storewright.errors import ApiError
from storewright.jsontext import Json

_ATTEMPTS = 12

T = TypeVar("T")


async def until_current(attempt: Callable[[], Awaitable[T]]) -> T:
    """Runs the attempt, and again whenever another writer came between its read and its write."""
    tried = 0
    while True:
        try:
            return await attempt()
        except ApiError as error:
            tried += 1
            if "currentRev" not in error.details or tried == _ATTEMPTS:
                raise
        await asyncio.sleep(random.uniform(0, min(1.0, 0.02 * 2**tried)))


@overload
async def rewrite(
    store: StoreClient, path: str, patch_for: Callable[[Json], Json], *, unless_in_use: bool = False
) -> WrittenDocument: ...


@overload
async def rewrite(
    store: StoreClient, path: str, patch_for: Callable[[Json], Json | None], *, unless_in_use: bool = False
) -> WrittenDocument | None: ...


async def rewrite(
    store: StoreClient, path: str, patch_for: Callable[[Json], Json | None], *, unless_in_use: bool = False
) -> WrittenDocument | None:
    """Merges `patch_for(current values)` into the document. If that is None, nothing is written."""

    async def attempt() -> WrittenDocument | None:
        current = await store.current(path)
        patch = patch_for(current["values"])
        if patch is None:
            return None
        return await store.merge(path, patch, rev=current["rev"], unless_in_use=unless_in_use)

    return await until_current(attempt)
