"""Whether a write would take back what someone else did to a document after the writer read it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from storewright.content.documents.diff import Difference, differences, three_way
from storewright.content.documents.keys import MISSING, value_at
from storewright.content.documents.readings import Mark, marks_at, rev_of
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.frozen import frozen
from storewright.ids import digest
from storewright.jsontext import Json, same


@frozen
class DocumentRevision:
    """One revision of a document. None is no document."""

    rev: int
    before: Json | None
    after: Json | None
    is_own: bool

    @cached_property
    def digests(self) -> Mapping[str, str]:
        """The digest of each value that it saved, by its key."""
        saved = without_node_ids(self.after or {})
        return defaultdict(lambda: digest(None), {key: digest(value) for key, value in saved.items()})


class _Splice(NamedTuple):
    """The span of a text that an edit replaces, and where that span ends afterwards."""

    start: int
    end: int
    new_end: int


def overwritten_keys(
    steps: Sequence[DocumentRevision], written: Json | None, marks: Mapping[str, Mark]
) -> list[str]:
    """The keys whose changes `written` would take back; the empty key is the whole document.

    `steps` lead up to what `written` is to replace.
    """
    ours = sorted(difference.key for difference in _differences(steps[-1].after, written))
    found: dict[str, None] = {}
    for place, step in enumerate(steps):
        if step.is_own:
            continue
        for theirs in _differences(step.before, step.after):
            is_news = any(_is_news(step, key, marks) for key in _shared(ours, theirs.key))
            if is_news and not _survives(theirs, steps[place + 1 :], written):
                found[theirs.key] = None
    return list(found)


def _shared(ours: list[str], theirs: str) -> list[str]:
    """What their key has in common with our sorted keys: of two that overlap, the longer."""
    if not theirs:
        return ours
    segments = theirs.split(".")
    for length in range(len(segments) + 1):
        outer = ".".join(segments[:length])
        place = bisect_left(ours, outer)
        if ours[place : place + 1] == [outer]:
            return [theirs]
    # "/" is the character after ".".
    return ours[bisect_left(ours, f"{theirs}.") : bisect_left(ours, f"{theirs}/")]


def _differences(before: Json | None, after: Json | None) -> Iterator[Difference]:
    """A new document differs key by key. Node ids follow the text that they are kept beside."""
    if after is None:
        return differences(before, None)
    return differences(without_node_ids(before or {}), without_node_ids(after))


def _is_news(step: DocumentRevision, key: str, marks: Mapping[str, Mark]) -> bool:
    return any(
        rev_of(mark) < step.rev and (isinstance(mark, int) or mark[1] != step.digests[key.partition(".")[0]])
        for mark in marks_at(marks, key)
    )


def _survives(theirs: Difference, later: Sequence[DocumentRevision], written: Json | None) -> bool:
    """Whether their change is kept, as when two people change different rows, or spans of one text."""
    segments = theirs.key.split(".")
    versions = [theirs.after, *(value_at(step.after, segments) for step in later)]
    ours = value_at(written, segments)
    if all(isinstance(each, str) for each in (theirs.before, *versions, ours)):
        return _spares_their_span(theirs.before, versions, ours)
    if isinstance(ours, list) and isinstance(theirs.after, list):
        before = [] if theirs.before is MISSING else theirs.before
        merged, conflicts = three_way({"rows": before}, {"rows": theirs.after}, {"rows": ours})
        return not conflicts and same(merged, {"rows": ours})
    return False


def _spares_their_span(before: str, versions: Sequence[str], written: str) -> bool:
    start, _, end = _splice(before, versions[0])
    for old, new in pairwise(versions):
        edit = _splice(old, new)
        growth = edit.new_end - edit.end
        if old == new or edit.start > end:
            continue
        if edit.end < start:
            start += growth
            end += growth
        else:
            start = min(start, edit.start)
            end = max(end + growth, edit.new_end)
    ours = _splice(versions[-1], written)
    return ours.end < start or ours.start > end


def _splice(old: str, new: str) -> _Splice:
    """The span that an edit replaces. Where repeated text leaves it in doubt, it holds every place."""
    shortest = min(len(old), len(new))
    head = bisect_left(range(1, shortest + 1), True, key=lambda length: old[:length] != new[:length])
    tail = bisect_left(range(1, shortest + 1), True, key=lambda length: old[-length:] != new[-length:])
    kept_head = min(head, shortest - tail)
    kept_tail = min(tail, shortest - head)
    return _Splice(kept_head, len(old) - kept_tail, len(new) - kept_tail)
