"""Word search over titles and bodies: the terms to index, and whether a document matches."""

import re
from collections.abc import Iterator
from typing import Any

from storewright.content.documents.spelling import composed, normalized
from storewright.content.fields.declarations import SCHEMA_STAMP
from storewright.content.fields.markup import words_of
from storewright.errors import ApiError
from storewright.jsontext import Json, as_text

# Stands for the terms of a document that has too many to index; every search also asks for it.
ANY_WORD = "*"
_MAX_TERMS = 4000
# Each word is indexed by its first few letters, at these two lengths.
_SHORT = 3
_LONG = 6
_EXCERPT_CHARACTERS = 200
_NOT_PROSE = frozenset({"type", "src", "srcset", "status", SCHEMA_STAMP})
# Scripts that put no spaces between words are matched character by character.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# Compiled on first use, which takes milliseconds.
_WORD = rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+"
_ACCENT = re.compile("[\u0300-\u036f]")


def index_terms(values: Json) -> set[str]:
    terms = {word[:length] for word in set(_words(_prose(values))) for length in (_SHORT, _LONG)}
    return terms if len(terms) <= _MAX_TERMS else {ANY_WORD}


class Search:
    """Matches a document in which each word of the query starts a word, ignoring case and accents."""

    def __init__(self, query: str) -> None:
        self._wanted = _words(query)
        if not self._wanted:
            raise ApiError("invalid", "The query has no words. Give at least one, or list the collection.")
        longest = max(self._wanted, key=len)
        self.terms = (longest[: _LONG if len(longest) >= _LONG else _SHORT], ANY_WORD)

    def excerpt(self, values: Json) -> str | None:
        """The text around the first match, or None if the document does not match."""
        text = composed(_prose(values))
        words = set(_words(text))
        if not all(any(_starts(word, wanted) for word in words) for wanted in self._wanted):
            return None
        start = max(0, _fold(text).find(self._wanted[0]) - _EXCERPT_CHARACTERS // 4)
        return text[start : start + _EXCERPT_CHARACTERS]


def with_names(document_id: str, values: Json) -> Json:
    """A setting, a schema or a template as it is searched: by its id, keys and numbers too."""
    return {"id": document_id, "text": list(_named_texts(values))}


def _named_texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{key}:"
            yield from _named_texts(item)
    elif isinstance(value, list):
        for item in value:
            yield from _named_texts(item)
    elif value is not None:
        yield value if isinstance(value, str) else as_text(value)


def _starts(word: str, wanted: str) -> bool:
    return word.startswith(wanted) if len(wanted) >= _SHORT else word == wanted


def _fold(text: str) -> str:
    return _ACCENT.sub("", normalized("NFKD", composed(text).casefold()))


def _words(text: str) -> list[str]:
    return re.findall(_WORD, _fold(text))


def _prose(values: Json) -> str:
    return " ".join(" ".join(_texts(values)).split())


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, dict):
        if value.get("type") == "html" and isinstance(value.get("value"), str):
            yield words_of(value["value"])
        else:
            yield from _texts([item for key, item in value.items() if key not in _NOT_PROSE])
