"""The renderer's reader over one environment of a store."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from storewright.content.documents.paths import MAX_PATH_BYTES, DocPath, parse_document
from storewright.content.documents.spelling import spellings
from storewright.content.fields.listing import Question
from storewright.core.catalogue.asking import ask
from storewright.core.catalogue.audiences import Visitors
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.commits.originals import is_deleted
from storewright.core.render.entries import visible_entry
from storewright.core.render.reader import Entry, Listing
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Key


def _fits(slug: str) -> bool:
    return 0 < len(slug.encode(errors="replace")) <= MAX_PATH_BYTES


class StoreReader:
    """Reads through a view, which must be of an edition if anything is listed."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.store_id = view.space.store_id
        self._paths: dict[str, DocPath | None] = {}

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

    async def _read(self, path: str) -> Json | None:
        if path not in self._paths:
            locales = await self._view.locales()
            try:
                self._paths[path] = parse_document(path, self.store_id, locales)
            except ApiError:
                self._paths[path] = None
        if (parsed := self._paths[path]) is None:
            return None
        return await self._view.values(parsed)

    async def is_deleted(self, path: str) -> bool:
        if await self.read(path) is not None or (parsed := self._paths.get(path)) is None:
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
        view = self._view
        folder = await view.folder(f"{locale}/{collection}")
        now = await view.now()
        answer = await ask(catalogue_of(view), folder, Visitors(now), question)
        paths = [DocPath(found.folder, found.id) for found in answer.found]
        await view.fetch(map(view.space.document, paths))
        self._paths.update((str(path), path) for path in paths)
        # A view of the past lacks the entries that came later.
        shown = [await self.entry(locale, collection, path.id, now) for path in paths]
        return Listing([entry for entry in shown if entry], answer.total, answer.facets)
