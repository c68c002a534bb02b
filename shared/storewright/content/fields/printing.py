"""The values that a template prints, and on what conditions. What cannot be followed is not printed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, reduce

from storewright.content.commerce.products import PRODUCTS
from storewright.content.fields.terms import Call, Constant, Field, Guard, Position, Steps, Term, Vague, call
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
from storewright.content.templates.placed import elements_placed_in
from storewright.frozen import frozen

# The ids and the HTML of the elements that a template names, and of those that these name.
ElementSources = frozenset[tuple[str, str]]
# Gives the HTML of the element with an id; it is empty if there is none.
HtmlOf = Callable[[str], str]
Guards = frozenset[Guard]

# Steps for every item of a list that a helper runs through. A template's own loops count from 0.
_EACH = -1
_EACH_INNER = -2
_OPTIONS: Steps = ("variants", _EACH, "options", _EACH_INNER)
_TEXT: tuple[Steps, ...] = ((), (_EACH,))
_PICTURE: tuple[Steps, ...] = ((), ("src",))
# What each helper prints of its first argument.
_PRINTS: dict[str, tuple[Steps, ...]] = {
    **dict.fromkeys(("money", "number", "date", "link"), ((),)),
    "join": _TEXT,
    "embed": _PICTURE,
    "form": (
        ("submit",),
        ("fields", _EACH, "hint"),
        ("fields", _EACH, "label"),
        ("fields", _EACH, "options", _EACH_INNER),
        ("fields", _EACH, "options", _EACH_INNER, "label"),
    ),
}
# What these print of the product whose id they are given.
_PRINTS_OF_PRODUCT: dict[str, tuple[Steps, ...]] = {
    "buy": (("price",), ("variants", _EACH, "price"), ("variants", _EACH, "sku"), _OPTIONS),
    "photos": (("images", _EACH), ("images", _EACH, "src"), ("images", _EACH, "alt")),
}
_POSITIONS = ("index", "key", "first", "last")
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "lte", ">": "gt", ">=": "gte"}
_ENTRY = Field(())
_TRUE = Constant(True, is_boolean=True)
_ENTRY_VARIABLES = {
    "id": Vague.OWN_ID,
    "url": Vague.SET,
    "category": call("category", Field(("seo", "category"))),
}
_NEVER = frozenset({Guard(Vague.UNKNOWN, holds=True)})
_MAX_TAGS = 20_000
_MAX_DEPTH = 80


@frozen
class Printed:
    steps: Steps
    guards: Guards = frozenset()
    # Rich text and a placed element print nothing where only text is taken.
    is_text: bool = False
    # If the value is a placed element: the fields that the template gives it, in place of its own.
    replaced: frozenset[str] = frozenset()
    # Whether it is only offered as a filter.
    is_filter: bool = False


@frozen
class _Given:
    """What an element runs on: the options of its tag, and otherwise the data of its placement."""

    options: tuple[tuple[str, Term], ...]
    data: Term


_Meaning = Term | _Given


@frozen
class _Scope:
    """The renderer's scope, with terms for values."""

    contexts: tuple[_Meaning, ...]
    frames: tuple[Mapping[str, _Meaning], ...]
    parameters: Mapping[str, _Meaning]
    guards: Guards = frozenset()
    depth: int = 0
    loops: int = 0
    # The elements that are being followed.
    inside: tuple[str, ...] = ()

    def under(self, guards: Iterable[Guard]) -> "_Scope":
        return replace(self, guards=self.guards.union(guards), depth=self.depth + 1)

    def enter(
        self,
        tag: BlockTag,
        context: _Meaning,
        variables: Mapping[str, Term] | None,
        key: Term = Vague.UNKNOWN,
    ) -> "_Scope":
        is_kept = context == self.contexts[0] and context is not Vague.UNKNOWN
        return replace(
            self,
            contexts=self.contexts if is_kept else (context, *self.contexts),
            frames=self.frames if variables is None else ({**self.frames[0], **variables}, *self.frames),
            parameters={**self.parameters, **dict(zip(tag.parameters, (context, key), strict=False))},
        )

    def meaning(self, expression: Expression) -> _Meaning:
        match expression:
            case Literal(value):
                return Constant(value, isinstance(value, bool))
            case Path():
                return self._look_up(expression)
            case HelperCall("lookup", (group, Literal(str(name)))):
                return _member(self.meaning(group), name)
            case HelperCall("variants", (product,)) if self.meaning(product) is Vague.OWN_ID:
                return Field(("variants",))
            case HelperCall("image", (picture,)):
                alt = dict(expression.options).get("alt", Literal(None))
                return call("image", self.term(picture), self.term(alt))
            case HelperCall("link", (_, _)):
                return Vague.UNKNOWN
        given = [value for _, value in expression.options] if expression.name == "t" else []
        return call(expression.name, *map(self.term, (*expression.arguments, *given)))

    def term(self, expression: Expression) -> Term:
        meaning = self.meaning(expression)
        return Vague.SET if isinstance(meaning, _Given) else meaning

    def _look_up(self, path: Path) -> _Meaning:
        if path.up >= len(self.frames if path.data else self.contexts):
            return Vague.UNKNOWN
        if path.data:
            names = self.frames[path.up]
        elif not path.explicit and path.segments[0] in self.parameters:
            names = self.parameters
        else:
            return reduce(_member, path.segments, self.contexts[path.up])
        return reduce(_member, path.segments[1:], names.get(path.segments[0], Vague.UNKNOWN))


def _member(group: _Meaning, name: str) -> _Meaning:
    match group:
        case _Given(options, data):
            return dict(options).get(name) or _member(data, name)
        case Field(("variants", int())) if name in ("soldOut", "selected"):
            return Vague.UNKNOWN
        case Field(("variants", int()) as steps) if name == "label":
            return call("label", Field((*steps, "label")), Field((*steps, "options")))
        case Field(steps):
            return Field((*steps, name))
        case Constant(None) | Call("category"):
            return group
    return Vague.UNKNOWN


@lru_cache(maxsize=256)
def _nodes_of(html: str) -> Sequence[Node]:
    compiled = compile_template(html)
    return () if compiled.errors else compiled.nodes


@lru_cache(maxsize=256)
def elements_named_by(html: str) -> frozenset[str]:
    calls = (tag.expression for tag in tags_in(_nodes_of(html)) if isinstance(tag, Output))
    named = (each.arguments[0] for each in calls if isinstance(each, HelperCall) and each.name == "element")
    # The search index hears of a change to an element only where its use is on record.
    recorded = elements_placed_in(html)
    return frozenset(
        str(each.value) for each in named if isinstance(each, Literal) and each.value in recorded
    )


def sources_for(html: str, html_of: HtmlOf) -> ElementSources:
    sources: dict[str, str] = {}
    pending = list(elements_named_by(html))
    while pending:
        if (name := pending.pop()) not in sources:
            sources[name] = html_of(name)
            pending += elements_named_by(sources[name])
    return frozenset(sources.items())


@lru_cache(maxsize=128)
def printed_by(html: str, elements: ElementSources) -> frozenset[Printed]:
    """By an entry's template."""
    return _Reader(elements).read(html, _ENTRY, _ENTRY_VARIABLES)


@lru_cache(maxsize=256)
def printed_by_element(html: str, elements: ElementSources, replaced: frozenset[str]) -> frozenset[Printed]:
    """Of the data that it is placed with."""
    given = _Given(tuple((name, Vague.UNKNOWN) for name in replaced), _ENTRY) if replaced else _ENTRY
    return _Reader(elements).read(html, given, {})


@lru_cache(maxsize=128)
def listed_by(html: str, elements: ElementSources, collection: str) -> frozenset[Printed]:
    """What an index page prints of the collection's entries, and what it lets visitors filter them by."""
    return _Reader(elements, collection).read(html, Vague.UNKNOWN, {"category": Constant(None)})


def usual_filters(collection: str, guards: Guards = frozenset()) -> frozenset[Printed]:
    """What `browse=true` shows of the entries."""
    shown: list[Steps] = [("vendor",), ("productType",), ("tags", _EACH)]
    if collection == PRODUCTS:
        shown += [("price",), _OPTIONS]
    return frozenset(Printed(steps, guards, is_text=True, is_filter=True) for steps in shown)


class _Reader:
    """Follows a template as the renderer would. With `listed`, it looks for that collection's entries."""

    def __init__(self, elements: ElementSources, listed: str | None = None) -> None:
        self._elements = dict(elements)
        self._listed = listed
        self._tags_left = _MAX_TAGS

    def read(self, html: str, context: _Meaning, variables: Mapping[str, Term]) -> frozenset[Printed]:
        scope = _Scope((context,), ({**variables, "root": context},), {})
        return frozenset(self._nodes(_nodes_of(html), scope))

    def _nodes(self, nodes: Sequence[Node] | None, scope: _Scope) -> set[Printed]:
        printed: set[Printed] = set()
        for node in nodes or ():
            self._tags_left -= 1
            if self._tags_left < 0 or scope.depth > _MAX_DEPTH:
                break
            if isinstance(node, Output):
                printed.update(self._output(node.expression, scope))
            elif isinstance(node, BlockTag):
                printed.update(self._block(node, scope))
        return printed

    def _output(self, expression: Expression, scope: _Scope) -> Iterator[Printed]:
        if isinstance(expression, HelperCall):
            if expression.name == "element":
                yield from self._element(expression, scope)
                return
            if expression.name == "embed" and (title := dict(expression.options).get("title")):
                yield from _parts(scope.term(title), _TEXT, scope.guards)
        term = scope.term(expression)
        yield from _whole(term, scope.guards)
        yield from _parts(term, ((_EACH,),), scope.guards)

    def _element(self, tag: HelperCall, scope: _Scope) -> Iterable[Printed]:
        options = tuple((name, scope.term(value)) for name, value in tag.options)
        placed = scope.term(tag.arguments[0])
        if not isinstance(placed, Constant):
            return [replace(each, replaced=frozenset(dict(options))) for each in _whole(placed, scope.guards)]
        name = str(placed.value)
        if name in scope.inside:
            return ()
        given = _Given(options, Constant(None))
        frame = {**scope.frames[-1], "root": given}
        inner = replace(
            scope.under(()), contexts=(given,), frames=(frame,), parameters={}, inside=(*scope.inside, name)
        )
        return self._nodes(_nodes_of(self._elements.get(name, "")), inner)

    def _block(self, tag: BlockTag, scope: _Scope) -> set[Printed]:
        name = tag.call.name
        if name in ("list", "entry"):
            return self._entries(tag, scope) | self._nodes(tag.otherwise, scope.under(_NEVER))
        subject = scope.term(tag.call.arguments[0])
        takes_zero = dict(tag.call.options).get("includeZero", Literal(False)) != Literal(False)
        condition = call("includeZero", subject) if takes_zero or name == "with" else subject
        guard = Guard(condition, name != "unless")
        inner = scope.under({guard})
        if name == "each":
            then = self._each(tag, subject, inner) | set(self._tags(subject, scope.guards))
        elif name == "with":
            then = self._nodes(tag.body, inner.enter(tag, scope.meaning(tag.call.arguments[0]), None))
        else:
            then = self._nodes(tag.body, inner)
        opposite = Guard(condition, not guard.holds)
        otherwise = self._nodes(tag.otherwise, scope.under({opposite}))
        # What both branches print does not depend on the condition.
        both = _without(then, guard) & _without(otherwise, opposite)
        return then | otherwise | (set() if {guard, opposite} & scope.guards else both)

    def _each(self, tag: BlockTag, items: Term, scope: _Scope) -> set[Printed]:
        loop = scope.loops
        item = Field((*items.steps, loop)) if isinstance(items, Field) else Vague.UNKNOWN
        positions = {name: Position(loop, name) for name in _POSITIONS}
        inner = scope.enter(tag, item, positions, positions["key"])
        return self._nodes(tag.body, replace(inner, loops=loop + 1))

    def _tags(self, items: Term, guards: Guards) -> Iterator[Printed]:
        match items:
            case Call("tagLinks", (_, tags)) if isinstance(tags, Field):
                yield from _parts(tags, ((_EACH,),), guards)
            case Call("tagLinks", (Constant(self._listed), *_)) if self._listed:
                yield Printed(("tags", _EACH), guards, is_text=True, is_filter=True)

    def _entries(self, tag: BlockTag, scope: _Scope) -> set[Printed]:
        collection, *filters = map(scope.term, tag.call.arguments)
        unknown = dict.fromkeys((*_POSITIONS, *_ENTRY_VARIABLES), Vague.UNKNOWN)
        is_inside_entry = any(each.get("id") is Vague.OWN_ID for each in scope.frames)
        is_listed = self._listed and tag.call.name == "list" and collection == Constant(self._listed)
        if not is_listed or is_inside_entry:
            return self._nodes(tag.body, scope.under(_NEVER).enter(tag, Vague.UNKNOWN, unknown))
        options = {name: scope.term(value) for name, value in tag.call.options}
        is_browsed = options.get("browse") == _TRUE
        is_paged = is_browsed or options.get("paged") == _TRUE
        guards = {Guard(_condition_of(each), holds=True) for each in filters}
        if options.get("category", Constant(None)) != Constant(None):
            guards.add(Guard(call("eq", Field(("seo", "category")), options["category"]), holds=True))
        if "search" in options or ("limit" in options and not is_paged):
            guards |= _NEVER
        inner = scope.under(guards).enter(tag, _ENTRY, {**unknown, **_ENTRY_VARIABLES})
        filtered = usual_filters(str(self._listed), inner.guards) if is_browsed else frozenset()
        return self._nodes(tag.body, inner) | filtered


def _condition_of(where: Term) -> Term:
    """A list's filter, as a condition on each entry."""
    match where:
        case Call("where", (Constant(str(key)), value)):
            return call("eq", Field(tuple(key.split("."))), value)
        case Call("where", (Constant(str(key)), Constant(str(sign)), value)) if sign in _COMPARISONS:
            return call(_COMPARISONS[sign], Field(tuple(key.split("."))), value)
        case Call("any" | "all" as name, filters):
            return call("or" if name == "any" else "and", *map(_condition_of, filters))
    return Vague.UNKNOWN


def _without(printed: Iterable[Printed], guard: Guard) -> set[Printed]:
    return {replace(each, guards=each.guards - {guard}) for each in printed}


def _printed(steps: Steps, guards: Guards, *, is_text: bool = False) -> Printed:
    """A field that is printed if it is set, or if what holds it is, is simply printed."""
    holders = [Field(steps[:length]) for length in range(len(steps) + 1)]
    met = {Guard(test, holds=True) for each in holders for test in (each, call("includeZero", each))}
    return Printed(steps, guards - met, is_text)


def _choices(term: Term, guards: Guards) -> Iterator[tuple[Term, Guards]]:
    """What an `and` or an `or` may come to, each with the conditions on which it does."""
    match term:
        case Call("or", choices):
            for choice in choices:
                yield from _choices(choice, guards)
                guards |= {Guard(choice, holds=False)}
        case Call("and", (*tests, last)):
            yield from _choices(last, guards.union(Guard(each, holds=True) for each in tests))
        case _:
            yield term, guards


def _whole(term: Term, guards: Guards) -> list[Printed]:
    return [_printed(each.steps, own) for each, own in _choices(term, guards) if isinstance(each, Field)]


def _parts(term: Term, parts: Sequence[Steps], guards: Guards) -> Iterator[Printed]:
    """What is printed as text, where these parts of the term's value are."""
    for choice, own in _choices(term, guards):
        match choice:
            case Field(steps):
                yield from (_printed((*steps, *part), own, is_text=True) for part in parts)
            case Call("t" | "label", arguments):
                for argument in arguments:
                    yield from _parts(argument, _TEXT, own)
            case Call("image", (picture, alt)):
                yield from _picture(picture, alt, own)
            case Call(name, (Vague.OWN_ID,)) if name in _PRINTS_OF_PRODUCT:
                yield from _parts(_ENTRY, _PRINTS_OF_PRODUCT[name], own)
                if name == "photos":
                    yield from _picture(Field(("image",)), Field(("imageAlt",)), own)
            case Call(name, (first, *_)) if name in _PRINTS:
                yield from _parts(first, _PRINTS[name], own)


def _picture(picture: Term, alt: Term, guards: Guards) -> Iterator[Printed]:
    """A picture's own alt is printed only if it is given no other."""
    yield from _parts(picture, _PICTURE, guards)
    yield from _parts(alt, _TEXT, guards)
    yield from _parts(picture, (("alt",),), guards | {Guard(call("eq", alt, Constant(None)), holds=True)})
