"""Refuses a write over what someone else has changed since the writer read it."""

from itertools import pairwise

from storewright.content.documents.keys import MISSING, value_at
from storewright.content.documents.paths import DocPath
from storewright.content.documents.readings import ABSENT, WHOLE, Mark, covers, rev_of
from storewright.content.guards.overwriting import DocumentRevision, overwritten_keys
from storewright.core.journal.change_set import ChangeSet
from storewright.core.journal.reading import (
    find_header,
    find_revision,
    read_revisions,
    recent_revisions,
    time_of,
)
from storewright.core.journal.records import Revision
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, same

_MAX_REVISIONS = 200
_REVISIONS_AT_ONCE = 10
_KEYS_NAMED = 10


async def check_reads(view: View, change: ChangeSet, path: DocPath, written: Json | None) -> None:
    """Raises `conflict` if this write would undo a change that its writer has not seen."""
    # These report conflicts of their own.
    if change.goes_back or change.publishes or not change.checks_reads:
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
    header = await find_header(view, change.id)
    document = await view.document(path)
    if header is None or document is None or document.get("updated", document["created"]) < header["at"]:
        return {}
    marks: dict[str, Mark] = {}
    async for revision in recent_revisions(view, path, _MAX_REVISIONS, _REVISIONS_AT_ONCE):
        if revision["changeId"] == change.id:
            marks[WHOLE] = revision["rev"]
        elif await time_of(view, revision) < header["at"]:
            break
    return marks


async def _was_seen_in_another_locale(view: View, change: ChangeSet, path: DocPath, key: str) -> bool:
    """A general field changes in every locale at once, so reading it again in any of them is enough."""
    stored = value_at(await view.stored(path), key.split("."))
    if not path.is_content or stored is MISSING:
        return False
    for other in map(path.in_locale, await view.locales()):
        marks = change.read.get(str(other), {}) if other != path else {}
        for rev in [rev_of(mark) for read_key, mark in marks.items() if covers(read_key, key)]:
            revision = await find_revision(view, other, rev)
            if revision and same(value_at(revision["values"], key.split(".")), stored):
                return True
    return False


async def _steps_since(view: View, change: ChangeSet, path: DocPath, read_at: int) -> list[DocumentRevision]:
    if read_at == ABSENT and await view.document(path) is None:
        return []
    rev = await view.latest_rev(path)
    if rev <= read_at:
        return []
    # Far behind, the oldest revisions count as one change by someone else.
    numbers = [read_at, *range(max(read_at + 1, rev - _MAX_REVISIONS), rev + 1)]
    history = [each for each in await read_revisions(view, [(path, number) for number in numbers]) if each]
    if read_at == ABSENT:
        # The writer found it missing, so only what came after its last deletion is news.
        deletions = [each for each in history if each["values"] is None]
        never_written = Revision(path=str(path), rev=ABSENT, values=None, changeId="", published=False)
        gone = deletions[-1] if deletions else never_written
        history = [gone, *(each for each in history if each["rev"] > gone["rev"])]
    own = {change.id, *change.earlier}
    return [
        DocumentRevision(
            later["rev"],
            earlier["values"],
            later["values"],
            is_own=later["changeId"] in own and later["rev"] == earlier["rev"] + 1,
        )
        for earlier, later in pairwise(history)
    ]
