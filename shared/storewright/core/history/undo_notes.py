"""Whether a change is undone. Each undo leaves a note on it, which counts until that undo is undone."""

import time
from typing import Literal, NamedTuple

from storewright.core.journal.change_set import ChangeSet
from storewright.core.journal.reading import find_header
from storewright.core.journal.records import (
    ChangeHeader,
    UndoNote,
    change_shelf,
    header_in,
    header_put,
    revisions_of,
)
from storewright.core.space import Space, View
from storewright.storage.guarded import unguarded
from storewright.storage.records import Write

# Past this many undos of undos, the rest of the chain is not followed.
_MAX_DEPTH = 200


class Standing(NamedTuple):
    undone: Literal["wholly", "partly"] | None = None
    # The last undo that still counts.
    note: UndoNote | None = None
    # The changes that brought it back, by undoing an undo.
    redone_by: tuple[str, ...] = ()


async def undo_noted(view: View, undone_id: str, by: ChangeSet, *, whole: bool) -> list[Write]:
    """The write that tells a change that `by` has undone it."""
    record = await view.record(change_shelf(view.space.store_id).key(undone_id))
    if record is None or undone_id == by.id:
        return []
    header = header_in(record).copy()
    notes = header.get("undos", [])
    if notes and (notes[-1]["by"], notes[-1]["whole"], whole) == (by.id, False, False):
        return []
    note = UndoNote(by=by.id, at=time.time(), whole=whole, revisions=await _size(view, undone_id, header))
    header["undos"] = [*(other for other in notes if other["by"] != by.id), note]
    return [header_put(record.key, header, record)]


async def standing_of(view: View, change_id: str, within: tuple[str, ...] = ()) -> Standing:
    header = await find_header(view, change_id)
    # Two changes that both go on growing can undo each other.
    if header is None or "undos" not in header or change_id in within or len(within) > _MAX_DEPTH:
        return Standing()
    await view.fetch(change_shelf(view.space.store_id).key(note["by"]) for note in header["undos"])
    counting: list[UndoNote] = []
    redos: list[UndoNote] = []
    for note in header["undos"]:
        undo = await standing_of(view, note["by"], (*within, change_id))
        if undo.note:
            redos.append(undo.note)
        if undo.undone != "wholly":
            counting.append(note)
    redone_by = tuple(redo["by"] for redo in redos)
    if not counting:
        return Standing(redone_by=redone_by)
    last = counting[-1]
    is_whole = (
        last["whole"]
        and all(redo["at"] < last["at"] for redo in redos)
        and last["revisions"] == await _size(view, change_id, header)
    )
    return Standing("wholly" if is_whole else "partly", last, redone_by)


async def _size(view: View, change_id: str, header: ChangeHeader) -> int:
    # A guarded count would lock the revisions, and a count that is too low only says "partly".
    space = Space(view.space.store_id, header["env"])
    return await unguarded(view.documents).count(revisions_of(space, change_id))
