"""Answers "what uses this?". Nothing else knows how the answer is found."""

from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Mapping

from storewright.content.documents.paths import LAYOUT, DocPath
from storewright.content.fields.selection import sort_key
from storewright.content.guards.uses import Thing, named_by
from storewright.content.routing.addresses import PAGES
from storewright.core.commits import use_index
from storewright.core.space import View
from storewright.core.stored import document_in
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.storage.guarded import unguarded
from storewright.storage.records import Query, Record, get

_FETCHED_AT_ONCE = 20

# An entry uses these by being where it is. It uses the other kinds by naming them.
_BY_PLACE = ("locale", "collection", "schema", "template")


class UnsavedWrites:
    """Writes that are not saved, and that an answer must allow for. Their values are not kept."""

    def __init__(self, changed: Mapping[DocPath, Json | None] | None = None) -> None:
        # What each will name; None for one that will be deleted.
        self.named: dict[DocPath, frozenset[Thing] | None] = {}
        self._naming: dict[Thing, dict[DocPath, None]] = defaultdict(dict)
        self.add(changed or {})

    def add(self, changed: Mapping[DocPath, Json | None]) -> None:
        for path, values in changed.items():
            self.named[path] = None if values is None else named_by(path, values)
            for thing in self.named[path] or ():
                self._naming[thing][path] = None

    def candidates(self, thing: Thing) -> Iterable[DocPath]:
        return self.named if thing.kind in _BY_PLACE else self._naming.get(thing, ())


async def users_of(
    view: View,
    thing: Thing,
    staged: UnsavedWrites,
    *,
    updated_since: float | None = None,
    ignoring: Callable[[DocPath], bool] = lambda path: False,
) -> AsyncGenerator[DocPath, None]:
    """Every document that uses the thing once the staged writes are saved, at a few reads for each.

    With `updated_since`, it may leave out those that have not been written since that time.
    """
    lookup = _Lookup(view, thing, staged, updated_since)
    async for found in lookup.candidates():
        path = found if isinstance(found, DocPath) else use_index.path_of(found)
        if path in staged.named or ignoring(path):
            continue
        record = found if isinstance(found, Record) else await get(view.documents, view.space.document(path))
        if record and await lookup.is_user(path, named_by(path, document_in(record)["values"])):
            yield path
    for path in staged.candidates(thing):
        if (named := staged.named[path]) is not None and await lookup.is_user(path, named):
            yield path


@frozen
class _Lookup:
    view: View
    thing: Thing
    staged: UnsavedWrites
    updated_since: float | None

    async def candidates(self) -> AsyncIterator[Record | DocPath]:
        documents = self.view.documents
        space = self.view.space
        kind, name = self.thing
        if kind == "locale":
            shelf = space.folder(name)
            # A commit cannot guard a read across shelves.
            everywhere = unguarded(documents)
            page = await everywhere.below(shelf, None, _FETCHED_AT_ONCE)
            while page:
                for record in page:
                    yield record
                page = await everywhere.below(shelf, page[-1].key, _FETCHED_AT_ONCE)
        elif kind in _BY_PLACE:
            for locale in await self.view.locales():
                async for record in self._entries_in(locale):
                    yield record
        else:
            if not await use_index.is_built(self.view):
                # The index is built in commits of its own.
                await use_index.build(unguarded(documents), space)
            async for path in use_index.candidates(documents, space, self.thing):
                yield path

    async def is_user(self, path: DocPath, named: frozenset[Thing]) -> bool:
        kind, name = self.thing
        if kind == "locale":
            return path.is_content and path.locale == name
        if kind not in _BY_PLACE:
            return self.thing in named and (not path.is_content or path.locale in await self.view.locales())
        if not path.is_content:
            return False
        own, shared = path.schema_ids
        if kind == "collection":
            return name == shared
        if name == shared:
            return not await self._exists(DocPath("schemas" if kind == "schema" else "templates/web", own))
        return name == own or (name == LAYOUT and path.collection == PAGES)

    async def _entries_in(self, locale: str) -> AsyncIterator[Record]:
        documents = self.view.documents
        space = self.view.space
        name = PAGES if self.thing.name == LAYOUT else self.thing.name
        if name.startswith("general/"):
            _, collection, entry_id = name.split("/")
            if record := await get(documents, space.document(DocPath(f"{locale}/{collection}", entry_id))):
                yield record
            return
        shelf = space.folder(f"{locale}/{name}")
        query = Query(shelf, limit=_FETCHED_AT_ONCE)
        if self.updated_since is not None:
            query = Query(shelf, "@updated", sort_key(self.updated_since), limit=_FETCHED_AT_ONCE)
        async for record in use_index.scan_from_few(documents, query):
            yield record

    async def _exists(self, path: DocPath) -> bool:
        if path in self.staged.named:
            return self.staged.named[path] is not None
        return await get(self.view.documents, self.view.space.document(path)) is not None
