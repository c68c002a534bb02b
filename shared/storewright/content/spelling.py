"""Text that differs only in its Unicode form, as "é" does from "e" and an accent, is the same text."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from storewright.jsontext import same


def composed(text: str) -> str:
    """The one form (NFC) in which texts are compared, and in which new names are stored."""
    return unicodedata.normalize("NFC", text)


def spellings(text: str) -> list[str]:
    """The forms under which a name may be stored: as given, composed, and decomposed."""
    return list(dict.fromkeys((text, composed(text), unicodedata.normalize("NFD", text))))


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
