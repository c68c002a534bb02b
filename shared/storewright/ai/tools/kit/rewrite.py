"""Read, change, write: for the tools whose write is computed from what is stored."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from storewright.ai.tools.kit.tool import ToolContext
from storewright.errors import ApiError
from storewright.jsontext import Json

_ATTEMPTS = 12

T = TypeVar("T")


async def until_current(attempt: Callable[[], Awaitable[T]]) -> T:
    """Starts again whenever another writer came between the attempt's read and its write."""
    tried = 0
    while True:
        try:
            return await attempt()
        except ApiError as error:
            tried += 1
            if "currentRev" not in error.details or tried == _ATTEMPTS:
                raise
        await asyncio.sleep(random.uniform(0, min(1.0, 0.02 * 2**tried)))


async def rewrite(
    ctx: ToolContext, path: str, patch_for: Callable[[Json], Json], *, unless_in_use: bool = False
) -> Json:
    """Merge `patch_for(current values)`."""

    async def attempt() -> Json:
        current = await ctx.store.current(path)
        return dict(
            await ctx.store.merge(
                path, patch_for(current["values"]), rev=current["rev"], unless_in_use=unless_in_use
            )
        )

    return await until_current(attempt)
