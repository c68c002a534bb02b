"""Which field each of a template's tags shows, and where its braces disagree with that field's kind."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from storewright.content.fields.declarations import item_field, with_built_ins
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.content.templates.handlebars.nodes import (
    BlockTag,
    Expression,
    HelperCall,
    Literal,
    Node,
    Output,
    Path,
    excerpt,
    tags_in,
)

_MAX_WARNINGS = 8
# Stands for the `value` of rich text, which no schema declares.
_RICH_SOURCE: ValueDeclaration = {"kind": "html source"}


class Binding(NamedTuple):
    """A path in a tag. `field` declares what it names, and `parent` what holds that; None if unknown."""

    tag: Output | BlockTag
    path: Path
    field: ValueDeclaration | None
    parent: ValueDeclaration | None


class _Declared(NamedTuple):
    """What declares each context, innermost first, and each block parameter, at one point of a template."""

    contexts: tuple[ValueDeclaration | None, ...]
    parameters: Mapping[str, ValueDeclaration | None]

    def at(self, path: Path) -> tuple[ValueDeclaration | None, ValueDeclaration | None]:
        """The declarations of what the path names, and of what holds that."""
        segments = path.segments
        if path.data:
            field = self.contexts[-1] if segments[0] == "root" else None
            segments = segments[1:]
        elif not path.explicit and segments[0] in self.parameters:
            field = self.parameters[segments[0]]
            segments = segments[1:]
        else:
            field = self.contexts[path.up] if path.up < len(self.contexts) else None
        parent = None
        for segment in segments:
            parent = field
            field = _member(parent, segment)
        return field, parent


def calls_in(nodes: Sequence[Node]) -> Iterator[tuple[Output | BlockTag, HelperCall]]:
    """Every helper call, subexpressions included."""
    for tag in tags_in(nodes):
        yield from ((tag, part) for part in _parts(_head(tag)) if isinstance(part, HelperCall))


def literal_of(call: HelperCall, position: int = 0) -> str | None:
    """The call's argument, if it is a text in quotes."""
    given = call.arguments[position] if position < len(call.arguments) else None
    return given.value if isinstance(given, Literal) and isinstance(given.value, str) else None


def listed_collections(nodes: Sequence[Node]) -> set[str]:
    return {
        key for _, call in calls_in(nodes) if call.name in ("list", "entry") and (key := literal_of(call))
    }


def bindings(
    nodes: Sequence[Node], fields: list[FieldDeclaration], schemas: Mapping[str, list[FieldDeclaration]]
) -> Iterator[Binding]:
    """Every path in the tags. `schemas` gives the fields of the collections that the template lists."""
    return _bindings(nodes, _Declared((_holding(fields),), {}), schemas)


def binding_warnings(
    nodes: Sequence[Node], fields: list[FieldDeclaration], schemas: Mapping[str, list[FieldDeclaration]]
) -> list[str]:
    """Advice on tags that do not suit their fields. It refuses nothing: values need not be as declared."""
    found = [
        f"Line {binding.tag.line}: {excerpt(binding.tag.source)} {advice}."
        for binding in bindings(nodes, fields, schemas)
        if (advice := _advice(binding))
    ]
    return list(dict.fromkeys(found))[:_MAX_WARNINGS]


def _advice(binding: Binding) -> str | None:
    if binding.field is None:
        return None
    tag = binding.tag
    key = binding.path.source
    kind = kind_of(binding.field)
    name = binding.field["kind"]
    if isinstance(tag, BlockTag):
        repeats = tag.call.name == "each" and tag.call.arguments[0] is binding.path
        return f"repeats nothing: its field is {name}, not a list" if repeats and kind.is_plain else None
    if tag.expression is not binding.path:
        return None
    if kind.instead_of_printing:
        return f"prints nothing, as its field is {name}. {kind.instead_of_printing.replace('KEY', key)}"
    if tag.raw and kind.is_plain:
        return f"reads a {name} field as HTML. Write {{{{{key}}}}}, or give the field the kind html"
    is_rich_source = binding.field is _RICH_SOURCE
    if not tag.raw and tag.markup and (kind.is_markup or is_rich_source):
        whole = key.removesuffix(".value") if is_rich_source else key
        return f"would show its markup as text. Write {{{{{{{whole}}}}}}}"
    return None


def _bindings(
    nodes: Sequence[Node], scope: _Declared, schemas: Mapping[str, list[FieldDeclaration]]
) -> Iterator[Binding]:
    for node in nodes:
        if isinstance(node, Output | BlockTag):
            for part in _parts(_head(node)):
                if isinstance(part, Path):
                    field, parent = scope.at(part)
                    yield Binding(node, part, field, parent)
        if isinstance(node, BlockTag):
            yield from _bindings(node.body, _inside(node, scope, schemas), schemas)
            yield from _bindings(node.otherwise or (), scope, schemas)


def _inside(block: BlockTag, scope: _Declared, schemas: Mapping[str, list[FieldDeclaration]]) -> _Declared:
    name = block.call.name
    if name in ("if", "unless"):
        return scope
    context = _context_of(block.call, scope, schemas)
    parameters = dict(scope.parameters)
    for position, key in enumerate(block.parameters):
        parameters[key] = context if position == 0 else None
    return _Declared((context, *scope.contexts), parameters)


def _context_of(
    call: HelperCall, scope: _Declared, schemas: Mapping[str, list[FieldDeclaration]]
) -> ValueDeclaration | None:
    if call.name in ("list", "entry"):
        return _holding(with_built_ins(schemas.get(literal_of(call) or "", [])))
    if not call.arguments or not isinstance(path := call.arguments[0], Path):
        return None
    field, _ = scope.at(path)
    if call.name == "with":
        return field
    if call.name == "each" and field and field["kind"] == "list":
        return item_field(field)
    return None


def _holding(fields: list[FieldDeclaration]) -> ValueDeclaration:
    return {"kind": "object", "fields": fields}


def _member(field: ValueDeclaration | None, key: str) -> ValueDeclaration | None:
    if field is None:
        return None
    if field["kind"] == "object":
        return next((inner for inner in field.get("fields") or [] if inner["key"] == key), None)
    if field["kind"] == "list" and key.isdigit():
        return item_field(field)
    if kind_of(field).is_rich_text and key == "value":
        return _RICH_SOURCE
    return None


def _head(tag: Output | BlockTag) -> Expression:
    return tag.call if isinstance(tag, BlockTag) else tag.expression


def _parts(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, HelperCall):
        for inner in (*expression.arguments, *(value for _, value in expression.options)):
            yield from _parts(inner)
