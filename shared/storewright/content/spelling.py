"""Text that differs only in its Unicode form, as "é" does from "e" and an accent, is the same text."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from storewright.jsontext import same

# Normalising a run of accents takes quadratic time, so long text is done in pieces. No word has this many.
_PIECE = 256
_MAX_ACCENTS = 32


def normalized(form: Literal["NFC", "NFD", "NFKD"], text: str) -> str:
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _pieces(text))


def composed(text: str) -> str:
    """The one form (NFC) in which texts are compared, and in which new names are stored."""
    return normalized("NFC", text)


def spellings(text: str) -> list[str]:
    """The forms under which a name may be stored: as given, composed, and decomposed."""
    return list(dict.fromkeys((text, composed(text), normalized("NFD", text))))


def offset_in(text: str, composed_offset: int) -> int:
    """Where in the text as written an offset into its composed form falls."""
    start = 0
    for piece in _pieces(text):
        length = len(composed(piece))
        if composed_offset < length:
            ends = range(len(piece) + 1)
            return start + bisect_right(ends, composed_offset, key=lambda end: len(composed(piece[:end]))) - 1
        start += len(piece)
        composed_offset -= length
    return start


def _pieces(text: str) -> Iterator[str]:
    """Cut only before a character that cannot join the one before it."""
    start = 0
    while start < len(text):
        end = start + _PIECE
        limit = min(len(text), end + _MAX_ACCENTS)
        while end < limit and _may_join(text[end]):
            end += 1
        yield text[start:end]
        start = end


def _may_join(character: str) -> bool:
    """A mark, or the vowel or last consonant of a Korean syllable."""
    return unicodedata.category(character).startswith("M") or "\u1161" <= character <= "\u11c2"


def same_text(left: Any, right: Any) -> bool:
    """JSON equality, in which two forms of one text are equal."""
    if not isinstance(left, str | list | dict):
        return same(left, right)
    return same(_all_composed(left), _all_composed(right))


def is_among(value: Any, texts: Iterable[str]) -> bool:
    return isinstance(value, str) and composed(value) in map(composed, texts)


def _all_composed(value: Any) -> Any:
    if isinstance(value, str):
        return composed(value)
    if isinstance(value, list):
        return [_all_composed(item) for item in value]
    if isinstance(value, dict):
        return {composed(key): _all_composed(item) for key, item in value.items()}
    return value
