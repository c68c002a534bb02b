"""A template's tree. `start` and `end` are offsets into its source."""

from collections.abc import Iterator, Sequence

from storewright.frozen import frozen


class TemplateError(Exception):
    """A fault that its author can mend. `path` names the template, once that is known."""

    def __init__(self, message: str, line: int | None = None, path: str | None = None) -> None:
        super().__init__(f"line {line}: {message}" if line else message)
        self.message = message
        self.line = line
        self.path = path


@frozen
class Literal:
    value: str | int | float | bool | None


@frozen
class Path:
    """A name. `up` counts `../`; `data` is a leading `@`; `explicit` (`this.x`) skips block parameters."""

    source: str
    segments: tuple[str, ...]
    up: int = 0
    data: bool = False
    explicit: bool = False


@frozen
class HelperCall:
    name: str
    arguments: tuple["Expression", ...]
    options: tuple[tuple[str, "Expression"], ...]


Expression = Literal | Path | HelperCall


@frozen
class Text:
    text: str
    start: int
    end: int


@frozen
class Output:
    """`{{x}}`, or `{{{x}}}` if `raw`. `markup` says whether HTML elements may stand where it does."""

    expression: Expression
    raw: bool
    source: str
    line: int
    start: int
    end: int
    markup: bool = True


@frozen
class BlockTag:
    """`{{#x}}…{{/x}}`. `source` is the opening tag. `otherwise` is None without an `{{else}}`."""

    call: HelperCall
    parameters: tuple[str, ...]
    body: tuple["Node", ...]
    otherwise: tuple["Node", ...] | None
    source: str
    line: int
    start: int
    end: int


@frozen
class UrlEdge:
    """Where an attribute that holds a computed URL opens or closes."""

    opens: bool


Node = Text | Output | BlockTag | UrlEdge


def tags_in(nodes: Sequence[Node]) -> Iterator[Output | BlockTag]:
    """Every output and block, in source order."""
    for node in nodes:
        if isinstance(node, Output | BlockTag):
            yield node
        if isinstance(node, BlockTag):
            yield from tags_in((*node.body, *(node.otherwise or ())))


def excerpt(source: str) -> str:
    """A tag as messages quote it: on one line, and short."""
    text = " ".join(source[:200].split())
    return text if len(text) <= 80 else f"{text[:79]}…"
