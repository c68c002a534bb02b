"""Finds repeated texts among very many, in a few bytes for each."""

from collections import defaultdict
from hashlib import blake2b

# The bytes that each takes.
_DIGEST = 8
_PLACE = 4


class FirstSeen:
    def __init__(self) -> None:
        # Packed records of a digest and a place in `_holders`: a dict would take ten times the memory.
        self._buckets: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._holders = bytearray()

    def earlier_holder(self, text: str, holder: str) -> str | None:
        """Who had this text first; None, and it is noted, if nobody did."""
        hashed = blake2b(text.encode(), digest_size=_DIGEST + 1).digest()
        bucket = self._buckets[hashed[0]]
        digest = hashed[1:]
        if (found := bucket.find(digest)) >= 0:
            start = int.from_bytes(bucket[found + _DIGEST : found + _DIGEST + _PLACE])
            return self._holders[start : self._holders.index(0, start)].decode()
        bucket += digest + len(self._holders).to_bytes(_PLACE)
        self._holders += holder.encode() + b"\0"
        return None
