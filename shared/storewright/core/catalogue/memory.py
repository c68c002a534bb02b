"""What has been worked out from one catalogue, which holds for as long as that does."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeVar

_MAX_BYTES = 2**21
# What keeping anything costs, beside its own size.
_OVERHEAD = 400

T = TypeVar("T")


class Memory:
    """Forgets what was asked for longest ago. The event loop may look while a thread adds."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, key: str) -> Any:
        with self._lock:
            if key not in self._kept:
                return None
            self._kept.move_to_end(key)
            return self._kept[key][0]

    def kept(self, key: str, work_out: Callable[[], T], size_of: Callable[[T], int]) -> T:
        known: T | None = self.get(key)
        if known is not None:
            return known
        value = work_out()
        size = size_of(value) + len(key) + _OVERHEAD
        with self._lock:
            if size <= _MAX_BYTES // 2 and key not in self._kept:
                self._kept[key] = (value, size)
                self._size += size
            while self._size > _MAX_BYTES:
                self._size -= self._kept.popitem(last=False)[1][1]
        return value

    def bits(self, key: str, work_out: Callable[[], int]) -> int:
        return self.kept(key, work_out, lambda bits: bits.bit_length() // 7)
