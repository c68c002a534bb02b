"""Divides two edits of one text into stretches, each of which one side changed, or both, or neither."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from storewright.content.comparison.alignment import aligned


class Stretch(NamedTuple):
    base: str
    mine: str
    theirs: str


class _Edit(NamedTuple):
    """What takes the place of some of the base's pieces."""

    start: int
    end: int
    text: str
    is_mine: bool


def stretches(base: Sequence[str], mine: Sequence[str], theirs: Sequence[str]) -> Iterator[Stretch]:
    """Each text is given in pieces. Edits share a stretch if they overlap, or insert at one place."""
    edits = sorted([*_edits(base, mine, is_mine=True), *_edits(base, theirs, is_mine=False)])
    done = 0
    for group in _overlapping(edits):
        start = group[0].start
        end = max(edit.end for edit in group)
        kept = "".join(base[done:start])
        yield Stretch(kept, kept, kept)
        yield Stretch(
            "".join(base[start:end]),
            _edited(base, start, end, [edit for edit in group if edit.is_mine]),
            _edited(base, start, end, [edit for edit in group if not edit.is_mine]),
        )
        done = end
    kept = "".join(base[done:])
    yield Stretch(kept, kept, kept)


def _edits(base: Sequence[str], side: Sequence[str], *, is_mine: bool) -> Iterator[_Edit]:
    start = 0
    side_start = 0
    for end, side_end in [*aligned(base, side), (len(base), len(side))]:
        if start < end or side_start < side_end:
            yield _Edit(start, end, "".join(side[side_start:side_end]), is_mine)
        start = end + 1
        side_start = side_end + 1


def _overlapping(edits: Sequence[_Edit]) -> Iterator[list[_Edit]]:
    group: list[_Edit] = []
    end = 0
    for edit in edits:
        if group and edit.start >= end and not _meet(group[-1], edit):
            yield group
            group = []
        group.append(edit)
        end = max(end, edit.end)
    if group:
        yield group


def _meet(first: _Edit, second: _Edit) -> bool:
    """Whether both insert at one place, or one inserts what the edit beside it has too."""
    if first.end != second.start:
        return False
    if first.start == first.end:
        return second.start == second.end or first.text in second.text
    return second.start == second.end and second.text in first.text


def _edited(base: Sequence[str], start: int, end: int, edits: Sequence[_Edit]) -> str:
    parts: list[str] = []
    for edit in edits:
        parts += [*base[start : edit.start], edit.text]
        start = edit.end
    return "".join([*parts, *base[start:end]])
