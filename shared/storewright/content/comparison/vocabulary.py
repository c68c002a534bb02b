"""What a store calls its things, and how it writes money and time."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import field
from datetime import UTC, tzinfo
from decimal import Decimal
from functools import lru_cache

from storewright.content.documents.moments import is_day, moment_of
from storewright.content.documents.paths import DocPath
from storewright.content.fields.records import FieldDeclaration
from storewright.content.routing.addresses import PAGES
from storewright.content.routing.records import rows_of
from storewright.frozen import frozen
from storewright.jsontext import Json, well_formed

_NAME_CHARACTERS = 80
_ENGLISH = "en_GB"


@frozen
class Vocabulary:
    locales: Sequence[str]
    registry: Json | None = None
    currency: str = "EUR"
    zone: tzinfo = UTC
    # The fields of the schemas and elements that are in play.
    declared: Mapping[DocPath, list[FieldDeclaration]] = field(default_factory=dict)
    # The titles of the entries that are referred to, by collection and id.
    titles: Mapping[tuple[str, str], str] = field(default_factory=dict)
    # The documents whose values are gone for good.
    purged: Container[DocPath] = ()

    def fields_of(self, entry: DocPath) -> list[FieldDeclaration]:
        schemas = (DocPath("schemas", name) for name in entry.schema_ids)
        return next((self.declared[schema] for schema in schemas if schema in self.declared), [])

    def title(self, collection: str, entry_id: str) -> str:
        return self.titles.get((collection, entry_id)) or short(entry_id)

    def collection(self, key: str) -> str:
        label = next((row.get("label") for row in rows_of(self.registry) if row["key"] == key), None)
        return short(label) if isinstance(label, str) and label else in_words(key)

    def nouns(self, key: str) -> tuple[str, str]:
        """What one entry of the collection is called, and several. Only a regular plural is made singular."""
        label = "pages" if key == PAGES else within_sentence(self.collection(key))
        if re.search(r"[^aeiouv]ies$", label):
            return f"{label[:-3]}y", label
        if re.search(r"(ss|sh|ch|x)es$", label):
            return label[:-2], label
        if re.search(r"[^sui]s$", label) and not label.endswith("news"):
            return label[:-1], label
        return f"{label} entry", f"{label} entries"

    def money(self, amount: float) -> str:
        from babel.numbers import format_currency

        exact = Decimal(str(amount))
        if exact.adjusted() > 20:
            return f"{amount} {self.currency}"
        # Never rounded, so that two amounts that differ read differently.
        return format_currency(exact, self.currency.upper(), locale="en", decimal_quantization=False)

    def time(self, text: str) -> str:
        from babel.dates import format_date

        if (moment := moment_of(text, self.zone)) is None:
            return text
        day = format_date(moment.date(), "long", _ENGLISH)
        if is_day(text):
            return day
        return f"{day} at {moment:%H:%M:%S}" if moment.second else f"{day} at {moment:%H:%M}"


@lru_cache(maxsize=200)
def language(code: str) -> str:
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(code, sep="-").get_display_name("en") or code
    except (UnknownLocaleError, ValueError):
        return code


def short(text: str) -> str:
    """A name on one line."""
    line = " ".join(well_formed(text[: _NAME_CHARACTERS * 4]).split())
    return line if len(line) <= _NAME_CHARACTERS else f"{line[: _NAME_CHARACTERS - 1]}…"


def in_words(key: str) -> str:
    """A key with no label, such as `compareAt`, as "Compare at"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]+", " ", short(key)).strip()
    return spaced.capitalize() or "Unnamed"


def within_sentence(label: str) -> str:
    """The label in lower case, unless it starts as an abbreviation does."""
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]


def listed(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)
