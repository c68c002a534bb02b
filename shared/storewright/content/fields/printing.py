"""The names that a template prints, and for which entries it does."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from storewright.content.fields.typed import is_rich_text
from storewright.content.templates.handlebars.compiler import compile_template
from storewright.content.templates.handlebars.nodes import (
    BlockTag,
    Expression,
    HelperCall,
    Literal,
    Node,
    Output,
    Path,
    tags_in,
)
from storewright.jsontext import Json

# Follows the name of a group of which every member is printed.
WHOLE = ".*"
_OFFER = ("price", "variants", "sku", "options")
# What these helpers print of the product whose id they are given.
_PRINTED_BY_HELPER = {"buy": _OFFER, "variants": _OFFER, "photos": ("images",)}
# What `browse=true` shows of the entries, in its filters.
USUAL_FILTERS = frozenset({"vendor", "productType", "tags", "price", "variants", "options"})


class Guard(NamedTuple):
    """An `#if` or `#unless` on one of the entry's own fields: that it is set, or that it has a value."""

    key: str
    equals: Literal | None
    holds: bool

    def admits(self, values: Json) -> bool:
        value = values.get(self.key)
        if self.equals is not None:
            return (value == self.equals.value) == self.holds
        return bool(value and (not is_rich_text(value) or value.get("value"))) == self.holds


class Printed(NamedTuple):
    name: str
    guards: frozenset[Guard] = frozenset()


@lru_cache(maxsize=128)
def printed_by(html: str) -> frozenset[Printed]:
    """By an entry's template."""
    return frozenset(_printed_in(compile_template(html).nodes, frozenset()))


@lru_cache(maxsize=128)
def listed_by(html: str, collection: str) -> tuple[frozenset[Printed], frozenset[str]]:
    """What an index page prints of the collection's entries, and what it lets visitors filter them by."""
    printed: set[Printed] = set()
    filtered: set[str] = set()
    for tag in tags_in(compile_template(html).nodes):
        if not isinstance(tag, BlockTag):
            continue
        if _is_call(tag.call, "list", collection):
            printed.update(_printed_in(tag.body, frozenset()))
            if dict(tag.call.options).get("browse", Literal(False)) != Literal(False):
                filtered.update(USUAL_FILTERS)
        elif any(_is_call(each, "tagLinks", collection) for each in tag.call.arguments):
            filtered.add("tags")
    return frozenset(printed), frozenset(filtered)


def _is_call(call: Expression, name: str, collection: str) -> bool:
    return isinstance(call, HelperCall) and call.name == name and call.arguments[:1] == (Literal(collection),)


def _printed_in(nodes: Sequence[Node], guards: frozenset[Guard], is_inner: bool = False) -> Iterator[Printed]:
    """Inside `#each` and `#with`, a condition's plain name is not the entry's."""
    for node in nodes:
        for name in _names_of(node):
            # A field that is printed if it is set is simply printed.
            yield Printed(name, guards - {Guard(name, None, holds=True)})
        if not isinstance(node, BlockTag):
            continue
        then = guards
        otherwise = guards
        if node.call.name in ("if", "unless") and node.call.arguments:
            condition = node.call.arguments[0]
            then |= set(_guards_in(condition, node.call.name == "if", is_inner))
            otherwise |= set(_guards_in(condition, node.call.name != "if", is_inner))
        # The names inside these are another entry's.
        if node.call.name not in ("list", "entry"):
            yield from _printed_in(node.body, then, is_inner or node.call.name in ("each", "with"))
        yield from _printed_in(node.otherwise or (), otherwise, is_inner)


def _guards_in(condition: Expression, holds: bool, is_inner: bool) -> Iterator[Guard]:
    """What is sure to be so of the entry, where the condition holds or does not."""
    match condition:
        case HelperCall("not", (inner,)):
            yield from _guards_in(inner, not holds, is_inner)
        case HelperCall("and" | "or" as name, parts) if holds == (name == "and"):
            for part in parts:
                yield from _guards_in(part, holds, is_inner)
        case HelperCall("eq" | "ne" as name, (field, Literal() as value)) if key := _own(field, is_inner):
            yield Guard(key, value, holds == (name == "eq"))
        case _ if key := _own(condition, is_inner):
            yield Guard(key, None, holds)


def _own(expression: Expression, is_inner: bool) -> str | None:
    """The key of the entry's field that an expression names."""
    match expression:
        case Path(segments=("root", key), data=True):
            return key
        case Path(segments=(key,), data=False, up=0) if not is_inner:
            return key
    return None


def _names_of(node: Node) -> Iterator[str]:
    if isinstance(node, Output):
        yield from _names_in(node.expression)
        if isinstance(call := node.expression, HelperCall) and call.name == "element":
            yield from _whole(value for _, value in call.options)
    elif isinstance(node, BlockTag) and node.call.name in ("each", "with"):
        yield from _names_in(node.call)
        if node.call.name == "each" and any(map(_prints_this, node.body)):
            yield from _whole(node.call.arguments)


def _prints_this(tag: Node) -> bool:
    return isinstance(tag, Output) and isinstance(tag.expression, Path) and tag.expression.source == "this"


def _whole(given: Iterable[Expression]) -> Iterator[str]:
    return (each.segments[-1] + WHOLE for each in given if isinstance(each, Path) and each.segments)


def _names_in(expression: Expression) -> Iterator[str]:
    if isinstance(expression, Path):
        if not expression.data or expression.segments[0] == "root":
            yield from expression.segments
    elif isinstance(expression, HelperCall):
        yield from _PRINTED_BY_HELPER.get(expression.name, ())
        for inner in (*expression.arguments, *(value for _, value in expression.options)):
            yield from _names_in(inner)
