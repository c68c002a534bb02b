"""The renderer's reader over one environment of a store."""

import asyncio
import sys
import time
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from typing import cast

from storewright.content.documents.moments import zone_of
from storewright.content.documents.paths import (
    BRIEF,
    MAX_PATH_BYTES,
    WEB_SETTINGS,
    DocPath,
    parse_document,
    parse_folder,
)
from storewright.content.documents.spelling import spellings
from storewright.content.fields.listing import Question
from storewright.content.routing.records import RedirectRule
from storewright.core.catalogue import sitemap_facts
from storewright.core.catalogue.asking import ask
from storewright.core.catalogue.audiences import Visitors
from storewright.core.catalogue.edition import EditionStore, catalogue_of
from storewright.core.commits.originals import is_deleted
from storewright.core.render.entries import visible_entry
from storewright.core.render.reader import Entry, Listing
from storewright.core.space import View
from storewright.core.stock.availability import all_sold_out
from storewright.core.stock.sold_out import sold_out_skus
from storewright.errors import ApiError
from storewright.jsontext import Json, as_text
from storewright.storage.guarded import unguarded
from storewright.storage.records import Key

_SLICE_SECONDS = 0.005


def _fits(slug: str) -> bool:
    return 0 < len(slug.encode(errors="replace")) <= MAX_PATH_BYTES


class StoreReader:
    """Reads through a view, which must be of an edition if anything is listed.

    What it reads of an edition is kept, and shared with later requests, so nothing may alter those values.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self.store_id = view.space.store_id
        self.can_list = isinstance(unguarded(view.documents), EditionStore)
        self._paths: dict[str, DocPath | None] = {}
        # Any other kind of view may show other values than the catalogue's.
        is_edition = type(view) is View and isinstance(view.documents, EditionStore)
        self._memory = catalogue_of(view).memory if is_edition else None

    async def _record(self, key: Key) -> Json | None:
        record = await self._view.record(key)
        return record.data if record else None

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

    async def read_all(self, paths: Iterable[str]) -> list[Json | None]:
        if self._memory is None:
            return await asyncio.gather(*map(self.read, paths))
        # An edition never keeps a reader waiting, and tasks would cost more than its reads.
        return [await self.read(path) for path in paths]

    async def _read(self, path: str) -> Json | None:
        key = f"values of {path}"
        if self._memory and (known := self._memory.get(key)):
            return cast("Json | None", known[0])
        parsed = await self._parsed(path)
        values = await self._view.values(parsed) if parsed and parsed != BRIEF else None
        if self._memory:
            self._memory.keep(key, (values,), _size_in_memory(values))
        return values

    async def _parsed(self, path: str) -> DocPath | None:
        if path not in self._paths:
            locales = await self._view.locales()
            try:
                self._paths[path] = parse_document(path, self.store_id, locales)
            except ApiError:
                self._paths[path] = None
        return self._paths[path]

    async def is_deleted(self, path: str) -> bool:
        if await self.read(path) is not None or (parsed := await self._parsed(path)) is None:
            return False
        return await is_deleted(self._view, parsed)

    async def locate(self, locale: str, collection: str, slug: str) -> str | None:
        holder = await self._named(partial(self._view.space.slug, locale, collection), slug)
        return DocPath.stored(holder["path"]).id if holder else None

    async def former_holder(self, locale: str, collection: str, slug: str) -> Json | None:
        return await self._named(partial(self._view.space.former_slug, locale, collection), slug)

    async def former_collection(self, route: str) -> str | None:
        former = await self._named(self._view.space.former_route, route)
        return str(former["collection"]) if former else None

    async def entry(self, locale: str, collection: str, entry_id: str, now: datetime) -> Entry | None:
        default = await self._view.default_locale()
        return await visible_entry(self, locale, collection, entry_id, default=default, now=now)

    async def select(self, locale: str, collection: str, question: Question) -> Listing:
        root, settings = await self.read_all((str(self._view.space.root), str(WEB_SETTINGS)))
        locales = (root or await self._view.root())["locales"]
        folder = parse_folder(f"{locale}/{collection}", self.store_id, locales)
        now = datetime.now(zone_of(settings))
        answer = await ask(catalogue_of(self._view), folder, Visitors(now), question)
        # A subclass may read other values.
        memory = self._memory if type(self) is StoreReader else None
        paused = time.monotonic()
        entries = []
        for found in answer.found:
            # Reading an edition never waits, so other requests get their turn here.
            if time.monotonic() - paused > _SLICE_SECONDS:
                await asyncio.sleep(0)
                paused = time.monotonic()
            key = f"{found.folder}/{found.id} listed in {locale}"
            if not (entry := memory.get(key) if memory else None):
                entry = await visible_entry(self, locale, collection, found.id, default=locales[0], now=now)
                if memory and entry:
                    memory.keep(key, entry, _size_in_memory(entry.values))
            # A view of the past lacks the entries that came later.
            if entry:
                entries.append(entry)
        return Listing(entries, answer.total, answer.facets, answer.found[0].place.value if entries else "")

    async def overriding_redirects(self) -> dict[str, RedirectRule]:
        return sitemap_facts.overrides(catalogue_of(self._view).db) if self.can_list else {}

    async def all_sold_out(self) -> dict[str, set[str]]:
        documents = unguarded(self._view.documents)
        stored = documents.underneath if isinstance(documents, EditionStore) else documents
        return await all_sold_out(stored, self._view.space)

    async def sold_out(self, product: str, skus: frozenset[str]) -> frozenset[str]:
        return await sold_out_skus(self._view, product, skus)


def _size_in_memory(values: Json | None) -> int:
    """Roughly: a text takes about its length, and each value or key some sixty bytes more."""
    text = as_text(values)
    return sys.getsizeof(text) + 60 * (text.count(",") + 2 * text.count(":"))
