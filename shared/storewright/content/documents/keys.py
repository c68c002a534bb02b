"""Addresses inside a document: dotted keys such as `variants.0.price`."""

import enum
from collections.abc import Iterable, Sequence
from typing import Any, Final

from storewright.jsontext import Json


class _Missing(enum.Enum):
    MISSING = enum.auto()


# `null` is a value, so absence needs a marker of its own.
MISSING: Final = _Missing.MISSING


def list_index(segment: str) -> int | None:
    return int(segment) if segment.isascii() and segment.isdigit() and len(segment) < 10 else None


def value_at(value: Any, segments: Sequence[str]) -> Any:
    for segment in segments:
        if isinstance(value, dict) and segment in value:
            value = value[segment]
        elif isinstance(value, list) and (index := list_index(segment)) is not None and index < len(value):
            value = value[index]
        else:
            return MISSING
    return value


def values_at(value: Any, segments: Sequence[str]) -> list[Any]:
    """Everything at a key that may pass through lists: `variants.price` is the price of each variant."""
    if not segments:
        return [value]
    if isinstance(value, list) and list_index(segments[0]) is None:
        return [found for item in value for found in values_at(item, segments)]
    inner = value_at(value, segments[:1])
    return [] if inner is MISSING else values_at(inner, segments[1:])


def overlap(left: str, right: str) -> bool:
    """Whether one dotted key is, or lies inside, the other. The empty key is the whole document.

    A key that passes through a list, as `variants.price` does, covers every item: `variants.0.price`.
    """
    if not left or not right:
        return True
    ours = left.split(".")
    theirs = right.split(".")
    if ours[0] != theirs[0]:
        return False
    while ours and theirs:
        if ours[0] == theirs[0]:
            del ours[0]
            del theirs[0]
            continue
        ours_is_index = list_index(ours[0]) is not None
        theirs_is_index = list_index(theirs[0]) is not None
        if ours_is_index == theirs_is_index:
            return False
        if ours_is_index:
            del ours[0]
        else:
            del theirs[0]
    return True


def pick(values: Json, keys: Iterable[str]) -> Json:
    """The named keys' values, under those same dotted names, so that they can be written back as they are."""
    return {key: found for key in keys if (found := value_at(values, key.split("."))) is not MISSING}


def project(values: Json, keys: Iterable[str]) -> Json:
    """Picks the named keys. One that passes through a list gives each item's value, or null for none."""
    return {key: found for key in keys if (found := _projected(values, key.split("."))) is not MISSING}


def _projected(value: Any, segments: Sequence[str]) -> Any:
    if not segments or value is MISSING:
        return value
    if isinstance(value, list) and list_index(segments[0]) is None:
        found = [_projected(item, segments) for item in value]
        if found and all(each is MISSING for each in found):
            return MISSING
        return [None if each is MISSING else each for each in found]
    return _projected(value_at(value, segments[:1]), segments[1:])
