"""The renderer's reader over one environment of a store."""

import asyncio
from collections.abc import AsyncIterator

from storewright.content.paths import MAX_PATH_BYTES, DocPath, parse_document
from storewright.content.selection import Selection
from storewright.content.status import is_visible
from storewright.core.selecting import Place, candidates
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.render.reader import Entry
from storewright.storage.records import Key, Query, Record, scan

# One listing looks at no more documents than this, however few of them match.
MAX_SCANNED = 5000
# Each level of `gather` starts its reads one turn of the event loop later.
_GATHERING_TURNS = 2


def _fits(slug: str) -> bool:
    return 0 < len(slug.encode(errors="replace")) <= MAX_PATH_BYTES


class StoreReader:
    """Reads that are awaited together share one round trip."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.store_id = view.space.store_id
        self._wanted: list[Key] = []
        self._trip: asyncio.Task[None] | None = None
        self._paths: dict[str, DocPath | None] = {}

    async def _record(self, key: Key) -> Json | None:
        if not self._view.has_fetched(key):
            self._wanted.append(key)
            self._trip = self._trip or asyncio.create_task(self._fetch_wanted())
            await self._trip
        record = await self._view.record(key)
        return record.data if record else None

    async def _fetch_wanted(self) -> None:
        for _ in range(_GATHERING_TURNS):
            await asyncio.sleep(0)
        keys, self._wanted, self._trip = self._wanted, [], None
        await self._view.fetch(keys)

    async def read(self, path: str) -> Json | None:
        if path not in self._paths:
            locales = await self._view.locales()
            try:
                self._paths[path] = parse_document(path, self.store_id, locales)
            except ApiError:
                self._paths[path] = None
        if (parsed := self._paths[path]) is None:
            return None
        await self._record(self._view.space.document(parsed))
        return await self._view.values(parsed)

    async def locate(self, locale: str, collection: str, slug: str) -> str | None:
        holder = await self._record(self._view.space.slug(locale, collection, slug)) if _fits(slug) else None
        return DocPath.stored(holder["path"]).id if holder else None

    async def former_holder(self, locale: str, collection: str, slug: str) -> Json | None:
        key = self._view.space.former_slug(locale, collection, slug)
        return await self._record(key) if _fits(slug) else None

    async def former_collection(self, route: str) -> str | None:
        former = await self._record(self._view.space.former_route(route)) if _fits(route) else None
        return str(former["collection"]) if former else None

    async def everything_in(self, folder: str) -> AsyncIterator[tuple[str, Json]]:
        async for record in scan(self._view.documents, Query(self._view.space.folder(folder), limit=500)):
            yield record.key.id, record.data["values"]

    async def select(self, locale: str, collection: str, selection: Selection, limit: int) -> list[Entry]:
        await self._view.folder(f"{locale}/{collection}")
        selection = selection.in_zone(await self._view.time_zone())
        now = await self._view.now()
        scanned = 0
        entries: list[Entry] = []
        waiting: list[Entry] = []
        async for stored_in, record in self._in_order(locale, collection, selection, max(limit + 1, 20)):
            scanned += 1
            values = record.data["values"]
            if is_visible(values, now) and selection.matches(values):
                waiting.append(Entry(stored_in, collection, record.key.id, values))
            if len(entries) + len(waiting) >= limit:
                entries += await self._without_translated(locale, waiting)
                waiting = []
            if len(entries) >= limit or scanned >= MAX_SCANNED:
                break
        return (entries + await self._without_translated(locale, waiting))[:limit]

    async def _without_translated(self, locale: str, entries: list[Entry]) -> list[Entry]:
        """Drops each fallback whose translation exists, since that is listed in its own place."""
        twins = {e.id: DocPath(f"{locale}/{e.collection}", e.id) for e in entries if e.locale != locale}
        await self._view.fetch(map(self._view.space.document, twins.values()))
        return [e for e in entries if e.locale == locale or await self._view.stored(twins[e.id]) is None]

    async def _in_order(
        self, locale: str, collection: str, selection: Selection, batch: int
    ) -> AsyncIterator[tuple[str, Record]]:
        """The locale's documents and the default locale's, merged."""
        space, default = self._view.space, (await self._view.locales())[0]
        streams = {
            name: candidates(
                self._view.documents, space.folder(f"{name}/{collection}"), selection, None, batch
            )
            for name in dict.fromkeys((locale, default))
        }
        heads: dict[str, tuple[Place, Record]] = {}
        due = list(streams)
        while True:
            for name in due:
                if head := await anext(streams[name], None):
                    heads[name] = head
            if not heads:
                return
            first, *others = heads
            for name in others:
                if heads[name][0].precedes(heads[first][0], selection.descending):
                    first = name
            self._view.remember(heads[first][1])
            yield first, heads.pop(first)[1]
            due = [first]
