"""Finds a text in runs as a reader would, and says of each match what may be written in its place."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from storewright.content.documents.spelling import composed, normalized
from storewright.content.replacing.reasons import Reason
from storewright.content.replacing.runs import Reading, Run, spelled
from storewright.errors import ApiError
from storewright.jsontext import well_formed

_CONTEXT = 40
_LETTER = r"[0-9A-Za-z\u00c0-\u024f\u0300-\u036f_-]"
_ADDRESS = re.compile(
    r"""(?i:(?<![a-z])(?:[a-z]{2,20}://|mailto:|tel:|data:(?=\w+/)|www\.))[^\s<>"]++"""
    rf"|(?<![.+]|{_LETTER})(?:[.+']|{_LETTER}){{0,64}}+@(?:\.?{_LETTER}++)++"
    r"""|(?<![\w/<.])\.{0,2}//?[\w%][^\s<>"]*+"""
    r"|(?<=\]\()[^)\s]++"
    rf"|(?<!{_LETTER})(?P<name>(?:{_LETTER}{{1,100}}+[./]){{0,10}}{_LETTER}{{1,100}}+"
    r"""\.(?:[a-z][a-z0-9]{1,11}|[A-Z]{3,4})(?![0-9A-Za-z]))(?:[/?#][^\s<>"]++)?"""
)
_TAG_OR_COMMENT = re.compile(r"""<(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+>""")


class Comparison(NamedTuple):
    """A template compares the values of a key with a text."""

    key: str
    text: str


class Match(NamedTuple):
    # As it is spelled there, composed and with single spaces.
    text: str
    excerpt: str
    # None if it is replaced.
    reason: Reason | None
    # The span of the source, and what is written there.
    splice: tuple[int, int, str] | None = None
    comparison: Comparison | None = None


def _as_read(text: str) -> str:
    return " ".join(composed(text).split())


def _pattern(text: str, *, any_spaces: bool = True) -> str:
    """Finds the text in either Unicode form and, unless told not to, with any white space between words."""
    parts = []
    for gap, character in re.findall(r"(?<=\S)(\s+)(?=\S)|(.)", composed(text), re.DOTALL):
        if gap:
            parts.append(r"\s++" if any_spaces else re.escape(gap))
        elif (decomposed := normalized("NFD", character)) != character:
            parts.append(f"(?:{re.escape(character)}|{re.escape(decomposed)})")
        else:
            parts.append(re.escape(character))
    return "".join(parts)


class Finder:
    """One search. Without `replace`, a match's reason says only whether it is words."""

    def __init__(self, search: str, replace: str | None = None, *, inside_words: bool = False) -> None:
        if not search.strip():
            raise ApiError("invalid", "The search is empty. Give the text to find.")
        self.search = _as_read(search)
        self._has_line_break = "\n" in search
        self._pattern = re.compile(_pattern(search), re.IGNORECASE)
        self._hint = re.compile(_pattern(search.strip()), re.IGNORECASE)
        self._replace = replace
        self._inside_words = inside_words
        # These texts are replaced as words are, since the values that they are compared with are.
        self.following: set[Comparison] = set()
        # Where the replacement holds the search, what already reads so must not grow again.
        self._done = None
        if replace and self._pattern.search(replace):
            self._done = re.compile(_pattern(replace, any_spaces=_as_read(replace) != self.search))

    def may_be_in(self, source: str) -> bool:
        """A quick test that spares most texts their parsing."""
        if self._hint.search(source) or "\\" in source:
            return True
        if "&" in source and self._hint.search(html.unescape(source)):
            return True
        return "<" in source and bool(self._hint.search(html.unescape(_TAG_OR_COMMENT.sub("", source))))

    def matches(self, source: str, runs: Iterable[Run]) -> list[Match]:
        flows: dict[object, list[Reading]] = {}
        for run in runs:
            flows.setdefault(run if run.flow is None else run.flow, []).append(Reading(source, run))
        return [match for readings in flows.values() for match in self._in_flow(source, readings)]

    def _in_flow(self, source: str, readings: list[Reading]) -> Iterator[Match]:
        text = "".join(reading.text for reading in readings)
        found = [each for each in self._pattern.finditer(text) if not _is_cut_short(text, each)]
        if not found:
            return
        starts = [0, *accumulate(len(reading.text) for reading in readings)]
        addresses = _Spans(_ADDRESS.finditer(text))
        done = _Spans(self._done.finditer(text) if self._done else ())
        # Where the last splice ends, if it wrote nothing: the next then follows what came before that one.
        emptied = (-1, -1)
        for each in found:
            start, end = each.span()
            if any(_is_part_of(each, replacement) for replacement in done.over(start, end)):
                continue
            place = bisect_right(starts, start) - 1
            reading = readings[place]
            key = reading.run.compared_with
            comparison = Comparison(key, reading.text) if key else None
            reason = None if comparison in self.following else reading.run.reason
            reason = reason or self._reason(each, addresses, starts[place : place + 2])
            splice = None
            if reason is None and self._replace is not None:
                first = reading.in_source(start - starts[place])
                last = reading.in_source(end - starts[place])
                if first is not None and last is not None:
                    after = emptied[0] if first == emptied[1] else first
                    if (written := spelled(self._replace, source, reading.run, after, last)) is not None:
                        splice = (first, last, written)
                        emptied = (after, last) if not written else emptied
                reason = None if splice else "unsafe"
            yield Match(_as_read(each[0]), _excerpt(text, start, end), reason, splice, comparison)

    def _reason(self, found: re.Match[str], addresses: "_Spans", run: list[int]) -> Reason | None:
        start, end = found.span()
        for address in addresses.over(start, end):
            # A brand may look like a domain. Whoever searches for all of such a name means it.
            if address[0] != address["name"] or address.start() < start or end < address.end():
                return "address"
        text = found.string
        is_inside = (start > run[0] and _joins(text, start)) or (end < run[1] and _joins(text, end))
        if is_inside and not self._inside_words:
            return "insideWord"
        if _as_read(found[0]) != self.search:
            return "case"
        return "split" if end > run[1] or (not self._has_line_break and "\n\n" in found[0]) else None


class _Spans:
    """Matches that do not overlap, in order."""

    def __init__(self, found: Iterable[re.Match[str]]) -> None:
        self._found = list(found)

    def over(self, start: int, end: int) -> Iterator[re.Match[str]]:
        place = bisect_right(self._found, start, key=re.Match.end)
        while place < len(self._found) and self._found[place].start() < end:
            yield self._found[place]
            place += 1


def _is_part_of(found: re.Match[str], replacement: re.Match[str]) -> bool:
    """Whether the match already reads as the replacement. "Galet Collection" does not read as "Galet Co"."""
    if found.start() < replacement.start() or replacement.end() < found.end():
        return False
    text = found.string
    edges = {*replacement.span()} - {*found.span(), 0, len(text)}
    return not any(_joins(text, edge) for edge in edges)


def _is_cut_short(text: str, found: re.Match[str]) -> bool:
    """Whether its last letter goes on, as an `e` does that an accent follows."""
    following = text[found.end() : found.end() + 1]
    if not following or following.isascii():
        return False
    return bool(unicodedata.combining(following)) or len(composed(found[0] + following)) == len(
        composed(found[0])
    )


def _joins(text: str, offset: int) -> bool:
    """Whether one word lies on both sides. Scripts with no capitals mostly mark no ends of words."""
    return all(
        each.isdigit() or each == "_" or each.lower() != each.upper() or "\u0300" <= each <= "\u036f"
        for each in text[offset - 1 : offset + 1]
    )


def _excerpt(text: str, start: int, end: int) -> str:
    low = max(0, start - _CONTEXT)
    high = min(end, start + 200) + _CONTEXT
    return (
        ("…" if low else "")
        + " ".join(well_formed(text[low:high]).split())
        + ("…" if high < len(text) else "")
    )


def spliced(source: str, matches: Iterable[Match]) -> str:
    pieces = []
    position = 0
    for start, end, written in sorted(match.splice for match in matches if match.splice):
        pieces += [source[position:start], written]
        position = end
    return "".join(pieces) + source[position:]
