"""Divides an entry's values into those that are printed, and the rest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from storewright.content.fields.printing import HtmlOf, Printed, printed_by_element, sources_for
from storewright.content.fields.terms import Item, Situation
from storewright.content.fields.typed import is_placement, is_rich_text
from storewright.jsontext import Json

_UNSHOWN = object()


@dataclass(slots=True)
class _Branch:
    """What is printed of one value, and of its members."""

    printed: list[Printed] = field(default_factory=list)
    named: dict[str, "_Branch"] = field(default_factory=dict)
    looped: dict[int, "_Branch"] = field(default_factory=dict)


# Each way in which a template reaches a value.
_Ways = list[tuple[_Branch, Situation]]


@lru_cache(maxsize=256)
def _tree_of(printed: frozenset[Printed]) -> _Branch:
    root = _Branch()
    for each in printed:
        branch = root
        for step in each.steps:
            if isinstance(step, str):
                branch = branch.named.setdefault(step, _Branch())
            else:
                branch = branch.looped.setdefault(step, _Branch())
        branch.printed.append(each)
    return root


@dataclass(slots=True)
class Divider:
    is_private: Callable[[str], bool]
    html_of: HtmlOf

    def divided(self, values: Json, printed: frozenset[Printed]) -> tuple[Json, Json]:
        return self._group(values, "", [(_tree_of(printed), Situation(values, {}))])

    def _group(self, group: Json, prefix: str, ways: _Ways, placed: _Ways | None = None) -> tuple[Json, Json]:
        """`placed` has the ways into the data, if the group is a placement."""
        public: Json = {}
        rest: Json = {}
        is_looped = any(branch.looped for branch, _ in ways)
        named = {name for branch, _ in ways for name in branch.named}
        for place, (name, value) in enumerate(group.items()):
            inner = _ways_into(ways, Item(name, place, len(group))) if is_looped or name in named else []
            if placed and name == "data":
                inner += placed
            if not inner or self.is_private(prefix + name):
                rest[name] = value
                continue
            shown, rest[name] = self._value(value, prefix + name, inner)
            if shown is not _UNSHOWN:
                public[name] = shown
        return public, rest

    def _value(self, value: Any, key: str, ways: _Ways) -> tuple[Any, Any]:
        if isinstance(value, list):
            pairs = [
                self._value(item, key, _ways_into(ways, Item(place, place, len(value))))
                for place, item in enumerate(value)
            ]
            public = [shown for shown, _ in pairs if shown is not _UNSHOWN]
            return public or _UNSHOWN, [rest for _, rest in pairs]
        if is_rich_text(value):
            is_shown = any(not each.is_text for each in _admitted(ways))
            is_shown = is_shown or any(_admitted(_ways_into(ways, Item("value", 1, len(value)))))
        elif isinstance(value, dict) and ways:
            members, rest = self._group(value, f"{key}.", ways, self._ways_into_data(value, ways))
            return members or _UNSHOWN, rest
        else:
            is_shown = any(_admitted(ways))
        return (value, None) if is_shown else (_UNSHOWN, value)

    def _ways_into_data(self, value: Json, ways: _Ways) -> _Ways:
        if not is_placement(value) or not isinstance(data := value.get("data"), dict):
            return []
        html = self.html_of(value["id"])
        elements = sources_for(html, self.html_of)
        return [
            (_tree_of(printed_by_element(html, elements, replaced)), Situation(data, {}))
            for replaced in {each.replaced for each in _admitted(ways) if not each.is_text}
        ]


def _ways_into(ways: _Ways, item: Item) -> _Ways:
    inner = []
    for branch, situation in ways:
        if named := branch.named.get(str(item.key)):
            inner.append((named, situation))
        for loop, looped in branch.looped.items():
            inner.append((looped, Situation(situation.values, {**situation.items, loop: item})))
    return inner


def _admitted(ways: _Ways) -> Iterable[Printed]:
    for branch, situation in ways:
        for each in branch.printed:
            if not each.guards or all(guard.admits(situation) for guard in each.guards):
                yield each
