"""Keeps the search index in step, without making a commit too large: each word is an index entry.

An entry that every search asks for is right for any text, since a search checks the document itself.
So a commit with too many words saves such entries, and their words follow in commits of their own.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from storewright.content.documents.paths import DocPath
from storewright.content.fields.search import ANY_WORD, index_terms
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, size_of
from storewright.storage.guarded import GuardedStore
from storewright.storage.records import (
    Contended,
    Delete,
    DocumentStore,
    Key,
    Put,
    Record,
    TooLarge,
    Write,
    in_halves,
)
from storewright.storage.sizes import Footprint, check_commit

_KIND = "search"


async def search_writes(view: View, path: DocPath, values: Json | None) -> list[Write]:
    if not path.is_content:
        return []
    key = view.space.search_entry(path)
    old = await view.record(key)
    if values is None:
        return [Delete(old)] if old else []
    return [Put(key, {}, old, terms=index_terms(values))]


async def commit_with_search(documents: GuardedStore, writes: Sequence[Write]) -> None:
    entries = [write for write in writes if write.key.shelf.kind == _KIND]
    try:
        await documents.commit(writes)
    except TooLarge:
        if not entries:
            raise
        await _commit_apart(documents, [write for write in writes if write.key.shelf.kind != _KIND], entries)


async def _commit_apart(documents: GuardedStore, others: list[Write], entries: list[Write]) -> None:
    # What is too large even so is refused before any words are taken out.
    check_commit((write, Footprint(size_of(write.over and write.over.data), {}, ())) for write in others)
    emptied = await _without_words(documents.unguarded, [entry.over for entry in entries if entry.over])
    documents.forget(emptied)
    wordless: list[Write] = []
    for entry in entries:
        if isinstance(entry, Put):
            wordless.append(Put(entry.key, {}, emptied.get(entry.key), terms=[ANY_WORD]))
        else:
            wordless.append(Delete(emptied[entry.key]))
    saved = {record.key: record for record in await documents.commit([*others, *wordless])}

    async def add_words(puts: Sequence[Put]) -> None:
        # A later write has brought its own words.
        with suppress(Contended):
            await documents.unguarded.commit(puts)

    # The change is saved by now, and is found with or without its words.
    with suppress(ApiError):
        puts = [replace(entry, over=saved[entry.key]) for entry in entries if isinstance(entry, Put)]
        await in_halves(puts, add_words)


async def _without_words(documents: DocumentStore, entries: list[Record]) -> dict[Key, Record]:
    emptied: dict[Key, Record] = {}

    async def save(some: Sequence[Record]) -> None:
        puts = [Put(entry.key, {}, entry, terms=[ANY_WORD]) for entry in some]
        emptied.update((record.key, record) for record in await documents.commit(puts))

    if entries:
        await in_halves(entries, save)
    return emptied
