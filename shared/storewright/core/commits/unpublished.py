"""The marks on demo's unpublished documents. Each holds the base against which a publish merges."""

from storewright.content.documents.paths import BRIEF, DocPath
from storewright.core.commits.gists import gist_in
from storewright.core.commits.unpublished_work import MAX_CHANGES, changes_since
from storewright.core.gist_fields import gist_fields
from storewright.core.space import Space, View
from storewright.core.stored import UnpublishedMark, mark_in
from storewright.ids import digest
from storewright.jsontext import Json, same
from storewright.storage.records import Delete, Put, Query, Write

_CHANGES = "changes"


async def published_base(demo: View, path: DocPath) -> Json | None:
    """The values that this demo document had when it was last published."""
    mark, _ = await demo.fetch([demo.space.unpublished(path), demo.space.document(path)])
    return mark_in(mark)["base"] if mark else await demo.stored(path)


async def mark_writes(
    demo: View, path: DocPath, base: Json | None, current: Json | None, by: str | None = None
) -> list[Write]:
    """The writes that keep a document marked as unpublished exactly while it differs from its base.

    `by` is the change that is writing `current`, where that is not stored yet.
    An unchanged mark is still rewritten: that makes a publish which read the older values try again.
    """
    key = demo.space.unpublished(path)
    mark = await demo.record(key)
    # The brief is never published, so it is never waiting to be.
    if path == BRIEF or same(base, current):
        return [Delete(mark)] if mark else []
    if mark and "changes" in mark.data and (by or same(mark_in(mark)["base"], base)):
        changes = mark_in(mark)["changes"]
    else:
        changes = await changes_since(demo, path, base) if mark or not by else []
    if by and by not in changes:
        changes = [*changes, by][-MAX_CHANGES:]
    gist = await gist_in(demo, path, base, current)
    fields = gist_fields(gist.text) | {_CHANGES: digest(changes)[:16]}
    return [Put(key, dict(UnpublishedMark(base=base, changes=changes)), mark, fields, terms=changes)]


def marks_naming(demo: Space, change_id: str) -> Query:
    return Query(demo.shelf("unpublished"), terms=[change_id])


def marks_by_changes(demo: Space) -> Query:
    """Those that name the same changes are together. It finds none of format 1, and none just restored."""
    return Query(demo.shelf("unpublished"), _CHANGES)
