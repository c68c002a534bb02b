"""Signals from comparing one shared schema's fields across its entries and their locales."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from storewright.content.fields.declarations import BUILT_IN_FIELDS
from storewright.content.fields.general import with_general
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.markup import words_of
from storewright.content.fields.records import FieldDeclaration
from storewright.content.fields.typed import is_rich_text
from storewright.content.review.outline import Finding, Outline, ReviewedEntry, Schema, Tally, line_of, quoted
from storewright.ids import digest
from storewright.jsontext import same

_ENOUGH = 3
_MAX_CHOICES = 30
_COPY_WORDS = 5
_BUILT_IN = frozenset(each["key"] for each in BUILT_IN_FIELDS)
_LABEL = re.compile(r".*(label|heading|(button|cta|link|more)_?text|placeholder)", re.IGNORECASE)
_URL = re.compile(r"(https?://|/)\S*")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_PHONE = re.compile(r"(tel:)?[+0(][\d ().-]{7,20}")


@dataclass
class _Column:
    """One field. `filled` and what follows it count the first locale of each entry."""

    filled: Tally = field(default_factory=Tally)
    distinct: set[str] = field(default_factory=set)
    urls: int = 0
    emails: int = 0
    phones: int = 0
    copy: int = 0
    longest: int = 0
    translated: Tally = field(default_factory=Tally)
    differing: int = 0

    def add(self, entry: ReviewedEntry, value: object) -> None:
        self.filled.add(entry.path)
        if len(self.distinct) < _ENOUGH:
            self.distinct.add(digest(value))
        text = (
            words_of(line_of(value.get("value"))[:500])
            if isinstance(value, dict) and is_rich_text(value)
            else line_of(value)
        )
        if _URL.fullmatch(text):
            self.urls += 1
        if _EMAIL.fullmatch(text[:260]):
            self.emails += 1
        if _PHONE.fullmatch(text):
            self.phones += 1
        if text.count(" ") + 1 >= _COPY_WORDS:
            self.copy += 1
        self.longest = max(self.longest, len(text))


class Columns:
    """One schema's fields across its entries. Give `family` each entry, then call `conclude`."""

    def __init__(self, outline: Outline, schema: Schema) -> None:
        self._outline = outline
        self._schema = schema
        self._entries = Tally()
        self._columns: defaultdict[str, _Column] = defaultdict(_Column)

    def family(self, entries: Sequence[ReviewedEntry]) -> Iterator[Finding]:
        """Takes in one entry in each of its locales, in the store's order."""
        first, *translations = entries
        self._entries.add(first.path)
        for declared in self._schema.fields:
            key = declared["key"]
            value = first.values.get(key)
            column = self._columns[key]
            is_filled = value not in (None, "", [], {})
            if is_filled:
                column.add(first, value)
            differs = any(not same(other.values.get(key), value) for other in translations)
            if translations and (differs or is_filled):
                column.translated.add(first.path)
            if differs:
                column.differing += 1
        for other in translations:
            shown = with_general(other.values, first.values, self._schema.fields)
            for key in shown | other.values:
                if not same(shown.get(key), other.values.get(key)):
                    label = (
                        f'It still stores another "{key}" than {first.path}, whose value is the one shown.'
                    )
                    yield Finding("locales.drift", str(other.path), label, key, [str(first.path)])

    def conclude(self) -> Iterator[Finding]:
        for declared in self._schema.fields:
            if declared["key"] not in _BUILT_IN:
                column = self._columns[declared["key"]]
                for check, label in (*self._shape(declared, column), *self._split(declared, column)):
                    label = f"{quoted(declared['key'])} {label}."
                    yield Finding(check, self._schema.path, label, "fields", column.filled.paths)
        if self._is_picklist():
            label = f"Its {self._entries.count} entries are only names. A select field could hold them."
            yield Finding("collections.picklist", self._schema.path, label, evidence=self._entries.paths)

    def _shape(self, declared: FieldDeclaration, column: _Column) -> Iterator[tuple[str, str]]:
        kind = kind_of(declared)
        is_text = declared["kind"] == "text"
        count = column.filled.count
        if not count:
            return
        is_shareable = kind.is_prose or kind.is_address or kind.is_picture
        constant = count > 1 and len(column.distinct) == 1
        if constant and count in (column.emails, column.phones):
            yield "fields.contact", "repeats one contact in every entry. It could be a key of setup/web"
        elif is_text and column.emails == count:
            yield "fields.contact", "holds e-mail addresses as text. The kind email would check them"
        elif is_text and column.urls == count:
            yield "fields.url", "holds addresses as text. The kind url would check them"
        elif is_text and count >= _ENOUGH > len(column.distinct) and _LABEL.fullmatch(declared["key"]):
            yield "fields.labelShaped", "is a label that entries repeat. It could be a {{t}} text"
        elif constant and count == self._entries.count >= _ENOUGH and is_shareable:
            yield "fields.sameValue", f"is the same in all {count} entries. It could be kept once"

    def _split(self, declared: FieldDeclaration, column: _Column) -> Iterator[tuple[str, str]]:
        kind = kind_of(declared)
        translated = column.translated.count
        if declared.get("general"):
            if (
                len(self._outline.routing.locales) > 1
                and kind.is_prose
                and column.copy * 2 > column.filled.count
            ):
                yield "locales.generalCopy", "is general but holds sentences, which cannot be translated"
        elif (translated and kind.is_same_in_every_language) or (
            translated >= _ENOUGH and not column.differing
        ):
            agreement = f"differs in {column.differing} of {translated} entries"
            yield "locales.neutral", f"is kept for each language, and {agreement}. It could be general"

    def _is_picklist(self) -> bool:
        collection = self._schema.path.removeprefix("schemas/")
        used = [
            declared
            for declared in self._schema.fields
            if self._columns[declared["key"]].filled.count
            and declared["key"] not in ("slug", "status", "order")
        ]
        return (
            "/" not in collection
            and not self._outline.has_pages(collection)
            and 1 < self._entries.count <= _MAX_CHOICES
            and len(used) == 1
            and used[0]["kind"] == "text"
            and self._columns[used[0]["key"]].longest <= 40
        )
