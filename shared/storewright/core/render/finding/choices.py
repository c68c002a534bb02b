"""What a visitor has chosen, as the query of an address holds it."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, urlencode

from storewright.content.fields.search import MAX_QUERY_CHARACTERS
from storewright.frozen import frozen

MAX_PARAMETERS = 100
_AMOUNT = re.compile(r"[0-9]{1,12}([.,][0-9]{1,4})?")


@frozen
class Choices:
    pairs: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, query: str) -> "Choices":
        given = ((name, value[:MAX_QUERY_CHARACTERS]) for name, value in parse_qsl(query))
        return cls(tuple(dict.fromkeys(given))[:MAX_PARAMETERS])

    def all(self, name: str) -> list[str]:
        return [value for each, value in self.pairs if each == name]

    def one(self, name: str) -> str:
        return next(iter(self.all(name)), "").strip()

    def amount(self, name: str) -> float | None:
        text = self.one(name)
        return float(text.replace(",", ".")) if _AMOUNT.fullmatch(text) else None

    def only(self, names: Iterable[str]) -> "Choices":
        return Choices(tuple((name, value) for name in names for value in self.all(name)))

    def without(self, name: str, value: str | None = None) -> "Choices":
        return Choices(tuple(pair for pair in self.pairs if pair[0] != name or value not in (None, pair[1])))

    def replacing(self, name: str, value: str) -> "Choices":
        return Choices((*self.without(name).pairs, (name, value)))

    def at(self, address: str) -> str:
        return f"{address}?{self.query}" if self.pairs else address

    @property
    def query(self) -> str:
        return urlencode(self.pairs)
