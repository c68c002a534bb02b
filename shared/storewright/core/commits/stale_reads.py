"""Refuses a write over what someone else has changed since the writer read it."""

from itertools import pairwise

from storewright.content.documents.keys import MISSING, value_at
from storewright.content.documents.paths import DocPath
from storewright.content.documents.readings import ABSENT, WHOLE, Mark, covers, rev_of
from storewright.content.guards.overwriting import Step, overwritten_keys
from storewright.core.journal import ChangeSet, revision_key
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, same

_MAX_REVISIONS = 200
_REVISIONS_AT_ONCE = 10
_KEYS_NAMED = 10


async def check_reads(view: View, change: ChangeSet, path: DocPath, written: Json | None) -> None:
    """An undo and a publish merge three-way, and report conflicts of their own."""
    if change.undoes or change.publishes:
        return
    marks = change.read.get(str(path)) or await _own_write_as_reading(view, change, path)
    if not marks:
        return
    steps = await _steps_since(view, change, path, min(map(rev_of, marks.values())))
    keys = overwritten_keys(steps, written, marks) if steps else []
    keys = [key for key in keys if not await _was_seen_in_another_locale(view, change, path, key)]
    if not keys:
        return
    if steps[-1].after is None:
        deed = f"deleted {path}"
    elif path.folder == "files" or "" in keys:
        deed = f"changed {path}"
    else:
        deed = f"changed {', '.join(sorted(keys)[:_KEYS_NAMED])} in {path}"
    raise ApiError(
        "conflict",
        f"Someone else {deed} since you read it. "
        "Nothing was saved. Read it again, then decide whether your change still applies.",
    )


async def _own_write_as_reading(view: View, change: ChangeSet, path: DocPath) -> dict[str, Mark]:
    """An agent knows what it wrote in this turn without reading it, and would write over what came after."""
    if change.via != "agent":
        return {}
    opening, document = await view.fetch([change.key, view.space.document(path)])
    if opening is None or document is None or document.data["updated"] < opening.data["at"]:
        return {}
    marks: dict[str, Mark] = {}
    latest = document.data["rev"]
    numbers = range(latest, max(0, latest - _MAX_REVISIONS), -1)
    for start in range(0, len(numbers), _REVISIONS_AT_ONCE):
        keys = [revision_key(view.space, path, rev) for rev in numbers[start : start + _REVISIONS_AT_ONCE]]
        for revision in filter(None, await view.fetch(keys)):
            if revision.data["changeId"] == change.id:
                marks[WHOLE] = revision.data["rev"]
            elif revision.data["at"] < opening.data["at"]:
                return marks
    return marks


async def _was_seen_in_another_locale(view: View, change: ChangeSet, path: DocPath, key: str) -> bool:
    """A general field changes in every locale at once, so reading it again in any of them is enough."""
    stored = value_at(await view.stored(path), key.split("."))
    if not path.is_content or stored is MISSING:
        return False
    for other in map(path.in_locale, await view.locales()):
        marks = change.read.get(str(other), {}) if other != path else {}
        for rev in [rev_of(mark) for read_key, mark in marks.items() if covers(read_key, key)]:
            revision = await view.record(revision_key(view.space, other, rev))
            if revision and same(value_at(revision.data["values"], key.split(".")), stored):
                return True
    return False


async def _steps_since(view: View, change: ChangeSet, path: DocPath, read_at: int) -> list[Step]:
    record = await view.record(view.space.document(path))
    if record is None and read_at == ABSENT:
        return []
    record = record or await view.record(view.space.grave(path))
    if record is None or record.data["rev"] <= read_at:
        return []
    rev = record.data["rev"]
    # Far behind, the oldest revisions count as one change by someone else.
    numbers = [read_at, *range(max(read_at + 1, rev - _MAX_REVISIONS), rev + 1)]
    records = await view.fetch(revision_key(view.space, path, number) for number in numbers)
    history = [each.data for each in records if each]
    if read_at == ABSENT:
        # Its earlier lives ended before it was found missing.
        deletions = [each for each in history if each["values"] is None]
        gone: Json = deletions[-1] if deletions else {"rev": ABSENT, "values": None}
        history = [gone, *(each for each in history if each["rev"] > gone["rev"])]
    return [
        Step(
            later["rev"],
            earlier["values"],
            later["values"],
            is_own=later["changeId"] == change.id and later["rev"] == earlier["rev"] + 1,
        )
        for earlier, later in pairwise(history)
    ]
