"""Tells the deletion of an entry from the removal of just one of its documents."""

from storewright.content.documents.paths import DocPath
from storewright.core.commits.draft import Draft
from storewright.core.commits.locales import documents_of
from storewright.core.commits.originals import is_deleted, original_of
from storewright.core.journal.reading import find_revision
from storewright.core.journal.records import RevisionFacts, revision_key
from storewright.core.space import View


async def entry_remains(draft: Draft, path: DocPath) -> bool:
    """Whether an entry outlasts the deletion of this document.

    Deleting the original deletes the entry, unless that only takes back a late addition to it.
    """
    remained = draft.entry_remains.get(path)
    if remained is False:
        return False
    if path != await original_of(draft, path):
        return True
    translations = list(await documents_of(draft, path))
    if not translations:
        return False
    if remained:
        return True
    if draft.change.undoes:
        return await _was_added_by_undone_change(draft, path, translations)
    if draft.change.publishes:
        in_demo = await draft.in_env("demo").deletion(path)
        return bool(in_demo and in_demo.get("entryRemains"))
    # No publish could carry the deletion of a document that the live entry does without.
    return await _is_live_without(draft.in_env("prod"), path, translations)


def remained_at(deletion: RevisionFacts | None) -> bool:
    """Whether an entry did without a document at this revision of it. None is before its first."""
    return deletion is None or deletion.get("entryRemains", False)


async def _was_added_by_undone_change(draft: Draft, original: DocPath, translations: list[DocPath]) -> bool:
    """Whether the change that is being undone gave this original to an entry that was already there."""
    space = draft.space
    await draft.fetch([revision_key(space, original, 1), *map(space.document, (original, *translations))])
    first = await find_revision(draft, original, 1)
    own = await draft.document(original)
    if not first or not own or first["changeId"] != draft.change.undoes:
        return False
    theirs = [await draft.document(path) for path in translations]
    return any(document and document["created"] < own["created"] for document in theirs)


async def _is_live_without(prod: View, original: DocPath, translations: list[DocPath]) -> bool:
    """Whether the live site shows the entry by its translations alone."""
    await prod.fetch([prod.space.deletion(original), *map(prod.space.document, (original, *translations))])
    if await prod.document(original) or await is_deleted(prod, original):
        return False
    return any(await prod.fetch(map(prod.space.document, translations)))
