"""Which field each of a template's tags shows, and where its braces disagree with that field's kind."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from storewright.content.fields.declarations import item_field, with_built_ins
from storewright.content.templates.handlebars.nodes import (
    Block,
    Call,
    Expression,
    Literal,
    Node,
    Output,
    Path,
    excerpt,
    tags_in,
)
from storewright.jsontext import Json

_MAX_WARNINGS = 8
_PLAIN = ("text", "textarea", "select", "url", "email", "color", "reference", "number", "money", "date")
_MAPS = {
    "image": "Write {{{{image {0}}}}}",
    "file": "Write {{{{{0}.src}}}}",
    "object": "Print one of its keys",
    "seo": "Print one of its keys",
}
_RICH_SOURCE = "html source"


class Binding(NamedTuple):
    """A path in a tag. `field` declares what it names, and `parent` what holds that; empty if unknown."""

    tag: Output | Block
    path: Path
    field: Json
    parent: Json
    in_loop: bool


class _Scope(NamedTuple):
    contexts: tuple[Json, ...]
    parameters: Mapping[str, Json]
    in_loop: bool

    def declared(self, path: Path) -> tuple[Json, Json]:
        segments = path.segments
        if path.data:
            field, segments = self.contexts[-1] if segments[0] == "root" else {}, segments[1:]
        elif not path.explicit and segments[0] in self.parameters:
            field, segments = self.parameters[segments[0]], segments[1:]
        else:
            field = self.contexts[path.up] if path.up < len(self.contexts) else {}
        parent: Json = {}
        for segment in segments:
            parent, field = field, _member(field, segment)
        return field, parent


def calls_in(nodes: Sequence[Node]) -> Iterator[tuple[Output | Block, Call]]:
    """Every helper call, subexpressions included."""
    for tag in tags_in(nodes):
        yield from ((tag, part) for part in _parts(_head(tag)) if isinstance(part, Call))


def literal_of(call: Call, position: int = 0) -> str | None:
    """The call's argument, if it is a text in quotes."""
    given = call.arguments[position] if position < len(call.arguments) else None
    return given.value if isinstance(given, Literal) and isinstance(given.value, str) else None


def listed_collections(nodes: Sequence[Node]) -> set[str]:
    return {
        key for _, call in calls_in(nodes) if call.name in ("list", "entry") and (key := literal_of(call))
    }


def bindings(
    nodes: Sequence[Node], fields: list[Json], schemas: Mapping[str, list[Json]]
) -> Iterator[Binding]:
    """`schemas` gives the fields of the collections that the template lists."""
    return _bindings(nodes, _Scope((_holding(fields),), {}, False), schemas)


def binding_warnings(
    nodes: Sequence[Node], fields: list[Json], schemas: Mapping[str, list[Json]]
) -> list[str]:
    """Never grounds for a refusal: stored values need not be what is declared."""
    found = [
        f"Line {binding.tag.line}: {excerpt(binding.tag.source)} {advice}."
        for binding in bindings(nodes, fields, schemas)
        if (advice := _advice(binding))
    ]
    return list(dict.fromkeys(found))[:_MAX_WARNINGS]


def _advice(binding: Binding) -> str | None:
    tag, name, kind = binding.tag, binding.path.source, binding.field.get("kind")
    if isinstance(tag, Block):
        repeats = tag.call.name == "each" and tag.call.arguments[0] is binding.path
        return f"repeats nothing: its field is {kind}, not a list" if repeats and kind in _PLAIN else None
    if tag.expression is not binding.path or kind is None:
        return None
    if kind in _MAPS:
        return f"prints nothing, as its field is {kind}. {_MAPS[kind].format(name)}"
    if tag.raw and kind in _PLAIN:
        return f"reads a {kind} field as HTML. Write {{{{{name}}}}}, or give the field the kind html"
    if not tag.raw and tag.markup and kind in ("icon", _RICH_SOURCE):
        whole = name.removesuffix(".value") if kind == _RICH_SOURCE else name
        return f"would show its markup as text. Write {{{{{{{whole}}}}}}}"
    return None


def _bindings(nodes: Sequence[Node], scope: _Scope, schemas: Mapping[str, list[Json]]) -> Iterator[Binding]:
    for node in nodes:
        if isinstance(node, Output | Block):
            for part in _parts(_head(node)):
                if isinstance(part, Path):
                    yield Binding(node, part, *scope.declared(part), scope.in_loop)
        if isinstance(node, Block):
            yield from _bindings(node.body, _inside(node, scope, schemas), schemas)
            yield from _bindings(node.otherwise or (), scope, schemas)


def _inside(block: Block, scope: _Scope, schemas: Mapping[str, list[Json]]) -> _Scope:
    name, first = block.call.name, next(iter(block.call.arguments), None)
    if name in ("if", "unless"):
        return scope
    context = scope.declared(first)[0] if isinstance(first, Path) and name in ("each", "with") else {}
    if name == "each":
        context = _member(context, "0") if context.get("kind") == "list" else {}
    elif name in ("list", "entry"):
        context = _holding(with_built_ins(schemas.get(literal_of(block.call) or "", [])))
    parameters = {key: {} if index else context for index, key in enumerate(block.parameters)}
    in_loop = scope.in_loop or name in ("each", "list")
    return _Scope((context, *scope.contexts), {**scope.parameters, **parameters}, in_loop)


def _holding(fields: list[Json]) -> Json:
    return {"kind": "object", "fields": fields}


def _member(field: Json, key: str) -> Json:
    match field.get("kind"):
        case "object":
            return next((inner for inner in field.get("fields") or [] if inner["key"] == key), {})
        case "list" if key.isdigit():
            return item_field(field) or {}
        case "html" if key == "value":
            return {"kind": _RICH_SOURCE}
    return {}


def _head(tag: Output | Block) -> Expression:
    return tag.call if isinstance(tag, Block) else tag.expression


def _parts(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Call):
        for inner in (*expression.arguments, *(value for _, value in expression.options)):
            yield from _parts(inner)
