"""Merges a pinned document into a live site that may have moved on since it was pinned."""

from itertools import pairwise
from typing import NamedTuple

from storewright.content.comparison.headlines import Versions
from storewright.content.documents.diff import differences, three_way
from storewright.content.documents.paths import DocPath
from storewright.core.journal.reading import find_header, read_revisions
from storewright.core.journal.records import ChangeHeader
from storewright.core.past.pins import Pin
from storewright.core.publishing.entry_publish import EntryPublish
from storewright.core.space import View
from storewright.jsontext import Json, same

# The `via` of a release's publish, and of its taking back.
VIA = "release"
# Past this many revisions, what is live counts as newer work.
_LOOKED_AT = 200


class Merged(NamedTuple):
    values: Json | None
    # What the document's next publish starts from.
    base: Json | None
    conflicts: list[str]
    # Some of what it would change had been published already.
    was_partly_live: bool


class _Move(NamedTuple):
    """One revision of the live document."""

    header: ChangeHeader
    before: Json | None
    after: Json | None


async def merge_pinned(
    prod: View, entry: EntryPublish, pin: Pin, reviewed: Versions, base: Json | None, *, force: bool
) -> Merged:
    """`base` is what was last published of it by now. `force` covers only what was live at its pinning."""
    path, start, after = reviewed
    moves = await _moves_since(prod, path, pin["liveRev"])
    is_continued = not same(start, base) and await _lies_between(prod.in_env("demo"), pin, reviewed, base)
    if is_continued:
        start = base
    was, wanted, live = map(entry.comparable, (start, after, await prod.stored(path)))
    values, conflicts = three_way(was, wanted, live)
    if conflicts and moves is not None and (force or moves) and all(map(_ends_a_release, moves)):
        _, direct = three_way(was, wanted, entry.comparable(base))
        # A conflict keeps the last argument's value.
        if force or set(conflicts) <= set(direct):
            return Merged(three_way(was, live, wanted)[0], three_way(start, base, after)[0], [], False)
    if not conflicts and not is_continued:
        conflicts = _set_since(moves, _keys(live, values))
    was_partly_live = not same(three_way(values, live, wanted)[0], was)
    return Merged(values, three_way(start, after, base)[0], conflicts, was_partly_live)


async def _lies_between(demo: View, pin: Pin, reviewed: Versions, base: Json | None) -> bool:
    """Whether `base` is a step on the way to the pinned revision, as an earlier release publishes one."""
    path = reviewed.path
    latest = await demo.latest_rev(path)
    if isinstance(pin["after"], dict) or latest - pin["rev"] > _LOOKED_AT:
        return False
    later = await read_revisions(demo, [(path, rev) for rev in range(pin["rev"], latest + 1)])
    if any(revision and same(revision["values"], base) for revision in later):
        return False
    is_passed = False
    for rev in range(pin["rev"] - 1, max(-1, pin["rev"] - _LOOKED_AT), -1):
        (revision,) = await read_revisions(demo, [(path, rev)])
        values = revision["values"] if revision else None
        if same(values, reviewed.before):
            return is_passed
        is_passed |= same(values, base)
    return False


async def _moves_since(prod: View, path: DocPath, rev: int) -> list[_Move] | None:
    """Newest first. None if there are too many to look at."""
    latest = await prod.latest_rev(path)
    if latest == rev:
        return []
    if latest - rev > _LOOKED_AT:
        return None
    revisions = await read_revisions(prod, [(path, each) for each in range(latest, rev - 1, -1)])
    moves = []
    for after, before in pairwise(revisions):
        # A publish that was given up has no header, and its revisions cancel out.
        if after and (header := await find_header(prod, after["changeId"])):
            moves.append(_Move(header, before["values"] if before else None, after["values"]))
    return moves


def _ends_a_release(move: _Move) -> bool:
    return move.header["via"] == VIA and "undoes" in move.header


def _keys(before: Json | None, after: Json | None) -> set[str]:
    return {difference.key for difference in differences(before, after)}


def _set_since(moves: list[_Move] | None, keys: set[str]) -> list[str]:
    """Those of these keys that somebody has put back to their former values, other than by an undo.

    A three-way merge cannot see that, and would bring back a page that was published and deleted again.
    """
    if moves is None:
        return sorted(keys)
    for move in moves:
        moved = _keys(move.before, move.after)
        met = keys if "" in moved else keys & moved
        if met and "undoes" not in move.header:
            return sorted(met)
        keys = keys - met
    return []
