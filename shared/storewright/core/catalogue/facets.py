"""Counts how many of the matching entries have each value of a key."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from storewright.content.documents.spelling import composed
from storewright.content.fields.listing import MAX_FACET_VALUES, MEMBERS, FacetCount
from storewright.content.fields.selection import Condition, sort_key
from storewright.core.catalogue import bits
from storewright.core.catalogue.facts import ITEM, LONG_TEXT, VALUE, is_indexed_key
from storewright.core.catalogue.ordering import Part

# A value, and whether it is a boolean, as Python holds True equal to 1.
_Value = tuple[Any, bool]


def facet_counts(parts: Sequence[Part], key: str) -> list[FacetCount]:
    """An entry counts once for each text, number or boolean that `in` would find under the key."""
    counts: Counter[_Value] = Counter()
    for part in parts:
        if part.entries:
            counts.update(_counts(part, key))
    present = ((-count, sort_key(value), value) for (value, _), count in counts.items() if count)
    return [{"value": value, "count": -less} for less, _, value in heapq.nsmallest(MAX_FACET_VALUES, present)]


def _counts(part: Part, key: str) -> Counter[_Value]:
    folder = part.folder
    if key.endswith(MEMBERS):
        group = key.removesuffix(MEMBERS)
        holders = {name: folder.having(f"{group}.{name}") for name in folder.members(group)}
        return Counter({(name, False): (each & part.entries).bit_count() for name, each in holders.items()})
    looking = Condition(key, "in", [])
    counts: Counter[_Value] = Counter()
    unindexed = part.entries
    if is_indexed_key(key):
        unindexed &= folder.having(key, (LONG_TEXT,), high="")
        counts = _indexed_counts(Part(folder, part.entries & ~unindexed), key)
        if (if_absent := looking.found_in({})[0]) is not None:
            counts[if_absent, False] += (part.entries & ~folder.having(key)).bit_count()
    for _, values in folder.read(unindexed):
        found = (each for each in looking.found_in(values) if isinstance(each, str | int | float))
        counts.update(
            {(composed(each) if isinstance(each, str) else each, isinstance(each, bool)) for each in found}
        )
    return counts


def _indexed_counts(part: Part, key: str) -> Counter[_Value]:
    holders: defaultdict[_Value, list[bits.Packed]] = defaultdict(list)
    for value, packed in part.folder.values(key, (VALUE, ITEM), "a"):
        holders[value, isinstance(value, bool)].append(packed)
    digits = bits.digits_of(part.entries).ljust(part.folder.present.bit_length(), "0")
    counts: Counter[_Value] = Counter()
    for value, sets in holders.items():
        packed = sets[0]
        for other in sets[1:]:
            packed = bits.joined(packed, other)
        if isinstance(packed, bytes):
            counts[value] = (bits.unpacked(packed) & part.entries).bit_count()
        else:
            counts[value] = [digits[number] for number in bits.listed(packed)].count("1")
    return counts
