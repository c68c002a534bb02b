"""Goes through all of a store's entries, for a change that can affect any of them."""

import asyncio
from collections.abc import AsyncIterator
from itertools import product

from storewright.content.documents.paths import DocPath
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.catalogue.uses import folders, paths_in
from storewright.core.commits.draft import Draft
from storewright.core.space import View

_AT_ONCE = 100
PATHS_NAMED = 5


def first_few(paths: list[DocPath]) -> str:
    """The first of these paths, and how many more there are, for a message."""
    more = f" and {len(paths) - PATHS_NAMED} more" if len(paths) > PATHS_NAMED else ""
    return ", ".join(map(str, paths[:PATHS_NAMED])) + more


async def scan_entries(
    draft: Draft, searched: list[str], collection: str | None = None
) -> AsyncIterator[tuple[View, DocPath]]:
    """Each entry in a `searched` locale, registered or not, with a view of what is saved."""
    if not searched:
        return
    saved = await draft.saved()
    db = catalogue_of(saved).db
    seen: set[str] = set()
    for locale, folder in product(searched, list(folders(db))):
        if not folder.startswith(f"{locale}/") or collection not in (None, folder.partition("/")[2]):
            continue
        for count, path in enumerate(paths_in(db, folder)):
            if count % _AT_ONCE == 0:
                # The catalogue answers without waiting, and other requests need their turn.
                await asyncio.sleep(0)
                # A view for each few, so that a large collection is never held whole.
                view = saved.only(())
            if path.family not in seen:
                seen.add(path.family)
                yield view, path
