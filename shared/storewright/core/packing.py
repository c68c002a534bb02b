"""Compresses the numbered versions of a text: some whole, and the rest as a difference from one of those.

A difference is never from another difference, so reading any version takes at most two records.
The bytes are Zstandard frames with a checksum. A difference has its base's text as a raw dictionary.
"""

import base64
from typing import NotRequired, TypedDict

from storewright.frozen import frozen

_LEVEL = 6


class Packed(TypedDict):
    # In base64.
    packed: str
    # The number of the whole version from which this one is a difference.
    base: NotRequired[int]


@frozen
class Base:
    """A version that is stored whole."""

    number: int
    text: bytes
    packed_size: int

    @classmethod
    def of(cls, number: int, packed: str) -> "Base":
        return cls(number, unpack(packed), len(packed))


def pack(number: int, text: bytes, base: Base | None) -> tuple[Packed, Base]:
    """A version as it is stored, and the base for the next one. `base` is the previous version's."""
    if base:
        difference = _compressed(text, base.text)
        # Differences grow as a text drifts from its base. Past this, a new base costs less than they do.
        has_drifted = len(difference) * max(4, number - base.number) > 2 * base.packed_size
        if not has_drifted:
            return Packed(packed=difference, base=base.number), base
    whole = _compressed(text, None)
    return Packed(packed=whole), Base(number, text, len(whole))


def unpack(packed: str, base_text: bytes | None = None) -> bytes:
    import zstandard

    dictionary = None
    if base_text:
        dictionary = zstandard.ZstdCompressionDict(base_text, zstandard.DICT_TYPE_RAWCONTENT)
    return zstandard.ZstdDecompressor(dictionary).decompress(base64.b64decode(packed))


def _compressed(text: bytes, base_text: bytes | None) -> str:
    import zstandard

    dictionary = None
    if base_text:
        dictionary = zstandard.ZstdCompressionDict(base_text, zstandard.DICT_TYPE_RAWCONTENT)
    compressor = zstandard.ZstdCompressor(_LEVEL, dictionary, write_checksum=True)
    return base64.b64encode(compressor.compress(text)).decode()
