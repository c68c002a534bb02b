"""Says which item of a list became which."""

import json
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from storewright.content.comparison.alignment import aligned, longest_rising

_IDENTITIES = ("key", "sku", "id")
NAMES = ("title", "name", "label", "heading", "question")


class Matching(NamedTuple):
    # Each kept item's former place, by its new one.
    former: dict[int, int]
    # The new places of those that are out of their former order.
    moved: set[int]


def matching(old: list[Any], new: list[Any]) -> Matching:
    ours = [json.dumps(item, sort_keys=True) for item in old]
    theirs = [json.dumps(item, sort_keys=True) for item in new]
    former = {right: left for left, right in aligned(ours, theirs)}
    _pair_alike(former, ours, theirs, lambda text: text)
    _pair_alike(former, old, new, lambda item: _first_text(item, _IDENTITIES))
    _pair_alike(former, old, new, lambda item: _first_text(item, (*NAMES, "src")))
    _pair_alike(former, old, new, _variant_apart_from_sku)
    _pair_neighbours(former, old, new)
    in_order = {right for right, _ in longest_rising(sorted(former.items()))}
    return Matching(former, former.keys() - in_order)


def _first_text(item: Any, keys: tuple[str, ...]) -> tuple[str, str] | None:
    if not isinstance(item, dict):
        return None
    return next(((key, item[key]) for key in keys if isinstance(item.get(key), str)), None)


def _variant_apart_from_sku(item: Any) -> str | None:
    """Under a new SKU, a variant is known by its options or, if it has none, by all its other values."""
    if not isinstance(item, dict) or "sku" not in item:
        return None
    return json.dumps(item.get("options") or item | {"sku": ""}, sort_keys=True)


def _pair_alike(
    former: dict[int, int], old: list[Any], new: list[Any], name_of: Callable[[Any], Hashable | None]
) -> None:
    taken = set(former.values())
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for place, item in enumerate(old):
        if place not in taken and (name := name_of(item)) is not None:
            waiting[name].append(place)
    for place, item in enumerate(new):
        if place not in former and (places := waiting.get(name_of(item))):
            former[place] = places.popleft()


def _pair_neighbours(former: dict[int, int], old: list[Any], new: list[Any]) -> None:
    """An item that stands where another stood, and is like it, is that one changed."""
    taken = set(former.values())
    candidate = 0
    for place, item in enumerate(new):
        if place in former:
            candidate = former[place] + 1
        elif candidate < len(old) and candidate not in taken and _are_alike(old[candidate], item):
            former[place] = candidate
            taken.add(candidate)
            candidate += 1


def _are_alike(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        has_identity = _first_text(old, _IDENTITIES) or _first_text(new, _IDENTITIES)
        return not has_identity and (len(old) == 1 or any(old[key] == new.get(key) for key in old))
    if isinstance(old, str) and isinstance(new, str):
        return bool(set(old.split()) & set(new.split()))
    return type(old) is type(new)
