"""A share of the instance's memory, which requests wait for before they load something large."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary


@dataclass
class _Use:
    taken: int = 0
    # Held by the first in line, so that small requests cannot starve a large one.
    line: asyncio.Lock = field(default_factory=asyncio.Lock)
    returned: asyncio.Event = field(default_factory=asyncio.Event)


class MemoryBudget:
    """A holder must not reserve from the same budget again: it could wait for itself."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._uses: WeakKeyDictionary[asyncio.AbstractEventLoop, _Use] = WeakKeyDictionary()

    @asynccontextmanager
    async def reserve(self, size: int) -> AsyncIterator[None]:
        """Waits its turn for this many bytes. More than the whole budget takes the whole budget."""
        size = min(size, self._size)
        use = self._uses.setdefault(asyncio.get_running_loop(), _Use())
        async with use.line:
            while use.taken + size > self._size:
                use.returned.clear()
                await use.returned.wait()
            use.taken += size
        try:
            yield
        finally:
            use.taken -= size
            use.returned.set()
