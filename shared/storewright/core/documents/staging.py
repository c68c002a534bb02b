"""Stages a direct write of one document: step 2 of a commit, for the routes in `writes`.

The edit is applied to the document as it is read, and staged. Then the result is validated (`guards`), and
last the write reaches the documents that follow this one: an entry's other locales (`entry_writes`), the
entry of an own schema (`schema_stamps`), the values whose kind a schema changes (`core.schemas.entries`), or
every entry after a change of locales (`locale_changes`).
"""

from collections.abc import Callable

from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import SCHEMA_STAMP
from storewright.core.commits.draft import Draft
from storewright.core.commits.locale_changes import follow_locales
from storewright.core.commits.permissions import authorise
from storewright.core.documents.entry_writes import EntryWrite
from storewright.core.documents.guards import validate
from storewright.core.documents.newly_general import newly_general
from storewright.core.documents.schema_stamps import restamp, stamped
from storewright.core.schemas.entries import convert_entries
from storewright.errors import ApiError
from storewright.jsontext import Json

# From a document's current values to its new ones, or None to delete; it may add warnings.
Edit = Callable[[DocPath, Json, list[str]], Json | None]


async def stage_edit(
    draft: Draft, path: DocPath, edit: Edit, warnings: list[str], *, converts: bool = True
) -> list[DocPath]:
    """Stages the edit of one document, and returns the other documents that it has reached.

    Without `converts`, the caller sees to the values whose kind a schema changes.
    """
    authorise(draft.change, path)
    await draft.prepare([path])
    if path.is_content:
        return await _stage_entry(draft, path, edit, warnings)
    before = await draft.stored(path)
    after = edit(path, before or {}, warnings)
    await draft.stage(path, after)
    if path not in draft.changed:
        return await restamp(draft, path)
    warnings += await validate(draft, path, before, after)
    if path == draft.space.root:
        warnings += await follow_locales(draft)
        return [other for other in draft.changed if other != path]
    warnings += await newly_general(draft, path)
    converted = await convert_entries(draft, path) if converts else []
    return list(dict.fromkeys([*converted, *await restamp(draft, path)]))


async def _stage_entry(draft: Draft, path: DocPath, edit: Edit, warnings: list[str]) -> list[DocPath]:
    write = await EntryWrite.of(draft, path)
    after = edit(path, write.start, warnings)
    if after is not None:
        after = await write.meant(after, warnings)
        if write.is_new or SCHEMA_STAMP in after:
            after = await stamped(draft, path, after)
    await draft.stage(path, after)
    if after is not None and path in draft.changed:
        before = None if write.is_new else write.as_judged(write.start)
        warnings += await validate(draft, path, before, write.as_judged(after))
    return await write.reach_others(warnings)


async def check_rev(draft: Draft, path: DocPath, expected: int | None) -> None:
    rev = 0 if await draft.stored(path) is None else await draft.rev(path)
    if expected not in (None, rev):
        state = f"is at rev {rev}" if rev else "does not exist"
        raise ApiError(
            "conflict",
            f"{path} {state}, and you sent rev {expected}. Nothing was saved. Read it again first.",
            currentRev=rev,
        )
