"""Stopping a turn from outside."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


class AbortError(BaseException):
    """The turn was stopped. Writes that were already made stand.

    Like a cancellation it is no `Exception`, so it passes through a tool instead of becoming its result.
    """


class AbortSignal:
    def __init__(self) -> None:
        self._fired = asyncio.Event()
        self.reason = ""
        # The step that was under way stays in the history, to be finished later.
        self.resumable = False

    @property
    def fired(self) -> bool:
        return self._fired.is_set()

    def fire(self, reason: str = "stopped", *, resumable: bool = False) -> None:
        if not self.fired:
            self.reason = reason
            self.resumable = resumable
            self._fired.set()

    def check(self) -> None:
        if self.fired:
            raise AbortError(self.reason)

    async def race(self, work: Coroutine[Any, Any, T]) -> T:
        """Awaits work that is safe to cancel, and cancels it if the signal fires."""
        if self.fired:
            # Work that is quick enough would otherwise always win.
            work.close()
            raise AbortError(self.reason)
        working = asyncio.create_task(work)
        waiting = asyncio.create_task(self._fired.wait())
        try:
            await asyncio.wait([working, waiting], return_when=asyncio.FIRST_COMPLETED)
        finally:
            working.cancel()
            waiting.cancel()
            await asyncio.wait([working, waiting])
        if working.cancelled():
            raise AbortError(self.reason)
        return working.result()
