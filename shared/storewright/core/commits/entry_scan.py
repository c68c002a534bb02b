"""Goes through all of a store's entries, for a change that can affect any of them."""

from collections.abc import AsyncIterator
from dataclasses import replace

from storewright.content.documents.paths import DocPath
from storewright.core.commits.draft import Draft
from storewright.core.space import View
from storewright.storage.records import Query

_PAGE = 200
PATHS_NAMED = 5


def first_few(paths: list[DocPath]) -> str:
    """The first of these paths, and how many more there are, for a message."""
    more = f" and {len(paths) - PATHS_NAMED} more" if len(paths) > PATHS_NAMED else ""
    return ", ".join(map(str, paths[:PATHS_NAMED])) + more


async def scan_entries(
    draft: Draft, searched: list[str], read: list[str], collection: str | None = None
) -> AsyncIterator[tuple[View, DocPath]]:
    """Each entry in a `searched` locale, with a view that has fetched it in the locales to `read`."""
    seen: set[str] = set()
    for locale in searched:
        async for folder in _folders(draft.unguarded(), locale):
            if collection not in (None, folder.partition("/")[2]):
                continue
            query = Query(draft.space.folder(folder), limit=_PAGE)
            while records := await draft.unguarded().documents.query(query):
                # A view for each page, so that a large collection is never held whole.
                view = draft.unguarded()
                for record in records:
                    view.remember(record)
                paths = [DocPath(folder, record.key.id) for record in records]
                paths = [path for path in paths if path.family not in seen]
                seen.update(path.family for path in paths)
                family = [path.in_locale(each) for path in paths for each in read]
                schemas = [DocPath("schemas", name) for path in paths for name in path.schema_ids]
                deletions = [view.space.deletion(path.in_locale(each)) for path in paths for each in read[:2]]
                await view.fetch([*map(view.space.document, family + schemas), *deletions])
                for path in paths:
                    yield view, path
                query = replace(query, after=records[-1].position)


async def _folders(view: View, locale: str) -> AsyncIterator[str]:
    """The locale's collections, registered or not, at one read for each."""
    query = Query(view.space.shelf("search"), limit=1).starting_with(f"{locale}/")
    while found := await view.documents.query(query):
        folder = DocPath.stored(found[0].key.id).folder
        yield folder
        query = replace(query, low=f"{folder}/\U0010ffff")
