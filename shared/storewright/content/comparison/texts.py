"""Compares texts word by word, and code line by line, as passages around each difference."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from itertools import groupby
from typing import Literal, NamedTuple

from storewright.content.comparison.alignment import aligned
from storewright.content.comparison.markup import TAG, breaks_line, spaces_in_words, tag_in_words
from storewright.content.comparison.records import Piece, TextKind

# Scripts with no spaces between words are compared by character: Thai to Myanmar, Khmer, kana and Han.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Accents, vowel signs, variation selectors and skin tones stay with their letter.
_MARKS = (
    "\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u3099\u309a"
    "\ufe0f\U0001f3fb-\U0001f3ff"
)
_WORD = rf"(?:[^\W{_UNSPACED}][{_MARKS}]{{0,8}}|(?<=\d)[.,](?=\d)|(?<=\w)['’](?=\w)){{1,100}}"
_PLAIN = rf"{_WORD}|\s{{1,100}}|.[{_MARKS}]{{0,8}}"
_TOKENS = {
    "text": re.compile(_PLAIN, re.DOTALL),
    "richText": re.compile(rf"{TAG}|&#?\w{{1,30}};|{_PLAIN}", re.DOTALL),
    "code": re.compile(r"[^\n]{1,400}\n?|\n"),
}
# How many unchanged tokens are shown on each side. The space between two words is one too.
_AROUND = {"text": 16, "richText": 16, "code": 2}
_PASSAGE_CHARACTERS = 2000
_INVISIBLE = re.compile(r"[\s\xad\u200b-\u200f\u2060\ufeff]+")


class _Token(NamedTuple):
    change: Literal["same", "removed", "added"]
    text: str


@dataclass
class Passage:
    # Where it starts in the former text, and on which line of the new one.
    offset: int
    line: int
    is_folded_before: bool
    is_folded_after: bool = False
    pieces: list[Piece] = field(default_factory=list)


def passages(before: str, after: str, kind: TextKind, *, whole: bool = False) -> Iterator[Passage]:
    """Each is short: a long difference goes on in the next. With `whole`, no unchanged text is left out."""
    offset = 0
    line = 1
    passage = Passage(0, 1, False)
    tokens: list[_Token] = []
    size = 0
    for token, is_shown in _around(_runs(before, after, kind), None if whole else _AROUND[kind]):
        if tokens and (not is_shown or size > _PASSAGE_CHARACTERS):
            passage.pieces = _pieces(tokens, kind)
            passage.is_folded_after = not is_shown
            yield passage
            tokens = []
            passage = Passage(offset, line, False)
        if not is_shown:
            passage.is_folded_before = True
        else:
            if not tokens:
                passage.offset = offset
                passage.line = line
                size = 0
            tokens.append(token)
            size += len(token.text)
        if token.change != "added":
            offset += len(token.text)
        if token.change != "removed":
            line += token.text.count("\n")
    if tokens:
        passage.pieces = _pieces(tokens, kind)
        yield passage


def _runs(before: str, after: str, kind: TextKind) -> list[list[_Token]]:
    """The tokens in runs, each all unchanged or all changed."""
    old = _TOKENS[kind].findall(before)
    new = _TOKENS[kind].findall(after)
    pairs = aligned(old, new)
    kept = {*pairs, (-1, -1), (len(old), len(new))}
    tokens: list[_Token] = []
    first = 0
    second = 0
    for left, right in [*pairs, (len(old), len(new))]:
        is_alone = (left - 1, right - 1) not in kept and (left + 1, right + 1) not in kept
        # A shared space would cut a rewritten phrase into single words.
        if left < len(old) and is_alone and old[left] == " ":
            continue
        tokens += (_Token("removed", text) for text in old[first:left])
        tokens += (_Token("added", text) for text in new[second:right])
        tokens += (_Token("same", text) for text in old[left : left + 1])
        first = left + 1
        second = right + 1
    return [list(run) for _, run in groupby(tokens, lambda token: token.change == "same")]


def _around(runs: list[list[_Token]], count: int | None) -> Iterator[tuple[_Token, bool]]:
    """Each token, and whether it is near enough to a difference to be shown."""
    for index, run in enumerate(runs):
        if count is None or run[0].change != "same":
            yield from ((token, True) for token in run)
            continue
        head = count if index else 0
        tail = count if index < len(runs) - 1 else 0
        is_short = len(run) <= head + tail + count // 2
        for place, token in enumerate(run):
            yield token, is_short or place < head or place >= len(run) - tail


def _pieces(tokens: list[_Token], kind: TextKind) -> list[Piece]:
    pieces: list[Piece] = []
    for change, run in groupby(tokens, lambda token: token.change):
        texts = [token.text for token in run]
        source = "".join(texts)
        if kind == "code":
            pieces.append(Piece(change=change, text=source))
        elif change != "same" and _INVISIBLE.fullmatch(unescape(source) if kind == "richText" else source):
            pieces.append(
                Piece(change=change, text=spaces_in_words(unescape(source)), source=source, isNote=True)
            )
        elif kind == "text":
            pieces.append(Piece(change=change, text=source))
        elif change == "same":
            pieces.append(_readable("same", texts))
        else:
            pieces += _changed_markup(change, texts)
    return pieces


def _is_tag(token: str) -> bool:
    return token.startswith("<") and token.endswith(">")


def _readable(change: Literal["same", "removed", "added"], tokens: list[str]) -> Piece:
    text = "".join(
        ("\n" if breaks_line(token) else "") if _is_tag(token) else unescape(token) for token in tokens
    )
    piece = Piece(change=change, text=re.sub(r"\s*\n\s*", "\n", text))
    if piece["text"] != (source := "".join(tokens)):
        piece["source"] = source
    return piece


def _changed_markup(change: Literal["removed", "added"], tokens: list[str]) -> Iterator[Piece]:
    """Tags become notes. A plain paragraph's own are just the line breaks around its words."""
    has_words = any(not _is_tag(token) and token.strip() for token in tokens)

    def is_noted(token: str) -> bool:
        return _is_tag(token) and not (has_words and (token == "<p>" or token.startswith("</")))

    for is_note, run in groupby(tokens, is_noted):
        if is_note:
            yield from (Piece(change=change, text=tag_in_words(tag), source=tag, isNote=True) for tag in run)
        else:
            yield _readable(change, list(run))
