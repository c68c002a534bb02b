"""Fetches a picture or a file of up to 64 MiB, once the instance has room for it."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from storewright.ai.tools.kit.slow_work import stoppable
from storewright.ai.tools.kit.tool import ToolContext
from storewright.errors import ApiError
from storewright.media.budgets import fetched_bytes
from storewright.media.sniffing import MAX_IMAGE_BYTES

_USUAL_BYTES = 8 * 2**20


@asynccontextmanager
async def downloaded(ctx: ToolContext, url: str, accept: str) -> AsyncIterator[bytes]:
    """Gives the file's bytes. One that is larger than most is asked for again, with room for any size."""
    for limit in (_USUAL_BYTES, MAX_IMAGE_BYTES):
        async with AsyncExitStack() as stack:
            await stoppable(ctx, stack.enter_async_context(fetched_bytes.reserve(limit)))
            try:
                fetched = await stoppable(ctx, ctx.facilities.fetcher.get(url, accept, limit))
            except ApiError as error:
                if error.code == "too_large" and limit < MAX_IMAGE_BYTES:
                    continue
                raise
            yield fetched.content
            return
