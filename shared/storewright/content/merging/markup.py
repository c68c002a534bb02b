"""Rich text's pieces, and the check that a merge of them is sound markup."""

import re
from collections.abc import Iterator
from typing import NamedTuple

TAG = r"""</?[a-zA-Z](?:"[^"<]*+"|'[^'<]*+'|[^<>])*+>"""
_TAG_OR_TEXT = re.compile(rf"{TAG}|[^<]+|<")
_NAME = re.compile(r"<(/?)([a-zA-Z][^\s/>]*)")
_VOID = frozenset({"area", "br", "col", "hr", "img", "source", "track", "wbr"})
_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "bdo", "br", "cite", "code", "del", "dfn", "em", "i", "img", "ins", "kbd"}
    | {"mark", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "time", "u", "var", "wbr"}
)
_TEXT = "#text"


class _Piece(NamedTuple):
    source: str
    name: str
    # How it changes the depth: 1, 0 or -1.
    step: int


def _pieces(source: str) -> Iterator[_Piece]:
    for piece in _TAG_OR_TEXT.findall(source):
        tag = _NAME.match(piece)
        name = tag[2].lower() if tag else _TEXT
        if tag is None or name in _VOID or piece.endswith("/>"):
            yield _Piece(piece, name, 0)
        else:
            yield _Piece(piece, name, -1 if tag[1] else 1)


def blocks_of(source: str) -> list[str]:
    """The outermost elements, and what lies between them."""
    blocks: list[list[str]] = []
    depth = 0
    for piece in _pieces(source):
        if depth <= 0:
            blocks.append([])
        blocks[-1].append(piece.source)
        depth += piece.step
    return ["".join(block) for block in blocks]


def is_sound(merged: str, mine: str, theirs: str) -> bool:
    """Whether each tag is closed in order, and nothing stands where neither side had its like."""
    nestings, faults = _structure(merged)
    my_nestings, my_faults = _structure(mine)
    their_nestings, their_faults = _structure(theirs)
    return faults in ([], my_faults, their_faults) and nestings <= my_nestings | their_nestings


def _structure(source: str) -> tuple[set[tuple[str, str]], list[str]]:
    """Which element holds which, and the tags that do not pair."""
    nestings: set[tuple[str, str]] = set()
    faults: list[str] = []
    # Each open element, with the block that it is or is in.
    opened: list[tuple[str, str]] = []
    open_links = 0
    for piece in _pieces(source):
        parent, block = opened[-1] if opened else ("", "")
        if piece.name == "a":
            open_links += piece.step
            if open_links > 1:
                nestings.add(("a", "a"))
        if piece.step < 0:
            if parent == piece.name:
                opened.pop()
            else:
                faults.append(f"/{piece.name}")
            continue
        is_inline = piece.name in _INLINE or piece.name == _TEXT
        if piece.source.strip():
            nestings.add((block, _TEXT) if is_inline else (parent, piece.name))
        if piece.step > 0:
            opened.append((piece.name, block if is_inline else piece.name))
    return nestings, faults + [name for name, _ in opened]
