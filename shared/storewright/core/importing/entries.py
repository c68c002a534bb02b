"""Stages one imported entry: a new one whole, and in one that exists only what the file changes."""

from dataclasses import dataclass, field

from storewright.api.contracts.importing import ImportedEntry
from storewright.content.commerce.products import PRODUCTS
from storewright.content.documents.merge import Merge
from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import ORIGIN
from storewright.content.importing.merging import FileValues, merged
from storewright.core.commits.draft import Draft
from storewright.core.commits.originals import as_read, original_of
from storewright.core.documents.staging import stage_edit
from storewright.core.importing.earlier import EarlierImports, Naming
from storewright.errors import ApiError
from storewright.jsontext import Json, same
from storewright.storage.records import Put

_NAMED_IN_A_NOTE = 8


@dataclass
class StagedEntry:
    # The entry's other documents that the write has reached.
    others: list[DocPath] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What the next import must know of this one.
    record: Put | None = None


async def stage_entry(draft: Draft, path: DocPath, entry: ImportedEntry, values: Json) -> StagedEntry:
    """`values` are the entry's, with its origin if that is how the file names it."""
    stored = await draft.stored(path)
    has_origin = ORIGIN in values or (entry.origin and entry.origin == (stored or {}).get(ORIGIN))
    naming: Naming = "export" if entry.exported else "origin" if has_origin else "id"
    imports = await EarlierImports.of(draft, path, naming)
    if stored is None and not entry.exported:
        if lacking := next((key for key in ("title", "price") if key in entry.absent), None):
            raise ApiError("invalid", f'"{path.id}" is new, and the file has no column for its {lacking}.')
        others = await stage_edit(draft, path, lambda path, start, warnings: Merge().apply(start, values), [])
        record = await imports.after_creation(await draft.values(path) or {}, entry.emptied)
        return StagedEntry(others, record=record)

    current = (
        await _untranslated(draft, path, entry) if stored is None else await as_read(draft, path, stored)
    )
    given = FileValues(
        {key: value for key, value in values.items() if key != ORIGIN},
        entry.emptied,
        entry.is_whole,
        entry.may_lack_variants,
        entry.has_made_skus,
        entry.overwrites,
        entry.absent,
    )
    earlier = await imports.earlier(entry.exported)
    result = merged(current, given, earlier, is_product=path.collection == PRODUCTS)
    after = result.values | ({ORIGIN: values[ORIGIN]} if ORIGIN in values else {})
    staged = StagedEntry(notes=[f'in "{path.id}", {note}' for note in result.notes])
    if not same(after, current):
        staged.others = await stage_edit(draft, path, lambda path, start, warnings: after, [])
    if result.kept:
        staged.notes.append(_kept_note(path, result.kept))
    staged.record = imports.after_update(await draft.values(path) or current, result.taken)
    return staged


async def _untranslated(draft: Draft, path: DocPath, entry: ImportedEntry) -> Json:
    """What a row's language shows while it has no translation, from which the row's edits make one."""
    original = await original_of(draft, path)
    values = await draft.values(original)
    if values is None or (entry.exported and entry.exported.locale == path.locale):
        raise ApiError("conflict", f'"{path.id}" has been deleted since it was exported. Restore it first.')
    return {key: value for key, value in values.items() if key != ORIGIN}


def _kept_note(path: DocPath, kept: list[str]) -> str:
    named = ", ".join(kept[:_NAMED_IN_A_NOTE])
    more = f" and {len(kept) - _NAMED_IN_A_NOTE} more" if len(kept) > _NAMED_IN_A_NOTE else ""
    return (
        f'"{path.id}" has been edited here, and keeps its own {named}{more}. To take the file\'s, overwrite.'
    )
