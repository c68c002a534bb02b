"""Merges two edits of a value leaf by leaf. None is a value that is not there."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from typing_extensions import TypedDict

from storewright.content.merging.items import ROW_NAMES, interleaved, origins
from storewright.content.merging.texts import merged_text
from storewright.ids import digest
from storewright.jsontext import Json, same

Side = Literal["mine", "theirs"]

# An object in which one of these changes is another thing: a new picture must not get the old one's words.
_IDENTITIES = ("src", "element", "type")
_NEVER_PIECED = frozenset({*ROW_NAMES, *_IDENTITIES, "slug"})


class Overlap(TypedDict):
    """One leaf that both sides changed, with what it becomes either way. Null is its removal."""

    # It changes when their value does, so a choice never covers what the person has not seen.
    id: str
    # Dotted. An item has the place that it has in my list or, if I removed it, had before.
    key: str
    mine: Any
    theirs: Any


@dataclass
class LeafMerge:
    """Merges values, and notes in `overlaps` each one for which `choices` has no answer."""

    choices: Mapping[str, Side] = field(default_factory=dict)
    # Texts that are picked from a list, and so are never merged by words.
    options: Collection[str] = ()
    overlaps: list[Overlap] = field(default_factory=list)

    def merged(self, key: str, base: Any, mine: Any, theirs: Any, *, is_markup: bool = False) -> Any:
        if same(base, mine) or same(mine, theirs):
            return theirs
        if same(base, theirs):
            return mine
        if _are(dict, base, mine, theirs) and _is_one_thing(mine, theirs):
            return self._members(key, base or {}, mine, theirs)
        if _are(list, base, mine, theirs):
            return self._items(key, base or [], mine, theirs)
        is_pieced = key.rpartition(".")[2] not in _NEVER_PIECED
        if _are(str, base, mine, theirs) and is_pieced and mine not in self.options:
            text = merged_text(base or "", mine, theirs, is_markup=is_markup)
            return text.mine if text.mine == text.theirs else self._chosen(key, theirs, *text)
        return self._chosen(key, theirs, mine, theirs)

    def _chosen(self, key: str, stored: Any, mine: Any, theirs: Any) -> Any:
        overlap_id = digest(key, stored)[:20]
        if overlap_id not in self.choices:
            self.overlaps.append(Overlap(id=overlap_id, key=key, mine=mine, theirs=theirs))
        return mine if self.choices.get(overlap_id) == "mine" else theirs

    def _members(self, key: str, base: Json, mine: Json, theirs: Json) -> Json:
        members: Json = {}
        for name in theirs | mine:
            is_markup = name == "value" and mine.get("type") == "html"
            sides = (base.get(name), mine.get(name), theirs.get(name))
            member = self.merged(f"{key}.{name}", *sides, is_markup=is_markup)
            if member is not None or (name in mine and name in theirs):
                members[name] = member
        return members

    def _items(self, key: str, base: list[Any], mine: list[Any], theirs: list[Any]) -> list[Any]:
        my_items = _named(base, mine)
        their_items = _named(base, theirs)
        places = {name: place for place, name in enumerate(my_items)}
        items: dict[Hashable, Any] = {}
        for name in my_items | their_items:
            before = base[name] if isinstance(name, int) else None
            item_key = f"{key}.{places.get(name, name)}"
            items[name] = self.merged(item_key, before, my_items.get(name), their_items.get(name))
        kept_by_me = [name for name in my_items if isinstance(name, int)]
        has_my_order = kept_by_me != sorted(kept_by_me)
        leading, following = (my_items, their_items) if has_my_order else (their_items, my_items)

        def is_kept(name: Hashable) -> bool:
            return items[name] is not None or (name in my_items and name in their_items)

        return [items[name] for name in interleaved(list(leading), list(following), is_kept)]


def _named(base: list[Any], side: list[Any]) -> dict[Hashable, Any]:
    """The items by their place in `base`. A new one is named by what it is, so both may add it once."""
    found = origins(base, side)
    items: dict[Hashable, Any] = {}
    repeats: dict[str, int] = {}
    for place, item in enumerate(side):
        if place in found:
            items[found[place]] = item
            continue
        names = [item[name] for name in ROW_NAMES if item.get(name)] if isinstance(item, dict) else []
        mark = digest(names[:1] or [item])
        repeats[mark] = repeats.get(mark, 0) + 1
        items[mark, repeats[mark]] = item
    return items


def _are(kind: type, base: Any, mine: Any, theirs: Any) -> bool:
    return isinstance(mine, kind) and isinstance(theirs, kind) and (base is None or isinstance(base, kind))


def _is_one_thing(mine: Json, theirs: Json) -> bool:
    return all(same(mine.get(key), theirs.get(key)) for key in _IDENTITIES)
