"""Word search over titles and bodies: a text's words, and what a query asks of them."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import composed, normalized
from storewright.content.fields.declarations import ORIGIN, SCHEMA_STAMP
from storewright.content.fields.markup import words_of
from storewright.content.fields.printing import HtmlOf
from storewright.content.fields.public import PublicFields
from storewright.jsontext import Json, as_text

MAX_QUERY_CHARACTERS = 300
# Follows each run of an unspaced script, so that no phrase is found across a gap. No text yields it.
BREAK = "\u00a6"
# A shorter word must match whole.
_SHORTEST_PREFIX = 3
_EXCERPT_CHARACTERS = 200
_NOT_PROSE = frozenset(
    {"type", "src", "srcset", "status", "authorUserId", "@context", "@type", ORIGIN, SCHEMA_STAMP}
)
# In these scripts each character counts as a word: Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese,
# which have no spaces, and Korean, which joins words and their particles.
_UNSPACED = (
    "\\u0e00-\\u109f\\u1780-\\u17ff\\u3005-\\u3007\\u3040-\\u312f\\u31f0-\\u31ff\\u3400-\\u9fff"
    "\\uac00-\\ud7af\\uf900-\\ufaff\\U00020000-\\U0003ffff"
)
# These are compiled on first use, which takes milliseconds.
_UNSPACED_RUN = f"([{_UNSPACED}]+)"
# Accents, the optional vowel marks of Hebrew and Arabic, variation selectors, and the soft hyphens, joiners
# and Arabic stretches that only guide a text's layout.
_IGNORED = (
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0655\u0670"
    "\ufe00-\ufe0f\u00ad\u200c\u200d\u2060\u0640]"
)
# Letters that people type plainly, and that Unicode does not take apart.
_PLAIN_LETTERS = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i"}
# Thai and Khmer may mark where a line can break, inside what a reader takes for one phrase.
_BREAK_HINT = f"(?<=[{_UNSPACED}])\u200b"
_NOT_ALPHANUMERIC = r"[^\w ]|_"


class Term(NamedTuple):
    """Words that must occur one after the other: a single word, or a run of an unspaced script."""

    words: str
    is_prefix: bool


class Search:
    """Asks for documents in which each word of the query starts a word, ignoring case and accents."""

    def __init__(self, query: str) -> None:
        runs = _runs(query[:MAX_QUERY_CHARACTERS])
        self.terms = list(dict.fromkeys(term for run in runs for term in _terms(*run)))
        # The whole query, as a phrase of whole words.
        self.phrase = " ".join(spaced_words(query[:MAX_QUERY_CHARACTERS]).split())

    def excerpt(self, path: DocPath, values: Json) -> str:
        """The text around the first match."""
        text = composed(_prose(values if path.is_content else _with_names(path.id, values)))
        found = _fold(text).find(self.terms[0].words.replace(" ", ""))
        start = max(0, found - _EXCERPT_CHARACTERS // 4)
        return text[start : start + _EXCERPT_CHARACTERS]


def title_of(path: DocPath, values: Json) -> Any:
    return values.get("title") or (None if path.is_content else values.get("name"))


def searched_texts(path: DocPath, values: Json) -> tuple[str, str]:
    """A document's title, and the rest of its text."""
    title = _prose(title_of(path, values))
    if path.is_content:
        return title, _prose(values | {"title": None})
    return title, _prose(_with_names(path.id, values))


def divided_texts(path: DocPath, values: Json, public: PublicFields, html_of: HtmlOf) -> tuple[str, str, str]:
    """An entry's title, the other text that visitors are shown, and the rest."""
    shown, rest = public.divided(values, html_of)
    return *searched_texts(path, shown), _prose(rest)


def spaced_words(text: str) -> str:
    """The text's words in lower case, with no accents, and with only spaces between them."""
    return " ".join(f"{' '.join(run)} {BREAK}" if is_unspaced else run for run, is_unspaced in _runs(text))


def _runs(text: str) -> list[tuple[str, bool]]:
    """The folded text in pieces, each with whether it is a run of an unspaced script."""
    if text.isascii():
        return [(text.encode().translate(_ascii_words()).decode(), False)]
    words = re.sub(_NOT_ALPHANUMERIC, _mark_or_space, _fold(text))
    return [(piece, index % 2 == 1) for index, piece in enumerate(re.split(_UNSPACED_RUN, words))]


@cache
def _ascii_words() -> bytes:
    return bytes(ord(each.lower() if each.isalnum() else " ") for each in map(chr, range(128))).ljust(256)


def _mark_or_space(found: re.Match[str]) -> str:
    """The vowels of Hindi or Thai are marks, and belong to their word."""
    return found[0] if unicodedata.category(found[0]).startswith("M") else " "


def _terms(run: str, is_unspaced: bool) -> list[Term]:
    if is_unspaced:
        return [Term(" ".join(run), is_prefix=False)]
    return [Term(word, len(word) >= _SHORTEST_PREFIX) for word in run.split()]


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    decomposed = normalized("NFKD", normalized("NFKD", text).casefold())
    for letter, plain in _PLAIN_LETTERS.items():
        decomposed = decomposed.replace(letter, plain)
    return composed(re.sub(_BREAK_HINT, "", re.sub(_IGNORED, "", decomposed)))


def _with_names(document_id: str, values: Json) -> Json:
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


def _prose(value: Any) -> str:
    return " ".join(" ".join(_texts(value)).split())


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
