"""The entries that a schema declares, and what a change of it does to them."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from storewright.content.commerce.products import PRODUCTS, price_problems
from storewright.content.documents.limits import check_document_size, check_json
from storewright.content.documents.paths import DocPath
from storewright.content.fields.records import FieldDeclaration
from storewright.content.schemas.migration import Migration
from storewright.content.schemas.renames import Renames
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.catalogue.tables import values_of
from storewright.core.catalogue.uses import folders, paths_in
from storewright.core.commits.draft import Draft
from storewright.core.journal.records import Carrying
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, same, size_of

# What goes in the schema's own commit. More takes a job.
AT_ONCE = 50
_BYTES_AT_ONCE = 1024 * 1024
_NAMED = 20


class TooManyEntries(ApiError):
    """The entries fit, and one commit cannot convert them all."""

    def __init__(self, schema: DocPath, values: Json | None, rev: int) -> None:
        super().__init__(
            "too_large",
            f"Nothing was saved: {schema} changes the kind of a field that many entries fill in. "
            "Write that schema by itself, with writeSchema.",
        )
        self.values = values
        self.rev = rev


def collection_of(schema: DocPath) -> tuple[str, str]:
    """The collection, and the entry's id if the schema is one entry's own."""
    collection, _, only = schema.id.removeprefix("general/").partition("/")
    return collection, only


async def fields_with(view: View, schema: DocPath, values: Json | None) -> list[FieldDeclaration]:
    """The fields of the schema's entries while it has these values. One with none has its collection's."""
    collection, only = collection_of(schema)
    if values is None and only:
        values = await view.stored(DocPath("schemas", collection))
    return list(values["fields"]) if values else []


def _folders_of(db: sqlite3.Connection, collection: str) -> list[str]:
    every = (DocPath(folder, "") for folder in folders(db))
    return [each.folder for each in every if each.is_content and each.collection == collection]


def has_entry_in(db: sqlite3.Connection) -> Callable[[str, str], bool]:
    """Gives the test of whether a collection has an entry with an id, in any locale."""
    folders_of = cache(partial(_folders_of, db))

    def has_entry(collection: str, entry_id: str) -> bool:
        paths = (DocPath(folder, entry_id) for folder in folders_of(collection))
        return entry_id.isprintable() and any(values_of(db, path) is not None for path in paths)

    return has_entry


@dataclass
class Entries:
    """The documents of one schema's entries in the catalogue, also in locales that the store has dropped."""

    saved: View
    schema: DocPath
    migration: Migration

    def __post_init__(self) -> None:
        self.db = catalogue_of(self.saved).db
        self.migration = replace(self.migration, has_entry=has_entry_in(self.db))

    def has_own_schema(self, collection: str, entry_id: str) -> bool:
        own = DocPath("schemas", f"general/{collection}/{entry_id}")
        return entry_id.isprintable() and values_of(self.db, own) is not None

    async def paths(self, updated_since: float | None = None) -> AsyncIterator[DocPath]:
        collection, only = collection_of(self.schema)
        for folder in _folders_of(self.db, collection):
            for count, path in enumerate(paths_in(self.db, folder, updated_since)):
                if count % AT_ONCE == 0:
                    # The catalogue answers without waiting, and other requests need their turn.
                    await asyncio.sleep(0)
                if path.id == only if only else not self.has_own_schema(collection, path.id):
                    yield path

    async def changing(
        self, staged: dict[DocPath, Json | None], updated_since: float | None = None
    ) -> list[DocPath]:
        """The documents whose values change. Raises if any does not fit."""
        found = []
        misfits: list[str] = []
        total = 0
        async for path in self.paths(updated_since):
            values = staged[path] if path in staged else values_of(self.db, path)
            if values is None:
                continue
            moved, problems = self.migration.apply(values)
            if not same(moved, values):
                found.append(path)
                problems += _new_problems(path, values, moved)
            if problems:
                total += 1
                if len(misfits) < _NAMED:
                    misfits.append(f"{path}: {problems[0]}")
        if misfits:
            named = ". ".join(misfits) + (f". And {total - _NAMED} more" if total > _NAMED else "")
            raise ApiError(
                "invalid",
                f"{self.schema} was not saved: {total} document(s) would not fit without a loss. {named}. "
                "Change those values first (runScript changes many), or add a new field instead.",
            )
        return found


def _new_problems(path: DocPath, before: Json, after: Json) -> list[str]:
    try:
        check_json(after)
        check_document_size(str(path), size_of(after))
    except ApiError as error:
        return [error.message]
    if path.collection != PRODUCTS:
        return []
    known = price_problems(before)
    return [problem for key, problem in price_problems(after).items() if key not in known]


async def convert_entries(draft: Draft, schema: DocPath) -> list[DocPath]:
    """Stages the values that a staged schema gives another kind, or refuses it. Returns what changed."""
    if schema.folder != "schemas" or schema not in draft.changed:
        return []
    old = await fields_with(draft, schema, await draft.stored(schema))
    new = await fields_with(draft, schema, draft.changed[schema])
    migration = Migration(old, new, Renames({}))
    if not old or not migration.retyped:
        return []
    # The scan is too wide to guard record by record.
    await draft.guard_everything()
    entries = Entries(await draft.saved(), schema, migration)
    paths = await entries.changing(draft.changed)
    if len(paths) > AT_ONCE or sum(size_of(values_of(entries.db, path)) for path in paths) > _BYTES_AT_ONCE:
        rev = await draft.latest_rev(schema) if await draft.stored(schema) else 0
        raise TooManyEntries(schema, draft.changed[schema], rev)
    await draft.prepare(paths)
    for path in paths:
        await draft.stage(path, entries.migration.apply(await draft.values(path) or {})[0])
    if paths:
        carrying = Carrying(schema=schema.id, keys=migration.top_keys)
        draft.change = replace(draft.change, carries=(*draft.change.carries, carrying))
    return paths
