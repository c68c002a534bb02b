"""WXR, the XML that WordPress and Squarespace export, read through the flaws that their files have.

Exporters join strings rather than write XML. So only the elements that hold others are parsed, and all that
is between any other element's tags is taken as its text.
"""

import html
import re
from dataclasses import dataclass, field
from functools import cached_property

from storewright.errors import ApiError

_CONTAINERS = frozenset(
    {"rss", "channel", "image", "item", "wp:author", "wp:wp_author", "wp:category", "wp:tag", "wp:term"}
    | {"wp:postmeta", "wp:comment", "wp:commentmeta", "wp:termmeta"}
)
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([A-Za-z][\w:.-]*+)([^<>]*+)>", re.DOTALL)
_ATTRIBUTE = re.compile(r"""([\w:-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'))?""")
_CDATA_START = re.compile(r"\s*+<!\[CDATA\[")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
# Only with its semicolon, since "&copy=1" in an address is no ©.
_REFERENCE = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|\w{2,32});")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NEXT_ITEM = re.compile(r"</wp:\w++>\s*+(?:<category\b[^\n]{0,500}?</category>\s*+)*+</item>\s*+<item>")
_MAX_DEPTH = 8


@dataclass
class Node:
    name: str
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    text: str = ""
    children: dict[str, list["Node"]] = field(default_factory=dict)

    def all(self, name: str) -> list["Node"]:
        return self.children.get(name, [])

    def __getitem__(self, name: str) -> str:
        """The text of the first child of that name, or nothing."""
        return next((child.text for child in self.all(name)), "")

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first value of each of an item's custom fields."""
        return {row["wp:meta_key"]: row["wp:meta_value"] for row in reversed(self.all("wp:postmeta"))}

    def terms(self, taxonomy: str) -> list["Node"]:
        return [term for term in self.all("category") if term.attributes.get("domain") == taxonomy]


def channel_of(text: str) -> Node:
    """What is before and after `<rss>`, such as PHP's warnings, is passed over."""
    start = re.search(r"<rss[\s>]", text)
    if "<!ENTITY" in text[: start.start() if start else None]:
        raise ApiError("invalid", "This XML declares entities, which a WordPress export never does.")
    channels = _parsed(text, start.start()).all("channel") if start else []
    if not channels or not channels[0]["wp:wxr_version"]:
        raise ApiError(
            "invalid", "This XML is no export of WordPress or Squarespace. In WordPress, see Tools, Export."
        )
    return channels[0]


def _parsed(text: str, at: int) -> Node:
    opened: list[Node] = []
    line = 1
    counted = 0
    while tag := _TAG.search(text, at):
        at = tag.end()
        slash, name, rest = tag.groups()
        if name is None:
            continue
        line += text.count("\n", counted, tag.start())
        counted = tag.start()
        if slash:
            if name not in _CONTAINERS:
                continue
            closed = opened.pop()
            if name != closed.name:
                raise _damaged(f"<{closed.name}> of line {closed.line} is not closed")
            if not opened:
                return closed
            continue
        written = _ATTRIBUTE.findall(rest)
        node = Node(name, line, {key: _unescaped(double or single) for key, double, single in written})
        if opened:
            opened[-1].children.setdefault(name, []).append(node)
        if rest.endswith("/") and opened:
            continue
        if name in _CONTAINERS:
            opened.append(node)
            if len(opened) > _MAX_DEPTH:
                raise _damaged(f"an element before line {line} is not closed")
        # PHP's warnings, which a server may print anywhere, have these.
        elif name not in ("br", "hr"):
            at = _read_text(node, text, at)
    raise _damaged("it ends before </rss>")


def _read_text(node: Node, text: str, start: int) -> int:
    """Gives the node its text, and tells where the node ends."""
    closing = re.compile(rf"</{re.escape(node.name)}\s*+>")
    section = _CDATA_START.match(text, start)
    # The text of a CDATA section may itself hold the closing tag, or a "]]>".
    after = text.find("]]>", start) if section else start
    end = closing.search(text, after) if after >= 0 else None
    if end is None:
        raise _damaged(f"<{node.name[:40]}> of line {node.line} is not closed")
    written = text[start : end.start()].strip()
    # Otherwise this element would swallow all up to the next item's.
    if _NEXT_ITEM.search(written):
        raise _damaged(f"<{node.name[:40]}> of line {node.line} is not closed")
    # A section inside another, as old scripts have, opens before any has closed.
    is_one_section = section and not 0 <= written.find("]]>") < written.find("<![CDATA[", 1)
    if is_one_section and written.endswith("]]>"):
        value = written[len("<![CDATA[") : -len("]]>")]
    else:
        parts = _CDATA.split(written)
        value = "".join(part if at % 2 else _unescaped(part) for at, part in enumerate(parts))
    node.text = _CONTROL.sub(_without_control, value).replace("\r\n", "\n").replace("\r", "\n").strip()
    return end.end()


def _without_control(found: re.Match[str]) -> str:
    # Word writes a line break as a vertical tab. The other control characters show nothing.
    return "\n" if found[0] in "\x0b\x0c" else ""


def _unescaped(text: str) -> str:
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), text)


def _damaged(reason: str) -> ApiError:
    return ApiError("invalid", f"This XML is damaged or cut short: {reason}. Export it again.")
