"""Splits a template into text and tags, and applies Handlebars' whitespace rules."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from storewright.content.templates.handlebars.nodes import TemplateError, Text, excerpt
from storewright.frozen import frozen

TagKind = Literal["output", "raw", "open", "else", "close", "comment"]

_NAME = r"""[^\s!"#%-,./;->@\[-^`{-~]+"""
SEGMENT = rf"\[(?:\\\]|[^\]\n])*\]|\.\.|\.|{_NAME}"
_WORD = re.compile(
    rf"""\s*(?:
        (?P<end>\}}~?\}}\}}|~?\}}\}})
      | (?P<string>"(?:\\"|[^"])*+"|'(?:\\'|[^'])*+')
      | (?P<number>-?[0-9]{{1,20}}(?:\.[0-9]{{1,20}})?)(?=[~}}\s)])
      | as\s+\|(?P<parameters>[^|{{}}]*)\|
      | (?P<option>{_NAME})\s*=
      | (?P<path>@?(?:{SEGMENT})(?:[./](?:{SEGMENT}))*+)(?=[~}}\s)]|$)
      | (?P<bracket>[()])
    )""",
    re.VERBOSE,
)
_OPENING = re.compile(r"\{\{(~?)(!--|!|\{\{|#[>*]|[{&#/^>*]|\s*else(?=[\s~}])|)")
_COMMENT_ENDS = {"!--": re.compile(r"--~?\}\}"), "!": re.compile(r"~?\}\}")}
_KINDS: dict[str, TagKind] = {
    "": "output",
    "{": "raw",
    "&": "raw",
    "#": "open",
    "/": "close",
    "^": "else",
    "else": "else",
}
_REST_OF_LINE = re.compile(r"[ \t]*\r?\n?")


class Word(NamedTuple):
    kind: str
    text: str


@frozen
class Tag:
    kind: TagKind
    words: tuple[Word, ...]
    source: str
    line: int
    start: int
    end: int

    @property
    def trims_before(self) -> bool:
        return self.source.startswith("{{~")

    @property
    def trims_after(self) -> bool:
        return self.source.endswith("~}}")


def scan(source: str) -> list[Text | Tag]:
    """Text and tags, alternating, with a text (perhaps empty) at both ends."""
    texts: list[Text] = []
    tags: list[Tag] = []
    text: list[str] = []
    text_start = 0
    position = 0
    counted = 0
    line = 1
    while (start := source.find("{{", position)) >= 0:
        before = source[position:start]
        text.append(before.removesuffix("\\"))
        if before.endswith("\\") and not before.endswith("\\\\"):
            text.append("{{")
            position = start + 2
            continue
        line += source.count("\n", counted, start)
        counted = start
        tag = _tag(source, start, line)
        texts.append(Text("".join(text), text_start, start))
        tags.append(tag)
        text = []
        text_start = tag.end
        position = tag.end
    texts.append(Text("".join(text) + source[position:], text_start, len(source)))
    return list(_interleaved(texts, tags))


def _tag(source: str, start: int, line: int) -> Tag:
    opening = _OPENING.match(source, start)
    assert opening
    sigil = opening[2].strip()
    if sigil in _COMMENT_ENDS:
        closing = _COMMENT_ENDS[sigil].search(source, opening.start(2) + 1)
        if not closing:
            raise TemplateError("This comment is never closed.", line)
        return Tag("comment", (), source[start : closing.end()], line, start, closing.end())
    if sigil not in _KINDS:
        raise TemplateError(
            "Partials, decorators and raw blocks are not available. "
            'Place reusable markup with {{element "id"}}; write \\{{ for literal braces.',
            line,
        )
    words: list[Word] = []
    position = opening.end()
    while word := _WORD.match(source, position):
        position = word.end()
        assert word.lastgroup
        if word.lastgroup != "end":
            words.append(Word(word.lastgroup, word[word.lastgroup]))
            continue
        triple = word["end"].count("}") == 3
        text = source[start:position]
        if triple != (sigil == "{"):
            raise TemplateError(f"The braces of {excerpt(text)} do not match.", line)
        if sigil == "^" and words:
            raise TemplateError(f"Write {{{{#unless …}}}} in place of {excerpt(text)}.", line)
        return Tag(_KINDS[sigil], tuple(words), text, line, start, position)
    shown = excerpt(source[start : position + 20].partition("\n")[0])
    raise TemplateError(
        f"Cannot read the tag {shown}. Close it with }}}}, and close its quotes. "
        "There are no operators or filters: write (eq a b) and items.[0].",
        line,
    )


def value_spans(tag_source: str) -> Iterator[tuple[int, int]]:
    """Where each name, text and number is in a tag that has been scanned."""
    opening = _OPENING.match(tag_source)
    assert opening
    position = opening.end()
    while (word := _WORD.match(tag_source, position)) and word.lastgroup != "end":
        position = word.end()
        if word.lastgroup in ("path", "string", "number"):
            yield word.span(word.lastgroup)


def _interleaved(texts: list[Text], tags: list[Tag]) -> Iterator[Text | Tag]:
    """Drops whitespace next to `~`, and the lines on which a block tag or comment stands alone."""
    kept = texts[0]
    for tag, (before, after) in zip(tags, pairwise(texts), strict=True):
        alone = (
            tag.kind not in ("output", "raw")
            and _breaks_line(before.text[::-1], at_edge=tag is tags[0])
            and _breaks_line(after.text, at_edge=tag is tags[-1])
        )
        if tag.trims_before or alone:
            text = kept.text.rstrip(None if tag.trims_before else " \t")
            kept = Text(text, kept.start, kept.end - len(kept.text) + len(text))
        yield kept
        yield tag
        kept = after
        if tag.trims_after or alone:
            text = after.text.lstrip() if tag.trims_after else _REST_OF_LINE.sub("", after.text, count=1)
            kept = Text(text, after.start + len(after.text) - len(text), after.end)
    yield kept


def _breaks_line(text: str, *, at_edge: bool) -> bool:
    """Whether a line ends, or the template does, before anything but whitespace."""
    rest = text.lstrip()
    return "\n" in text[: len(text) - len(rest)] or (at_edge and not rest)
