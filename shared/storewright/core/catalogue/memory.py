"""What has been worked out from one catalogue, which holds for as long as that does."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakSet

_MAX_BYTES = 8 * 2**20
_MAX_BYTES_OF_ALL = 48 * 2**20
# What keeping anything costs, beside its own size.
_OVERHEAD = 400
# The event loop may look while a thread adds.
_LOCK = threading.Lock()
_ALL: "WeakSet[Memory]" = WeakSet()

T = TypeVar("T")


class Memory:
    """Forgets what was asked for longest ago. Whoever gets a value shares it, and must not alter it."""

    def __init__(self, max_bytes: int | None = None) -> None:
        self._max_bytes = max_bytes or _MAX_BYTES
        self._kept: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._size = 0
        self._last_added = 0.0
        with _LOCK:
            _ALL.add(self)

    def get(self, key: str) -> Any:
        with _LOCK:
            if key not in self._kept:
                return None
            self._kept.move_to_end(key)
            return self._kept[key][0]

    def keep(self, key: str, value: object, size: int) -> None:
        size += len(key) + _OVERHEAD
        with _LOCK:
            if size > self._max_bytes // 4 or key in self._kept:
                return
            self._kept[key] = (value, size)
            self._size += size
            self._last_added = time.monotonic()
            self._forget(self._size - self._max_bytes)
            excess = sum(each._size for each in _ALL) - _MAX_BYTES_OF_ALL
            for each in sorted(_ALL, key=lambda each: each._last_added) if excess > 0 else ():
                excess -= each._forget(excess)

    def _forget(self, size: int) -> int:
        """Frees this many bytes, or all that it has, and says how many."""
        freed = 0
        while freed < size and self._kept:
            freed += self._kept.popitem(last=False)[1][1]
        self._size -= freed
        return freed

    def kept(self, key: str, work_out: Callable[[], T], size_of: Callable[[T], int]) -> T:
        value: T | None = self.get(key)
        if value is None:
            value = work_out()
            self.keep(key, value, size_of(value))
        return value

    def bits(self, key: str, work_out: Callable[[], int]) -> int:
        return self.kept(key, work_out, lambda bits: bits.bit_length() // 7)
