"""Answers "what uses this?", from the catalogue. Nothing else knows how the answer is found."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from heapq import merge
from itertools import groupby
from urllib.parse import urlsplit

from storewright.content.documents.paths import LAYOUT, DocPath
from storewright.content.documents.spelling import composed
from storewright.content.fields.records import FieldDeclaration
from storewright.content.guards.links import followed_from, is_relative
from storewright.content.guards.uses import Thing
from storewright.content.routing.addresses import PAGES, Routing, slug_of
from storewright.core.catalogue import uses
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.catalogue.tables import pack, unpack, values_of
from storewright.core.commits.entry_addresses import EntryAddresses
from storewright.core.hosts import Hosts, domains_in, domains_key
from storewright.core.space import Space, View
from storewright.jsontext import Json

# An entry uses these by being where it is. It uses the other kinds by naming them.
_BY_PLACE = ("locale", "collection", "schema", "template")


class UnsavedWrites:
    """Writes that are not saved, and that an answer must allow for."""

    def __init__(self, changed: Mapping[DocPath, Json | None] | None = None) -> None:
        # Packed, since a rehearsal holds those of a whole job. None is a deletion.
        self.packed: dict[DocPath, bytes | None] = {}
        self.add(changed or {})

    def add(self, changed: Mapping[DocPath, Json | None]) -> None:
        self.packed |= {path: None if values is None else pack(values) for path, values in changed.items()}

    def written(self) -> Iterator[tuple[DocPath, Json]]:
        return ((path, unpack(body)) for path, body in self.packed.items() if body)


async def own_hosts(view: View, hosts: Hosts) -> list[str]:
    """The host names at which a link leads to this store's site."""
    store_id = view.space.store_id
    record = await view.record(domains_key(store_id))
    origins = [hosts.origin_of(Space(store_id, "prod")), hosts.origin_of(Space(store_id, "demo"))]
    names = [urlsplit(origin).hostname or "" for origin in origins if origin]
    if hosts.domain:
        names.append(f"{store_id}.{hosts.domain}")
    return names + (hosts.outside(domains_in(record)["domains"]) if record else [])


class Uses:
    """What uses what in `saved`, a view of an edition, once the `unsaved` writes are made too."""

    def __init__(
        self, saved: View, routing: Routing, unsaved: UnsavedWrites, hosts: Sequence[str] = ()
    ) -> None:
        self._saved = saved
        self._db = catalogue_of(saved).db
        self._routing = routing
        self._unsaved = unsaved
        # A link with no host is to the same site.
        self._hosts = list(dict.fromkeys(["", *hosts]))

    async def users_of(
        self, thing: Thing, *, is_removed: bool = False, updated_since: float | None = None
    ) -> Iterator[DocPath]:
        """Every document that uses the thing, once each and in order.

        A link to an entry that `is_removed` counts only if no redirect takes its place.
        With `updated_since`, it may leave out those that have not been written since that time.
        """
        if thing.kind in _BY_PLACE:
            saved = self._unchanged(self._placed_near(thing, updated_since))
            unsaved = sorted(path for path, body in self._unsaved.packed.items() if body)
            return (path for path in merge(saved, unsaved) if self._uses_by_place(path, thing))
        found = [self._naming(thing)]
        # What goes with an entry does not depend on it.
        own: tuple[str, ...] = ()
        if thing.entry:
            collection, entry_id = thing.entry
            found += await self._linking_to(collection, entry_id, is_removed)
            own = (f"*/{collection}/{entry_id}", f"templates/web/general/{collection}/{entry_id}")
        return (
            path
            for path, _ in groupby(merge(*found))
            if path.family not in own and (not path.is_content or path.locale in self._routing.locales)
        )

    def _unchanged(self, paths: Iterable[DocPath]) -> Iterator[DocPath]:
        return (path for path in paths if path not in self._unsaved.packed)

    def _values(self, path: DocPath) -> Json | None:
        if path in self._unsaved.packed:
            body = self._unsaved.packed[path]
            return unpack(body) if body else None
        return values_of(self._db, path) if path.id.isprintable() else None

    def _naming(self, thing: Thing) -> Iterator[DocPath]:
        return merge(self._unchanged(uses.naming(self._db, thing)), self._unsaved_naming.get(thing, ()))

    @cached_property
    def _unsaved_naming(self) -> dict[Thing, list[DocPath]]:
        @cache
        def fields_at(path: DocPath) -> list[FieldDeclaration] | None:
            return uses.fields_in(self._values(path))

        naming = defaultdict(list)
        for path, values in self._unsaved.written():
            for thing in uses.things_of(path, values, fields_at):
                if thing.kind == "link" and is_relative(thing.name):
                    naming[Thing("link", self._followed(path, values, thing.name))].append(path)
                else:
                    naming[thing].append(path)
        return {thing: sorted(paths) for thing, paths in naming.items()}

    @cached_property
    def _addresses(self) -> EntryAddresses:
        taken = {
            (path.folder, composed(slug_of(path.id, values))): path.id
            for path, values in self._unsaved.written()
            if path.is_content
        }
        return EntryAddresses(self._saved, self._routing, self._values, taken)

    async def _linking_to(self, collection: str, entry_id: str, is_removed: bool) -> list[Iterator[DocPath]]:
        # Most entries of a large job are in a collection to which nothing links.
        below = [
            host + prefix for host in self._hosts for prefix in await self._addresses.prefixes(collection)
        ]
        if not self._unsaved_naming and not uses.has_links_below(self._db, below):
            return []
        addresses = await self._addresses.of(collection, entry_id, is_removed=is_removed)
        found = [self._naming(Thing("link", host + address)) for address in addresses for host in self._hosts]
        relative = [
            path
            for segment in {".", "..", *(address.rpartition("/")[2] for address in addresses)}
            for path, link in uses.relative_links(self._db, segment)
            if self._followed(path, values_of(self._db, path) or {}, link) in addresses
        ]
        return [*found, self._unchanged(sorted(relative))]

    def _followed(self, entry: DocPath, values: Json, link: str) -> str:
        """Where the entry's relative link leads; empty if it has no address to start from."""
        address = self._routing.address(entry.locale, entry.collection, entry.id, values)
        return followed_from(address, link) if address else ""

    def _placed_near(self, thing: Thing, updated_since: float | None) -> Iterator[DocPath]:
        """The saved entries that may use the thing by where they are, in order."""
        if thing.kind == "locale":
            folders = [folder for folder in uses.folders(self._db) if folder.startswith(f"{thing.name}/")]
            return (path for folder in folders for path in uses.paths_in(self._db, folder))
        name = PAGES if thing.name == LAYOUT else thing.name
        collection, _, only = name.removeprefix("general/").partition("/")
        folders = sorted(f"{locale}/{collection}" for locale in self._routing.locales)
        if only:
            return (path for folder in folders if self._values(path := DocPath(folder, only)) is not None)
        return (path for folder in folders for path in uses.paths_in(self._db, folder, updated_since))

    def _uses_by_place(self, path: DocPath, thing: Thing) -> bool:
        if not path.is_content:
            return False
        kind, name = thing
        if kind == "locale":
            return path.locale == name
        own, shared = path.schema_ids
        if kind == "collection":
            return name == shared
        if name == shared:
            return self._values(DocPath("schemas" if kind == "schema" else "templates/web", own)) is None
        return name == own or (name == LAYOUT and path.collection == PAGES)
