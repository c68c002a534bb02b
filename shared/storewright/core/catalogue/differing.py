"""Which documents differ between two catalogues. It reads nothing from storage."""

import asyncio
from collections.abc import AsyncIterator

from storewright.content.documents.paths import DocPath
from storewright.core.catalogue.handle import Catalogue

_ROWS_AT_ONCE = 500


async def maybe_differing(one: Catalogue, other: Catalogue) -> set[DocPath]:
    """It compares their texts, so it also gives those whose keys are only in another order."""
    unmatched = {(folder, name): hash(body) async for folder, name, body in _rows(one)}
    found = {
        DocPath(folder, name)
        async for folder, name, body in _rows(other)
        if unmatched.pop((folder, name), None) != hash(body)
    }
    return found | {DocPath(*names) for names in unmatched}


async def _rows(catalogue: Catalogue) -> AsyncIterator[tuple[str, str, bytes]]:
    sql = "SELECT id, folder, name, body FROM documents WHERE id > ? ORDER BY id LIMIT ?"
    last = 0
    while rows := catalogue.db.execute(sql, (last, _ROWS_AT_ONCE)).fetchall():
        for _, folder, name, body in rows:
            yield folder, name, body
        last = rows[-1][0]
        await asyncio.sleep(0)
