"""Text that differs only in its Unicode form, as "é" does from "e" and an accent, is the same text."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Literal

from storewright.jsontext import same

# Normalising a run of accents takes quadratic time, so long text is done in pieces. No word has this many.
_PIECE = 256
_MAX_ACCENTS = 32


def normalized(form: Literal["NFC", "NFD", "NFKD"], text: str) -> str:
    if unicodedata.is_normalized(form, text):
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _pieces(text))


def composed(text: str) -> str:
    """The one form (NFC) in which texts are compared, and in which new names are stored."""
    return normalized("NFC", text)


def spellings(text: str) -> list[str]:
    """The forms under which a name may be stored: as given, composed, and decomposed."""
    return list(dict.fromkeys((text, composed(text), normalized("NFD", text))))


class EditableText:
    """A text that is searched in its composed form, and edited in the form that it was written in."""

    def __init__(self, text: str) -> None:
        self._written = list(_pieces(text)) or [""]
        self._composed = [composed(piece) for piece in self._written]
        self.composed = "".join(self._composed)

    @property
    def written(self) -> str:
        return "".join(self._written)

    def replace(self, start: int, end: int, replacement: str) -> None:
        """Replaces a span of `composed`. Only the pieces that it touches are composed again."""
        first, kept_before = self._locate(start)
        last, kept_from = self._locate(end)
        edited = EditableText(
            self._written[first][:kept_before] + replacement + self._written[last][kept_from:]
        )
        self._written[first : last + 1] = edited._written
        self._composed[first : last + 1] = edited._composed
        self.composed = "".join(self._composed)

    def _locate(self, offset: int) -> tuple[int, int]:
        """The piece in which a composed offset falls, and the offset into that piece as it was written."""
        starts = list(accumulate(map(len, self._composed[:-1]), initial=0))
        index = bisect_right(starts, offset) - 1
        piece = self._written[index]
        ends = range(len(piece) + 1)
        beyond = bisect_right(ends, offset - starts[index], key=lambda end: len(composed(piece[:end])))
        return index, beyond - 1


def _pieces(text: str) -> Iterator[str]:
    """The text in pieces, each cut before a character that cannot join the one before it."""
    start = 0
    while start < len(text):
        end = start + _PIECE
        limit = min(len(text), end + _MAX_ACCENTS)
        while end < limit and _may_join(text[end]):
            end += 1
        yield text[start:end]
        start = end


def _may_join(character: str) -> bool:
    """Whether this is a mark, or the vowel or last consonant of a Korean syllable."""
    return unicodedata.category(character).startswith("M") or "\u1161" <= character <= "\u11c2"


def same_text(left: object, right: object) -> bool:
    """JSON equality, in which two forms of one text are equal."""
    if not isinstance(left, str | list | dict):
        return same(left, right)
    return same(_all_composed(left), _all_composed(right))


def is_among(value: object, texts: Iterable[str]) -> bool:
    return isinstance(value, str) and composed(value) in map(composed, texts)


def _all_composed(value: object) -> object:
    if isinstance(value, str):
        return composed(value)
    if isinstance(value, list):
        return [_all_composed(item) for item in value]
    if isinstance(value, dict):
        return {composed(key): _all_composed(item) for key, item in value.items()}
    return value
