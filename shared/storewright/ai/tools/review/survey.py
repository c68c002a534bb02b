"""Reads a whole store for a review, a page at a time."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from typing import cast

from storewright.api.seam import StoreClient
from storewright.content.documents.paths import DocPath
from storewright.content.fields.records import SchemaValues
from storewright.content.review.outline import Outline, ReviewedEntry
from storewright.errors import ApiError
from storewright.jsontext import Json


async def documents_in(
    store: StoreClient, folder: str, *, stored: bool = False
) -> AsyncIterator[ReviewedEntry]:
    """Yields a folder by id. Unless wanted as `stored`, translations of hidden entries are drafts."""
    async for document in store.everything_in(folder, stored=stored):
        values = document["values"]
        if document.get("entryStatus") in ("draft", "deleted"):
            values = values | {"status": "draft"}
        store.shown.part(document["path"], document["rev"])
        yield ReviewedEntry(DocPath.stored(document["path"]), values)


async def outline_of(store: StoreClient) -> Outline:
    async def by_id(folder: str) -> dict[str, Json]:
        return {path.id: values async for path, values in documents_in(store, folder)}

    root, setup, schemas = await asyncio.gather(store.root(), by_id("setup"), by_id("schemas"))
    return Outline(root, setup, cast(dict[str, SchemaValues], schemas))


async def families_in(
    store: StoreClient, outline: Outline, *, stored: bool = False
) -> AsyncIterator[list[ReviewedEntry]]:
    """Each entry in all of its locales, by reading the locales side by side."""
    for collection in outline.collections:
        streams = [
            documents_in(store, f"{locale}/{collection}", stored=stored) for locale in outline.routing.locales
        ]
        heads = [await anext(stream, None) for stream in streams]
        while any(heads):
            least = min(head.path.id for head in heads if head)
            family = []
            for index, head in enumerate(heads):
                if head and head.path.id == least:
                    family.append(head)
                    heads[index] = await anext(streams[index], None)
            yield family


async def absent(store: StoreClient, paths: Iterable[str]) -> set[str]:
    async def exists(path: str) -> bool:
        try:
            await store.read(path, fields=["title"])
        except ApiError as error:
            if error.code not in ("not_found", "invalid"):
                raise
            return False
        return True

    wanted = list(paths)
    found = await asyncio.gather(*map(exists, wanted))
    return {path for path, is_there in zip(wanted, found, strict=True) if not is_there}
