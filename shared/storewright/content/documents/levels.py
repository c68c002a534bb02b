"""A JSON value one depth at a time, so that built-ins can look at thousands of its values in one call."""

from collections.abc import Iterator
from itertools import chain
from typing import Any


class Level:
    def __init__(self, values: list[Any]) -> None:
        self.values = values
        self.kinds = set(map(type, values))

    def of(self, kind: type) -> list[Any]:
        """The values of exactly this type."""
        if kind not in self.kinds:
            return []
        return self.values if len(self.kinds) == 1 else [each for each in self.values if type(each) is kind]


def levels(value: Any) -> Iterator[Level]:
    """The value's levels: first the value itself, then all of its members, then all of theirs."""
    values = [value]
    while values:
        level = Level(values)
        yield level
        values = [
            *chain.from_iterable(level.of(list)),
            *chain.from_iterable(map(dict.values, level.of(dict))),
        ]
