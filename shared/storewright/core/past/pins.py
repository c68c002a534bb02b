"""Keeps the documents of a review as they were reviewed, for a release or a client's link.

A side names a revision wherever one has its values, so that little is stored twice.
"""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from functools import partial
from typing import Final, Literal, TypedDict

from storewright.content.comparison.headlines import Versions
from storewright.content.documents.paths import DocPath
from storewright.core.journal.reading import read_revisions
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.jsontext import Json, same, size_of
from storewright.storage.records import DocumentStore, Key, Put, Query, Shelf, get, retrying, scan

PURGED: Final = "purged"
RELEASE_PREFIX = "rel"
_PAGE_BYTES = 200_000
_PAGES_AT_ONCE = 20

# A revision's number, the values themselves, or None for no document.
Side = int | Json | Literal["purged"] | None


class Pin(TypedDict):
    # What was last published, by prod's revisions, and what is to be, by demo's.
    before: Side
    after: Side
    # The document's last revisions at that time.
    liveRev: int
    rev: int


Pins = dict[DocPath, Pin]


def _shelf(store_id: str, owner_id: str) -> Shelf:
    """A release's are a kind of their own, since backups hold them."""
    kind = "releasePins" if owner_id.startswith(RELEASE_PREFIX) else "linkPins"
    return Shelf(kind, f"{store_id}/{owner_id}")


async def pin(documents: DocumentStore, store_id: str, batches: AsyncIterator[list[Versions]]) -> Pins:
    pins: Pins = {}
    async for batch in batches:
        demo, prod = (View(documents, space) for space in Space.both(store_id))
        for view in (demo, prod):
            keys = (view.space.document, view.space.deletion)
            await view.fetch(key(each.path) for each in batch for key in keys)
        for path, before, after in batch:
            pins[path] = Pin(
                before=await _side(prod, path, before),
                after=await _side(demo, path, after),
                liveRev=await prod.latest_rev(path),
                rev=await demo.latest_rev(path),
            )
    return pins


async def _side(view: View, path: DocPath, values: Json | None) -> Side:
    document = await view.document(path)
    return document["rev"] if document and same(document["values"], values) else values


async def save_pins(
    documents: DocumentStore, store_id: str, owner_id: str, pins: Pins, expires: float
) -> None:
    pages: list[dict[str, Pin]] = [{}]
    size = 0
    for path, pinned in pins.items():
        if size > _PAGE_BYTES:
            pages.append({})
            size = 0
        pages[-1][str(path)] = pinned
        size += size_of([str(path), pinned])
    for number, page in enumerate(pages):
        data = {"pins": page, "total": len(pins), "expires": expires}
        await documents.commit([Put(_shelf(store_id, owner_id).key(f"{number:06d}"), data, expires=expires)])


async def load_pins(documents: DocumentStore, store_id: str, owner_id: str) -> Pins:
    root = Space(store_id, "demo").root
    pins: Pins = {}
    total = None
    async for page in scan(documents, Query(_shelf(store_id, owner_id), limit=_PAGES_AT_ONCE)):
        total = page.data["total"]
        for text, pinned in page.data["pins"].items():
            path = DocPath.stored(text)
            # A restored copy of a store has another id.
            pins[root if path.folder == root.folder else path] = pinned
    if total != len(pins):
        raise ApiError("not_found", f'There is no "{owner_id}" in this store, or it is no longer kept.')
    return pins


async def pinned_versions(
    view: View, pins: Mapping[DocPath, Pin], paths: Sequence[DocPath]
) -> dict[DocPath, Versions]:
    """Those of these documents that are pinned. One that would bring purged values back is left out."""
    wanted = [path for path in paths if path in pins]
    befores = await _values(view.in_env("prod"), {path: pins[path]["before"] for path in wanted})
    afters = await _values(view.in_env("demo"), {path: pins[path]["after"] for path in wanted})
    return {path: Versions(path, befores.get(path), afters[path]) for path in wanted if path in afters}


async def _values(view: View, sides: Mapping[DocPath, Side]) -> dict[DocPath, Json | None]:
    found = {path: side for path, side in sides.items() if side is None or isinstance(side, dict)}
    named = [(path, side) for path, side in sides.items() if isinstance(side, int)]
    for (path, _), revision in zip(named, await read_revisions(view, named), strict=True):
        if revision and revision["values"] is not None:
            found[path] = revision["values"]
    return found


async def purge_pins(documents: DocumentStore, store_id: str, paths: Collection[str]) -> set[str]:
    """Drops the values that are kept of these documents. Gives the releases and links that hold any."""

    async def empty(key: Key) -> None:
        if record := await get(documents, key):
            pins = dict(record.data["pins"])
            for path in pins.keys() & paths:
                pins[path] = {
                    name: PURGED if isinstance(side, dict) else side for name, side in pins[path].items()
                }
            await documents.commit(
                [Put(key, record.data | {"pins": pins}, record, expires=record.data["expires"])]
            )

    owners = set()
    for kind in ("releasePins", "linkPins"):
        after = None
        while pages := await documents.below(Shelf(kind, store_id), after, _PAGES_AT_ONCE):
            for page in pages:
                if page.data["pins"].keys() & paths:
                    owners.add(page.key.shelf.scope.partition("/")[2])
                    await retrying(partial(empty, page.key))
            after = pages[-1].key
    return owners
