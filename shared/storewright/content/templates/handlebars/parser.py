"""Nests a template's tags into blocks."""

from collections.abc import Iterator

from storewright.content.templates.handlebars.expressions import block_of, output_of
from storewright.content.templates.handlebars.nodes import (
    BlockTag,
    Node,
    Output,
    TemplateError,
    Text,
    excerpt,
)
from storewright.content.templates.handlebars.scanner import Tag, scan

MAX_BLOCK_DEPTH = 48


def parse(source: str) -> tuple[Node, ...]:
    """The tree of any well-formed template, whichever helpers it names."""
    nodes, stray = _until_boundary(iter(scan(source)), 0)
    if stray:
        raise TemplateError(f"{excerpt(stray.source)} has no open block to belong to.", stray.line)
    return nodes


def _until_boundary(pieces: Iterator[Text | Tag], depth: int) -> tuple[tuple[Node, ...], Tag | None]:
    """The nodes before the next `else` or closing tag of this level, and that tag."""
    nodes: list[Node] = []
    for piece in pieces:
        if isinstance(piece, Text):
            if piece.text:
                nodes.append(piece)
        elif piece.kind in ("else", "close"):
            return tuple(nodes), piece
        elif piece.kind == "open":
            nodes.append(_block(piece, piece, pieces, depth + 1))
        elif piece.kind != "comment":
            raw = piece.kind == "raw"
            nodes.append(Output(output_of(piece), raw, piece.source, piece.line, piece.start, piece.end))
    return tuple(nodes), None


def _block(tag: Tag, first: Tag, pieces: Iterator[Text | Tag], depth: int) -> BlockTag:
    """Reads a block. `first` opened the chain that `tag` may continue, as `{{else if …}}` does."""
    if depth > MAX_BLOCK_DEPTH:
        raise TemplateError(f"Blocks nest more than {MAX_BLOCK_DEPTH} deep. Flatten them.", tag.line)
    call, parameters = block_of(tag)
    body, boundary = _until_boundary(pieces, depth)
    otherwise: tuple[Node, ...] | None = None
    if boundary and boundary.kind == "else" and boundary.words:
        chained = _block(boundary, first, pieces, depth + 1)
        return BlockTag(call, parameters, body, (chained,), tag.source, tag.line, tag.start, chained.end)
    if boundary and boundary.kind == "else":
        otherwise, boundary = _until_boundary(pieces, depth)
    name = first.words[0].text
    if not boundary:
        raise TemplateError(f"{excerpt(first.source)} is never closed. Add {{{{/{name}}}}}.", first.line)
    if boundary.kind != "close" or [word.text for word in boundary.words] != [name]:
        raise TemplateError(
            f"Found {excerpt(boundary.source)} where {{{{/{name}}}}} should close "
            f"{excerpt(first.source)} of line {first.line}.",
            boundary.line,
        )
    return BlockTag(call, parameters, body, otherwise, tag.source, tag.line, tag.start, boundary.end)
