"""Finds where in the HTML each binding stands, since escaping is only enough in some places.

A template's author may write scripts; whoever writes the content may not. So this guards against
an author's mistakes, and need not follow every corner of the HTML tokenizer.
"""

import enum
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from storewright.content.templates.handlebars.nodes import (
    BlockTag,
    Node,
    Output,
    TemplateError,
    Text,
    UrlEdge,
    excerpt,
)
from storewright.frozen import frozen

_URL_ATTRIBUTES = frozenset({"href", "xlink:href", "src", "action", "formaction", "poster", "cite", "ping"})
# Their attributes load code, or rewrite another element's URL.
_CODE_TAGS = frozenset({"script", "base", "object", "embed", "animate", "set"})
_TEXT_ONLY_TAGS = frozenset({"script", "style", "title", "textarea", "iframe", "xmp", "noembed", "noframes"})

_MARKUP = re.compile(r"<(?:(!--)|(/?[a-zA-Z][^\s/>]*)|/?\Z)")
_IN_TAG = re.compile(r"[\s/]*(?:(>)|(=)|([^\s/>=]+))?")
_VALUE_START = re.compile(r"""\s*(["']|(?=\S))""")
_UNQUOTED_END = re.compile(r"[\s>]")


class _Mode(enum.Enum):
    TEXT = "text"
    AFTER_BRACKET = "a tag's name"
    TAG = "a tag"
    BEFORE_VALUE = "an attribute"
    UNQUOTED = "an unquoted attribute"
    QUOTED = "a quoted attribute"
    TEXT_ONLY = "an element that holds only text"
    COMMENT = "an HTML comment"


@frozen
class _HtmlState:
    mode: _Mode = _Mode.TEXT
    tag: str = ""
    attribute: str = ""
    quote: str = ""

    def settled(self) -> "_HtmlState":
        """This place without the attribute that came last, which between attributes does not matter."""
        return replace(self, attribute="") if self.mode is _Mode.TAG else self

    def hazard(self) -> str | None:
        if self.mode in (_Mode.AFTER_BRACKET, _Mode.TAG):
            return "inside a tag. Bind only in text or in a quoted value; choose attributes with {{#if}}"
        if self.mode in (_Mode.BEFORE_VALUE, _Mode.UNQUOTED):
            return f'in an unquoted attribute. Write {self.attribute}="…"'
        if self.mode is _Mode.TEXT_ONLY and self.tag == "style":
            return 'inside <style>. Set a variable instead: style="--name: {{value}}"'
        if self.mode is _Mode.TEXT_ONLY and self.tag == "script":
            return "inside <script>. Put the value in a data- attribute, and read it from there"
        if self.mode is _Mode.QUOTED and (
            self.attribute.startswith("on")
            or self.attribute == "srcdoc"
            or (self.tag in _CODE_TAGS and not self.attribute.startswith("data-"))
        ):
            return f"in <{self.tag} {self.attribute}>, where it could run as code. Use a data- attribute"
        return None


@dataclass
class Placed:
    """A tree whose outputs know their place, what is unsafe in it, and its `<style>` tags' offsets."""

    nodes: tuple[Node, ...] = ()
    errors: list[TemplateError] = field(default_factory=list)
    style_offsets: list[int] = field(default_factory=list)


def place_bindings(nodes: Sequence[Node], last_line: int) -> Placed:
    walker = _Walker()
    walker.found.nodes = walker.walk(nodes)
    if (end := walker.place).mode is not _Mode.TEXT:
        inside = f"<{end.tag}>" if end.mode is _Mode.TEXT_ONLY else end.mode.value
        walker.found.errors.append(TemplateError(f"The HTML ends inside {inside}. Close it.", last_line))
    return walker.found


class _Walker:
    def __init__(self) -> None:
        self.place = _HtmlState()
        self.found = Placed()

    def walk(self, nodes: Sequence[Node]) -> tuple[Node, ...]:
        placed: list[Node] = []
        for node in nodes:
            if isinstance(node, Text):
                placed += self.text(node)
            elif isinstance(node, Output):
                if hazard := self.place.hazard():
                    self.refuse(node, f"is {hazard}")
                placed.append(node if self.place.mode is _Mode.TEXT else replace(node, markup=False))
            elif isinstance(node, BlockTag):
                otherwise = None if node.otherwise is None else self.branch(node, node.otherwise)
                placed.append(replace(node, body=self.branch(node, node.body), otherwise=otherwise))
        return tuple(placed)

    def refuse(self, node: Output | BlockTag, problem: str) -> None:
        self.found.errors.append(TemplateError(f"{excerpt(node.source)} {problem}.", node.line))

    def branch(self, block: BlockTag, nodes: Sequence[Node]) -> tuple[Node, ...]:
        """Walks a branch. It may run any number of times, so it must leave the HTML where it was."""
        start = self.place
        placed = self.walk(nodes)
        if self.place.settled() != start.settled():
            self.refuse(
                block,
                f"starts in {start.mode.value} but ends in {self.place.mode.value}. "
                "Close each tag and quote in the block that opens it",
            )
        self.place = start
        return placed

    def text(self, node: Text) -> Iterator[Node]:
        edges: list[tuple[int, bool]] = []
        position = 0
        while position < len(node.text):
            before = self.place
            position = self.advance(node.text, position)
            if self.place.tag == "style" and before.mode is _Mode.TEXT:
                self.found.style_offsets.append(node.start + position)
            was_quoted = before.mode is _Mode.QUOTED
            is_quoted = self.place.mode is _Mode.QUOTED
            if is_quoted and not was_quoted and self.place.attribute in _URL_ATTRIBUTES:
                edges.append((position, True))
            elif was_quoted and not is_quoted and before.attribute in _URL_ATTRIBUTES:
                if edges:
                    edges.pop()  # It opened in this same text, so nothing in it is computed.
                else:
                    edges.append((position - 1, False))
        cut = 0
        for offset, opens in edges:
            yield replace(node, text=node.text[cut:offset])
            yield UrlEdge(opens)
            cut = offset
        yield replace(node, text=node.text[cut:])

    def advance(self, text: str, position: int) -> int:
        """Moves to the next change of place, or to the end of the text."""
        place = self.place
        match place.mode:
            case _Mode.TEXT:
                if not (found := _MARKUP.search(text, position)):
                    return len(text)
                if found[1]:
                    self.place = _HtmlState(_Mode.COMMENT)
                elif found[2]:
                    self.place = _HtmlState(_Mode.TAG, found[2].lower())
                else:
                    self.place = _HtmlState(_Mode.AFTER_BRACKET)
                return found.end()
            case _Mode.AFTER_BRACKET:
                self.place = _HtmlState(_Mode.TAG if text[position].isalpha() else _Mode.TEXT)
                return position
            case _Mode.TAG:
                found = _IN_TAG.match(text, position)
                assert found
                if found[1]:
                    self.place = (
                        _HtmlState(_Mode.TEXT_ONLY, place.tag)
                        if place.tag in _TEXT_ONLY_TAGS
                        else _HtmlState()
                    )
                elif found[2]:
                    self.place = replace(place, mode=_Mode.BEFORE_VALUE)
                elif found[3]:
                    self.place = replace(place, attribute=found[3].lower())
                return found.end()
            case _Mode.BEFORE_VALUE:
                if not (found := _VALUE_START.match(text, position)):
                    return len(text)
                self.place = replace(place, mode=_Mode.QUOTED if found[1] else _Mode.UNQUOTED, quote=found[1])
                return found.end()
            case _Mode.UNQUOTED:
                if not (found := _UNQUOTED_END.search(text, position)):
                    return len(text)
                self.place = _HtmlState(_Mode.TAG, place.tag)
                return found.start()
            case _Mode.QUOTED:
                ending = place.quote
                then = _HtmlState(_Mode.TAG, place.tag)
            case _Mode.TEXT_ONLY:
                ending = rf"(?i)</{place.tag}(?=[\s/>])"
                then = _HtmlState(_Mode.TAG, f"/{place.tag}")
            case _Mode.COMMENT:
                ending = "--!?>"
                then = _HtmlState()
        if not (found := re.compile(ending).search(text, position)):
            return len(text)
        self.place = then
        return found.end()
