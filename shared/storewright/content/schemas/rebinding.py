"""Renames a schema's fields in a template, wherever a name stands for that schema's field and no other."""

import enum
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from storewright.content.fields.bindings import literal_of
from storewright.content.fields.declarations import item_field
from storewright.content.fields.kinds import kind_of
from storewright.content.schemas.migration import Migration
from storewright.content.schemas.renames import FieldKey
from storewright.content.templates.handlebars.nodes import (
    BlockTag,
    Expression,
    HelperCall,
    Literal,
    Node,
    Output,
    Path,
    TemplateError,
    excerpt,
)
from storewright.content.templates.handlebars.parser import parse
from storewright.content.templates.handlebars.scanner import SEGMENT, value_spans

_SEGMENTS = re.compile(rf"({SEGMENT})[./]?")
_ORDER = re.compile(r"(\s*-?)(\S+)(.*)", re.DOTALL)
# Alone in a tag, these are no field's name.
_KEYWORDS = ("this", "true", "false", "null", "undefined", "else", "as")
_QUESTIONS = ("list", "count", "facets")


class Elsewhere(enum.Enum):
    OTHER = enum.auto()
    # It may be an entry of the schema, and may not.
    UNSURE = enum.auto()


# What an expression stands for: the old key of one of the schema's fields, or () for a whole entry.
Meaning = FieldKey | Elsewhere
# What the entries of a collection are, or the one with an id. None stands for a computed name.
EntriesOf = Callable[[str | None, str | None], Meaning]


class Rebound(NamedTuple):
    source: str
    # The tags that someone must look at, each with the reason.
    doubts: list[str]


class _Scope(NamedTuple):
    contexts: tuple[Meaning, ...]
    parameters: Mapping[str, Meaning]


def rebound(source: str, root: Meaning, migration: Migration, entries_of: EntriesOf) -> Rebound:
    try:
        nodes = parse(source)
    except TemplateError:
        is_named = any(name in source for name in migration.renames.old_names)
        return Rebound(source, ["cannot be read as a template"] if is_named else [])
    rebinding = _Rebinding(migration, entries_of)
    rebinding.walk(nodes, _Scope((root,), {}))
    pieces = []
    position = 0
    for (start, end), text in sorted(rebinding.edits.items()):
        pieces += [source[position:start], text]
        position = end
    return Rebound("".join(pieces) + source[position:], list(dict.fromkeys(rebinding.doubts)))


@dataclass
class _Rebinding:
    migration: Migration
    entries_of: EntriesOf
    edits: dict[tuple[int, int], str] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)

    def walk(self, nodes: Sequence[Node], scope: _Scope) -> None:
        for node in nodes:
            if isinstance(node, Output):
                _TagRebinding(self, node, scope).meaning(node.expression)
            elif isinstance(node, BlockTag):
                self.walk(
                    node.body, _inside(node, _TagRebinding(self, node, scope).meaning(node.call), scope)
                )
                self.walk(node.otherwise or (), scope)


def _inside(block: BlockTag, context: Meaning, scope: _Scope) -> _Scope:
    if block.call.name in ("if", "unless"):
        return scope
    parameters = dict(scope.parameters)
    for position, name in enumerate(block.parameters):
        parameters[name] = Elsewhere.OTHER if position else context
    # As when it is rendered, `../` skips a block that keeps the context.
    given = block.call.arguments[0] if block.call.name == "with" and block.call.arguments else None
    keeps = isinstance(given, Path) and (
        given.source in ("this", ".") or (given.source == "@root" and len(scope.contexts) == 1)
    )
    return _Scope(scope.contexts if keeps else (context, *scope.contexts), parameters)


def _in_written_order(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, HelperCall):
        for inner in (*expression.arguments, *(value for _, value in expression.options)):
            yield from _in_written_order(inner)


class _TagRebinding:
    def __init__(self, whole: _Rebinding, tag: Output | BlockTag, scope: _Scope) -> None:
        self._whole = whole
        self._migration = whole.migration
        self._renames = whole.migration.renames
        self._tag = tag
        self._scope = scope
        parts = _in_written_order(tag.call if isinstance(tag, BlockTag) else tag.expression)
        self._spans = dict(zip(map(id, parts), value_spans(tag.source), strict=True))

    def meaning(self, expression: Expression, filtered: Meaning = Elsewhere.UNSURE) -> Meaning:
        """Renames inside the expression. `filtered` is what a `where` in it would ask about."""
        if isinstance(expression, Path):
            return self._path(expression)
        if isinstance(expression, HelperCall):
            return self._call(expression, filtered)
        return Elsewhere.OTHER

    def _call(self, call: HelperCall, filtered: Meaning) -> Meaning:
        name = call.name
        if name in _QUESTIONS:
            filtered = self._whole.entries_of(literal_of(call), None)
        given = [self.meaning(each, filtered) for each in call.arguments]
        options = [self.meaning(each) for _, each in call.options]
        if not given:
            return Elsewhere.OTHER
        if name == "where" and self._asks_for_member(call, filtered):
            return Elsewhere.OTHER
        if name == "where" or (name == "facets" and len(given) > 1):
            self._key(call.arguments[0 if name == "where" else 1], filtered)
        elif name == "list":
            if (order := dict(call.options).get("order")) is not None:
                self._key(order, filtered, is_order=True)
            return filtered
        elif name == "entry":
            return self._whole.entries_of(literal_of(call), literal_of(call, 1))
        elif name == "with":
            return given[0]
        elif name == "each":
            return self._item_of(given[0])
        elif name == "lookup" and len(given) > 1:
            return given[0] if self._is_list(given[0]) else self._key(call.arguments[1], given[0])
        elif name in ("or", "and") and any(map(self._holds_renamed, given)):
            return Elsewhere.UNSURE
        elif name == "element" and any(map(self._holds_renamed, options)):
            self._doubt("hands an element a value with a renamed field inside")
        return Elsewhere.OTHER

    def _asks_for_member(self, call: HelperCall, filtered: Meaning) -> bool:
        """Where a text has become a list of texts, turns a filter by `==` into one by `contains`."""
        key, *rest = call.arguments
        is_equality = len(rest) == 1 or (len(rest) == 2 and literal_of(call, 1) == "==")
        if isinstance(filtered, Elsewhere) or not is_equality or not (dotted := literal_of(call)):
            return False
        renamed, meaning = self._renames.followed(filtered, dotted.split("."))
        old = self._migration.before.get(meaning)
        new = self._migration.retyped.get(meaning)
        if not old or not new or new["kind"] != "list":
            return False
        if not kind_of(old).is_text or not kind_of(item_field(new)).is_text:
            return False
        quote = self._tag.source[self._spans[id(key)][0]]
        operator = f"{quote}contains{quote}"
        self._edit(key, f"{quote}{'.'.join(renamed)}{quote}" + (f" {operator}" if len(rest) == 1 else ""))
        if len(rest) == 2:
            self._edit(rest[0], operator)
        return True

    def _is_list(self, meaning: Meaning) -> bool:
        declaration = None if isinstance(meaning, Elsewhere) else self._migration.before.get(meaning)
        return declaration is not None and declaration["kind"] == "list"

    def _item_of(self, meaning: Meaning) -> Meaning:
        if isinstance(meaning, Elsewhere) or self._is_list(meaning):
            return meaning
        return Elsewhere.UNSURE if self._holds_renamed(meaning) else Elsewhere.OTHER

    def _holds_renamed(self, meaning: Meaning) -> bool:
        return not isinstance(meaning, Elsewhere) and self._renames.reach_inside(meaning)

    def _key(self, given: Expression, holder: Meaning, *, is_order: bool = False) -> Meaning:
        """Renames a key that is given as a value."""
        if not isinstance(given, Literal):
            if self._holds_renamed(holder):
                self._doubt("computes a key, which may be an old name")
            return Elsewhere.UNSURE if self._holds_renamed(holder) else Elsewhere.OTHER
        if not isinstance(given.value, str):
            return holder
        order = _ORDER.fullmatch(given.value) if is_order else None
        before, key, after = order.groups() if order else ("", given.value, "")
        renamed, meaning = self._followed(holder, key.split("."))
        if renamed != key.split("."):
            quote = self._tag.source[self._spans[id(given)][0]]
            self._edit(given, f"{quote}{before}{'.'.join(renamed)}{after}{quote}")
        return meaning

    def _path(self, path: Path) -> Meaning:
        contexts, parameters = self._scope
        is_bare = not path.data and not path.explicit
        skipped = 1
        if path.data:
            start = contexts[-1] if path.segments[0] == "root" else Elsewhere.OTHER
        elif is_bare and path.segments[0] in parameters:
            start = parameters[path.segments[0]]
        else:
            skipped = 0
            start = contexts[path.up] if path.up < len(contexts) else Elsewhere.OTHER
        renamed, meaning = self._followed(start, path.segments[skipped:])
        segments = [*path.segments[:skipped], *renamed]
        if tuple(segments) != path.segments:
            is_hidden = is_bare and not skipped and segments[0] in parameters
            self._edit(path, ("this." if is_hidden else "") + _respelt(path, segments))
        return meaning

    def _followed(self, start: Meaning, segments: Sequence[str]) -> tuple[list[str], Meaning]:
        if isinstance(start, Elsewhere):
            if start is Elsewhere.UNSURE and self._renames.old_names.intersection(segments):
                self._doubt("may show this field or another of its name")
            return list(segments), start
        renamed, key = self._renames.followed(start, segments)
        if segments:
            self._check_kind(key)
        return renamed, key

    def _check_kind(self, key: FieldKey) -> None:
        for length in range(1, len(key) + 1):
            old = self._migration.before.get(key[:length])
            new = self._migration.retyped.get(key[:length])
            if old and new and kind_of(old).holds != kind_of(new).holds:
                self._doubt(f"was written for the kind {old['kind']}, which is now {new['kind']}")

    def _edit(self, expression: Expression, text: str) -> None:
        start, end = self._spans[id(expression)]
        self._whole.edits[self._tag.start + start, self._tag.start + end] = text

    def _doubt(self, reason: str) -> None:
        self._whole.doubts.append(f"line {self._tag.line}: {excerpt(self._tag.source)} {reason}")


def _respelt(path: Path, segments: list[str]) -> str:
    """The path as it was written, with these segments."""
    text = path.source
    if text[0] in "\"'":
        return f"{text[0]}{segments[0]}{text[0]}"
    written = list(_SEGMENTS.finditer(text, 1 if path.data else 0))[-len(segments) :]
    for found, old, new in reversed(list(zip(written, path.segments, segments, strict=True))):
        if new != old:
            text = text[: found.start(1)] + (f"[{new}]" if new in _KEYWORDS else new) + text[found.end(1) :]
    return text
