"""Ids and keys for imported names. Their ASCII forms can coincide, so only the names tell them apart."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from itertools import count

from storewright.content.importing.plan import Item, Plan
from storewright.content.importing.texts import id_from
from storewright.content.routing.collections import MAX_CATEGORIES
from storewright.content.routing.records import Category, rows_of
from storewright.ids import digest
from storewright.jsontext import Json

# The store tries the ids `a`, `a-2`, … in turn for each entry that wishes for `a`.
_MOST_ALIKE = 20


def free_name(stem: str, taken: Container[str], joiner: str = "-") -> str:
    names = (stem if number == 1 else f"{stem}{joiner}{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def settle_ids(plan: Plan) -> None:
    """Keeps items that wish for one id from taking each other's entries, or costing their number squared."""
    origins = {(item.collection, item.origin) for item in plan.items}
    uses: Counter[tuple[str, str]] = Counter()
    for item in plan.items:
        if (item.collection, item.former_origin) in origins:
            item.former_origin = None
        uses[item.collection, item.id] += 1
        if item.origin and uses[item.collection, item.id] > _MOST_ALIKE:
            item.id += f"-{digest(item.origin)[:8]}"
    # One whose name is the id itself has the first claim to it.
    plan.items.sort(key=lambda item: _is_respelled(item) and uses[item.collection, item.id] > 1)


def _is_respelled(item: Item) -> bool:
    return bool(item.written_id or not (item.origin or item.id).endswith(item.id))


class Categories:
    """Gives each distinct name a key of its own."""

    def __init__(self) -> None:
        self.listed: list[Category] = []
        self._keys: dict[str, str] = {}
        self._taken: set[str] = set()

    def key_of(self, name: str, label: str) -> str:
        if name not in self._keys:
            stem = id_from(name)[:60].strip("-") or "category"
            is_crowded = f"{stem}-{_MOST_ALIKE}" in self._taken
            key = free_name(f"{stem}-{digest(name)[:8]}" if is_crowded else stem, self._taken)
            self._keys[name] = key
            self._taken.add(key)
            self.listed.append({"key": key, "label": label})
        return self._keys[name]


def fit_categories(plan: Plan, registry: Json | None) -> None:
    """Keeps the file's categories within the limit, and apart from the store's that only sound alike."""
    rows = {row["key"]: row.get("categories") or [] for row in rows_of(registry)}
    for collection in plan.collections:
        stored = {each["key"]: each.get("label") or "" for each in rows.get(collection.key, [])}
        keys = _fitted_keys(collection.categories, stored)
        labels = {each["key"]: each.get("label") or each["key"] for each in collection.categories}
        collection.categories = [
            {**each, "key": keys[each["key"]]} for each in collection.categories if each["key"] in keys
        ]
        for item in plan.items:
            if item.collection == collection.key:
                _rekey(plan, item, keys, labels)


def _fitted_keys(categories: Iterable[Category], stored: dict[str, str]) -> dict[str, str]:
    """The store's key for each of the file's. One for which there is no room has none."""
    keys: dict[str, str] = {}
    taken = {*stored, *(each["key"] for each in categories)}
    room = MAX_CATEGORIES - len(stored)
    for category in categories:
        key = category["key"]
        label = category.get("label") or ""
        alike = [
            each for each, known in stored.items() if known == label and unnumbered(each) == unnumbered(key)
        ]
        if alike and key not in alike and alike[0] not in keys.values():
            key = alike[0]
        elif key in stored and _only_sound_alike(stored[key], label):
            key = free_name(key, taken)
        if key in stored or room > 0:
            room -= key not in stored
            keys[category["key"]] = key
            taken.add(key)
    return keys


def _only_sound_alike(one: str, other: str) -> bool:
    return one.casefold() != other.casefold() and id_from(one) == id_from(other)


def unnumbered(key: str) -> str:
    return re.sub(r"(-\d+)+$", "", key)


def _rekey(plan: Plan, item: Item, keys: dict[str, str], labels: dict[str, str]) -> None:
    seo = item.values.get("seo") or {}
    if (key := seo.get("category")) in keys:
        seo["category"] = keys[key]
    elif key in labels:
        del seo["category"]
        plan.leave_out(f"Categories beyond a collection's {MAX_CATEGORIES}", item.line, labels[key])
    if keys and "categories" in item.values:
        item.values["categories"] = [keys.get(each, each) for each in item.values["categories"]]
