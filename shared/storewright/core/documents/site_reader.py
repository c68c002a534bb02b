"""The renderer's reader over one environment of a store."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from storewright.content.commerce.products import with_derived
from storewright.content.documents.paths import MAX_PATH_BYTES, REGISTRY, DocPath, parse_document
from storewright.content.documents.spelling import spellings
from storewright.content.documents.status import is_visible
from storewright.content.fields.selection import Selection
from storewright.core.commits.originals import is_deleted, original_of
from storewright.core.documents.selecting import Place, candidates
from storewright.core.render.entries import visible_entry
from storewright.core.render.reader import Entry
from storewright.core.space import View
from storewright.core.stored import document_in
from storewright.errors import ApiError
from storewright.jsontext import Json, same
from storewright.storage.records import Key, Query, Record, scan

# One listing looks at no more documents than this, however few of them match.
MAX_SCANNED = 5000
# Each level of `gather` starts its reads one turn of the event loop later.
_GATHERING_TURNS = 2
_PAGE = 500


def _fits(slug: str) -> bool:
    return 0 < len(slug.encode(errors="replace")) <= MAX_PATH_BYTES


class StoreReader:
    """A reader whose reads share one round trip when they are awaited together."""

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
        keys = self._wanted
        self._wanted = []
        self._trip = None
        await self._view.fetch(keys)

    async def _named(self, key_of: Callable[[str], Key], name: str) -> Json | None:
        """The record with this name, in whichever Unicode form it was stored."""
        for spelling in filter(_fits, spellings(name)):
            if (found := await self._record(key_of(spelling))) is not None:
                return found
        return None

    async def read(self, path: str) -> Json | None:
        """A document's values. An entry's id is taken as spelt: `Site.entry` must know its form."""
        forms = spellings(path) if path.startswith(("files/", "elements/")) else [path]
        for spelling in forms:
            if (values := await self._read(spelling)) is not None:
                return values
        return None

    async def _read(self, path: str) -> Json | None:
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

    async def is_deleted(self, path: str) -> bool:
        if await self.read(path) is not None or (parsed := self._paths.get(path)) is None:
            return False
        await self._record(self._view.space.deletion(parsed))
        return await is_deleted(self._view, parsed)

    async def locate(self, locale: str, collection: str, slug: str) -> str | None:
        holder = await self._named(partial(self._view.space.slug, locale, collection), slug)
        return DocPath.stored(holder["path"]).id if holder else None

    async def former_holder(self, locale: str, collection: str, slug: str) -> Json | None:
        return await self._named(partial(self._view.space.former_slug, locale, collection), slug)

    async def former_collection(self, route: str) -> str | None:
        former = await self._named(self._view.space.former_route, route)
        return str(former["collection"]) if former else None

    async def everything_in(self, folder: str) -> AsyncIterator[tuple[str, Json]]:
        async for record in scan(self._view.documents, Query(self._view.space.folder(folder), limit=500)):
            yield record.key.id, document_in(record)["values"]

    async def entry(self, locale: str, collection: str, entry_id: str, now: datetime) -> Entry | None:
        default = await self._view.default_locale()
        return await visible_entry(self, locale, collection, entry_id, default=default, now=now)

    async def written_in(self, locale: str, collection: str) -> AsyncIterator[Entry]:
        view = self._view
        await view.root()
        now = await view.now()
        query = Query(view.space.folder(f"{locale}/{collection}"), limit=_PAGE)
        while records := await view.documents.query(query):
            # A view for each page, so that a large collection is never held whole.
            page = StoreReader(view.only([view.space.document(path) for path in (view.space.root, REGISTRY)]))
            for entry in await page._shown(locale, collection, records, now):
                if entry and entry.locale == locale:
                    yield entry
            if len(records) < _PAGE:
                return
            query = replace(query, after=records[-1].position)

    async def _shown(
        self, locale: str, collection: str, records: list[Record], now: datetime
    ) -> list[Entry | None]:
        """What visitors get in `locale` for the entry of each of these documents."""
        view = self._view
        for record in records:
            view.remember(record)
        default = await view.default_locale()
        if locale != default:
            needed = [
                DocPath(f"{each}/{collection}", r.key.id) for r in records for each in (locale, default)
            ]
            await view.fetch(map(view.space.document, [*needed, DocPath("schemas", collection)]))
            return await asyncio.gather(*(self.entry(locale, collection, r.key.id, now) for r in records))
        return [await self.entry(locale, collection, record.key.id, now) for record in records]

    async def select(self, locale: str, collection: str, selection: Selection, limit: int) -> list[Entry]:
        await self._view.folder(f"{locale}/{collection}")
        selection = selection.in_zone(await self._view.time_zone())
        now = await self._view.now()
        default = await self._view.default_locale()
        scanned = 0
        entries: list[Entry] = []
        waiting: list[tuple[str, Record]] = []
        likely: set[str] = set()
        async for stored_in, record in self._in_order(locale, collection, selection, max(limit + 1, 20)):
            scanned += 1
            values = with_derived(f"{stored_in}/{collection}", document_in(record)["values"])
            if is_visible(values, now):
                if selection.matches(values):
                    likely.add(record.key.id)
                # A translation may match only once it has the original's general values.
                if record.key.id in likely or locale != default:
                    waiting.append((stored_in, record))
            if len(entries) + len(likely) >= limit or len(waiting) >= _PAGE:
                entries += await self._listed(locale, collection, selection, waiting, now)
                waiting = []
                likely = set()
            if len(entries) >= limit or scanned >= MAX_SCANNED:
                break
        return (entries + await self._listed(locale, collection, selection, waiting, now))[:limit]

    async def _listed(
        self,
        locale: str,
        collection: str,
        selection: Selection,
        found: list[tuple[str, Record]],
        now: datetime,
    ) -> list[Entry]:
        """The entries to list of those `found`. Each is found once in each locale, and listed once."""
        shown = await self._shown(locale, collection, [record for _, record in found], now)
        return [
            entry
            for (stored_in, _), entry in zip(found, shown, strict=True)
            if entry
            and selection.matches(entry.values)
            and stored_in == await self._placing(entry, selection)
        ]

    async def _placing(self, entry: Entry, selection: Selection) -> str:
        """The entry's own locale, unless it is ordered or narrowed by a value that the original gave it."""
        path = DocPath(f"{entry.locale}/{entry.collection}", entry.id)
        stored = with_derived(path.folder, await self._view.stored(path) or {})
        narrowing = [each for each in selection.conditions if each.operator == "==" and not each.holds({})]
        keys = [selection.order or "", *(each.key for each in narrowing)]
        if all(same(stored.get(key), entry.values.get(key)) for key in keys):
            return entry.locale
        original = await original_of(self._view, path)
        values = with_derived(path.folder, await self._view.stored(original) or {})
        return original.locale if all(each.holds(values) for each in narrowing) else entry.locale

    async def _in_order(
        self, locale: str, collection: str, selection: Selection, batch: int
    ) -> AsyncIterator[tuple[str, Record]]:
        """The locale's documents and the default locale's, merged."""
        space = self._view.space
        default = await self._view.default_locale()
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
            yield first, heads.pop(first)[1]
            due = [first]
