"""A stored text, divided into runs: each is either words, or something that must stay as it is."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from json import dumps, loads
from typing import Literal, NamedTuple

from storewright.content.replacing.reasons import Reason

# How a run spells its text. `"` and `'` are a binding's string in those quotes.
Spelling = Literal["plain", "cell", "html", "attribute", "unquoted", "json", '"', "'"]

_ENTITY = re.compile(r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[a-zA-Z][a-zA-Z0-9]{1,31};?)")
_JSON_ESCAPE = re.compile(r'(?i:\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]')
_ESCAPES: dict[Spelling, tuple[re.Pattern[str], Callable[[str], str]]] = {
    "html": (_ENTITY, html.unescape),
    "attribute": (_ENTITY, html.unescape),
    "unquoted": (_ENTITY, html.unescape),
    "json": (_JSON_ESCAPE, lambda escape: str(loads(f'"{escape}"'))),
    '"': (re.compile(r'\\"'), lambda escape: '"'),
    "'": (re.compile(r"\\'"), lambda escape: "'"),
}
# What could become a tag, an entity or a binding, with other text after it.
_UNFINISHED = re.compile(r"(?:</?\w*|&#?\w*|[{\\])\Z")
_LONGEST_ENTITY = 34
# What a listing's `search` is compared with.
ANY_KEY = "*"


class Run(NamedTuple):
    start: int
    end: int
    # None for words.
    reason: Reason | None = None
    spelling: Spelling = "plain"
    # Words that only inline tags divide have the same flow. None is a flow of its own.
    flow: int | None = None
    # For a string that is `compared`: the last name of the key that it is compared with, if that is known.
    compared_with: str | None = None


class Reading:
    """A run as its reader sees it, and the way back to its source."""

    def __init__(self, source: str, run: Run) -> None:
        self.run = run
        # Where each escape starts and ends in the text, and where it ends in the source.
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._source_ends: list[int] = []
        pieces = []
        position = run.start
        length = 0
        for start, end, meaning in _escapes(source, run):
            pieces += [source[position:start], meaning]
            self._starts.append(length + start - position)
            length += start - position + len(meaning)
            self._ends.append(length)
            self._source_ends.append(end)
            position = end
        self.text = "".join(pieces) + source[position : run.end]

    def in_source(self, offset: int) -> int | None:
        """None inside an entity that stands for two characters."""
        passed = bisect_right(self._ends, offset)
        if bisect_left(self._starts, offset) > passed:
            return None
        if not passed:
            return self.run.start + offset
        return self._source_ends[passed - 1] + offset - self._ends[passed - 1]


def _escapes(source: str, run: Run) -> Iterator[tuple[int, int, str]]:
    if run.spelling not in _ESCAPES:
        return
    pattern, decode = _ESCAPES[run.spelling]
    for found in pattern.finditer(source, run.start, run.end):
        if (meaning := decode(found[0])) != found[0]:
            yield found.start(), found.end(), meaning


def spelled(text: str, source: str, run: Run, start: int, end: int) -> str | None:
    """What to write over this span so that it reads as `text` and is nothing else; None if nothing would."""
    before = source[max(run.start, start - _LONGEST_ENTITY) : start]
    match run.spelling:
        case "plain":
            return text
        case "cell":
            is_formula = text.startswith(("=", "+", "-", "@"))
            return None if is_formula or re.search(r'[",;\t\r\n]', text) else text
        case "json":
            return dumps(text, ensure_ascii=False)[1:-1].replace("<", "\\u003c").replace("{", "\\u007b")
        case '"' | "'":
            # A backslash has no escape of its own there, and would take the closing quote.
            if (before + text).endswith("\\"):
                return None
            return text.replace(run.spelling, f"\\{run.spelling}")
        case "unquoted":
            return re.sub(r"\W", _numbered, text) if text and not _UNFINISHED.search(before) else None
    if not text and source.endswith("}}", 0, start) and source.startswith("}", end):
        return None
    first = ""
    if _UNFINISHED.search(before):
        if not text:
            return None
        if text[0].isascii():
            first = f"&#{ord(text[0])};"
            text = text[1:]
    return first + re.sub(r"[{}\\]", _numbered, html.escape(text, quote=run.spelling == "attribute"))


def _numbered(character: re.Match[str]) -> str:
    return f"&#{ord(character[0])};"


def around(source: str, pattern: re.Pattern[str], reason: Reason) -> Iterator[Run]:
    """Plain words, but for what the pattern finds."""
    position = 0
    for found in pattern.finditer(source):
        yield Run(position, found.start())
        yield Run(*found.span(), reason)
        position = found.end()
    yield Run(position, len(source))
