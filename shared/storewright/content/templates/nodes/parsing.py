"""Finds the elements of an HTML fragment or a template, by their offsets in its source."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from html.parser import HTMLParser

from storewright.content.templates.handlebars.nodes import TemplateError
from storewright.content.templates.handlebars.scanner import Tag, scan
from storewright.errors import ApiError
from storewright.frozen import frozen

# Stands, character for character, where a template prints something.
PRINTED = "\ue000"
MAX_DEPTH = 200
_VOID = frozenset(
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"]
)
_BLOCKS = "address article aside blockquote details div dl fieldset figure footer form h1 h2 h3 h4 h5 h6 "
_BLOCKS += "header hr main nav ol p pre section table ul li dt dd"
_SECTIONS = {"tbody", "tfoot"}
# Elements whose end tag is optional, and the start tags that then end them.
_ENDED_BY = {
    "p": set(_BLOCKS.split()),
    "li": {"li"},
    "dt": {"dt", "dd"},
    "dd": {"dt", "dd"},
    "option": {"option", "optgroup"},
    "td": {"td", "th", "tr", *_SECTIONS},
    "th": {"td", "th", "tr", *_SECTIONS},
    "tr": {"tr", *_SECTIONS},
    "thead": _SECTIONS,
    "tbody": _SECTIONS,
    "head": {"body"},
    "body": set(),
    "html": set(),
}
_ATTRIBUTE = re.compile(r"""\s*([^\s=/>]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")

# The blocks around a place, outermost first: where each one's branch opens, and its helper.
BlockRegion = tuple[tuple[int, str], ...]


@dataclass(eq=False)
class Element:
    tag: str
    start: int
    inner_start: int
    inner_end: int
    end: int
    parent: "Element | None" = None
    children: list["Element"] = field(default_factory=list)
    is_void: bool = False

    def holds(self, other: "Element | None") -> bool:
        while other and other is not self:
            other = other.parent
        return other is self


@frozen
class Attribute:
    name: str
    # With the space before it.
    span: tuple[int, int]
    # Inside its quotes; None if it has no value, or no quotes.
    value: tuple[int, int] | None


class Parsed(HTMLParser):
    """A source's elements. `root` stands for all of it; `faults` names the tags that do not pair up."""

    def __init__(self, source: str, *, is_template: bool) -> None:
        super().__init__(convert_charrefs=False)
        self.source = source
        self.markers = _markers(source) if is_template else []
        self.masked = _masked(source, self.markers)
        self.root = Element("", 0, 0, len(source), len(source))
        self.elements: list[Element] = []
        self.faults: list[str] = []
        self._open = [self.root]
        self._lines = [0, *(found.end() for found in re.finditer("\n", self.masked))]
        self._edges, self._regions = _regions(self.markers)
        # Entities are of no interest, and the parser gives up at a malformed one.
        self.feed(self.masked.replace("&", "_"))
        if self.rawdata and len(self._open) == 1:
            self.faults.append("A tag or comment is never closed")
        self._close_from(1, len(source))

    def region_at(self, offset: int) -> BlockRegion:
        return self._regions[bisect_right(self._edges, offset)]

    def attributes_of(self, element: Element) -> list[Attribute]:
        found = _ATTRIBUTE.finditer(
            self.masked, element.start + 1 + len(element.tag), element.inner_start - 1
        )
        attributes = []
        for each in found:
            start = each.start(1)
            if self.source[start - 1] == " ":
                start -= 1
            quoted_value = each.span(each.lastindex) if each.lastindex in (2, 3) else None
            attributes.append(Attribute(each[1].lower(), (start, each.end()), quoted_value))
        return attributes

    def handle_starttag(self, tag: str, attrs: object) -> None:
        start = self._offset()
        while tag in _ENDED_BY.get(self._open[-1].tag, ()):
            self._close_from(len(self._open) - 1, start)
        if len(self._open) > MAX_DEPTH:
            raise ApiError("too_large", f"Elements nest more than {MAX_DEPTH} deep.")
        end = start + len(self.get_starttag_text() or "")
        element = Element(tag, start, end, end, end, self._open[-1], is_void=tag in _VOID)
        self._open[-1].children.append(element)
        self.elements.append(element)
        if not element.is_void:
            self._open.append(element)

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self.handle_starttag(tag, attrs)
        if not self.elements[-1].is_void:
            self._open.pop().is_void = True

    def handle_endtag(self, tag: str) -> None:
        start = self._offset()
        depth = next((n for n in reversed(range(1, len(self._open))) if self._open[n].tag == tag), None)
        if depth is None:
            self.faults.append(f"</{tag}> closes nothing")
            return
        self._close_from(depth + 1, start)
        element = self._open.pop()
        element.inner_end = start
        element.end = self.masked.index(">", start) + 1

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _close_from(self, depth: int, offset: int) -> None:
        for element in self._open[depth:]:
            element.inner_end = offset
            element.end = offset
            if element.tag not in _ENDED_BY:
                self.faults.append(f"<{element.tag}> is never closed")
        del self._open[depth:]


def _markers(source: str) -> list[Tag]:
    try:
        return [piece for piece in scan(source) if isinstance(piece, Tag)]
    except TemplateError as error:
        raise ApiError("invalid", f"The HTML has a faulty marker at {error}") from None


def _masked(source: str, markers: list[Tag]) -> str:
    pieces: list[str] = []
    position = 0
    for marker in markers:
        mask = PRINTED if marker.kind in ("output", "raw") else " "
        pieces.append(source[position : marker.start])
        pieces.append(mask * len(marker.source))
        position = marker.end
    return "".join(pieces) + source[position:]


def _regions(markers: list[Tag]) -> tuple[list[int], list[BlockRegion]]:
    edges: list[int] = []
    regions: list[BlockRegion] = [()]
    for marker in markers:
        region = regions[-1]
        if marker.kind == "open":
            region = (*region, (marker.start, marker.words[0].text if marker.words else ""))
        elif marker.kind == "else" and region:
            region = (*region[:-1], (marker.start, marker.words[0].text if marker.words else "else"))
        elif marker.kind == "close":
            region = region[:-1]
        edges.append(marker.end)
        regions.append(region)
    return edges, regions
