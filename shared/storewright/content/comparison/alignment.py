"""Pairs the equal items of two sequences, in time that grows little faster than their length.

Items that occur once on each side anchor the rest. Only short gaps get a thorough search.
"""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

Pair = tuple[int, int]

_THOROUGH_CELLS = 2500
# A gap with no unique item is searched for unique runs of these lengths.
_RUNS = (1, 4, 16)
_MAX_DEPTH = 6


def aligned(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """The places of items that are kept, rising on both sides."""
    return list(_aligned(old, new, range(len(old)), range(len(new)), 0))


def longest_rising(pairs: Sequence[Pair]) -> list[Pair]:
    """The most pairs, of these in order of their first place, whose second places rise too."""
    ends: list[int] = []
    last: list[int] = []
    previous: list[int] = []
    for index, (_, place) in enumerate(pairs):
        length = bisect_left(ends, place)
        previous.append(last[length - 1] if length else -1)
        ends[length : length + 1] = [place]
        last[length : length + 1] = [index]
    chain = []
    index = last[-1] if last else -1
    while index >= 0:
        chain.append(pairs[index])
        index = previous[index]
    return chain[::-1]


def _aligned(
    old: Sequence[Hashable], new: Sequence[Hashable], left: range, right: range, depth: int
) -> Iterator[Pair]:
    shortest = min(len(left), len(right))
    head = 0
    while head < shortest and old[left[head]] == new[right[head]]:
        head += 1
    tail = 0
    while tail < shortest - head and old[left[-1 - tail]] == new[right[-1 - tail]]:
        tail += 1
    yield from zip(left[:head], right[:head], strict=True)
    if head + tail < shortest:
        yield from _between(old, new, left[head : len(left) - tail], right[head : len(right) - tail], depth)
    yield from zip(left[len(left) - tail :], right[len(right) - tail :], strict=True)


def _between(
    old: Sequence[Hashable], new: Sequence[Hashable], left: range, right: range, depth: int
) -> Iterator[Pair]:
    if len(left) * len(right) <= _THOROUGH_CELLS:
        matcher = SequenceMatcher(None, old[left.start : left.stop], new[right.start : right.stop], False)
        for first, second, size in matcher.get_matching_blocks():
            yield from zip(left[first : first + size], right[second : second + size], strict=True)
        return
    if depth == _MAX_DEPTH:
        return
    for run in _RUNS:
        ours = _unique_runs(old, left, run)
        theirs = _unique_runs(new, right, run)
        if anchors := longest_rising([(place, theirs[key]) for key, place in ours.items() if key in theirs]):
            break
    else:
        return
    first = left.start
    second = right.start
    for anchor in anchors:
        yield from _aligned(old, new, range(first, anchor[0]), range(second, anchor[1]), depth + 1)
        yield anchor
        first = anchor[0] + 1
        second = anchor[1] + 1
    yield from _aligned(old, new, range(first, left.stop), range(second, right.stop), depth + 1)


def _unique_runs(items: Sequence[Hashable], within: range, length: int) -> dict[Hashable, int]:
    places: dict[Hashable, int] = {}
    for place in range(within.start, within.stop - length + 1):
        key = tuple(items[place : place + length])
        places[key] = -1 if key in places else place
    return {key: place for key, place in places.items() if place >= 0}
