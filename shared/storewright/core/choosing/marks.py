"""Which documents are unpublished, and what has been written since a point."""

from collections.abc import Iterable, Iterator

from storewright.content.documents.paths import DocPath
from storewright.core.choosing.selection import latest_point
from storewright.core.editions.head import Point
from storewright.core.editions.log import DOCUMENTS, differences
from storewright.core.space import View
from storewright.storage.records import Query, scan

_READ_AT_ONCE = 200


async def marked(demo: View, prefix: str) -> list[DocPath]:
    marks = Query(demo.space.shelf("unpublished"), limit=_READ_AT_ONCE).starting_with(prefix)
    return [DocPath.stored(mark.key.id) async for mark in scan(demo.documents, marks)]


async def marked_among(demo: View, paths: Iterable[DocPath]) -> list[DocPath]:
    found = []
    for some in in_pages(paths):
        marks = await demo.documents.get_many([demo.space.unpublished(path) for path in some])
        found += [path for path, mark in zip(some, marks, strict=True) if mark]
    return found


async def current_revs(demo: View, paths: Iterable[DocPath]) -> dict[DocPath, int | None]:
    revs: dict[DocPath, int | None] = {}
    for some in in_pages(paths):
        records = await demo.documents.get_many([demo.space.document(path) for path in some])
        for path, record in zip(some, records, strict=True):
            revs[path] = record.data["rev"] if record else None
    return revs


async def written_since(view: View, point: Point) -> dict[DocPath, int | None]:
    """The documents that have changed since the point, with the revisions that they had there."""
    found = await differences(view.documents, view.space, await latest_point(view), point)
    return {
        DocPath(name.within, name.id): data["rev"] if data else None
        for name, data in found.items()
        if name.kind == DOCUMENTS
    }


def in_pages(paths: Iterable[DocPath]) -> Iterator[list[DocPath]]:
    listed = list(paths)
    return (listed[start : start + _READ_AT_ONCE] for start in range(0, len(listed), _READ_AT_ONCE))


async def with_marks(demo: View, paths: Iterable[DocPath]) -> View:
    """A view that has just these documents and their marks, so that a long walk holds few at a time."""
    view = demo.only([])
    await view.fetch(key(path) for path in paths for key in (demo.space.unpublished, demo.space.document))
    return view
