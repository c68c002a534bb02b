"""Where one environment of a store keeps its records, and a reader that fetches each only once."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, tzinfo

from storewright.content.documents.moments import zone_of
from storewright.content.documents.paths import (
    REGISTRY,
    WEB_SETTINGS,
    DocPath,
    Env,
    parse_document,
    parse_folder,
)
from storewright.content.documents.spelling import composed, spellings
from storewright.content.fields.records import FieldDeclaration
from storewright.content.routing.addresses import Routing
from storewright.core.stored import Deletion, StoredDocument, deletion_in, document_in
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Key, Record, Shelf

# One record for each store id that is taken.
STORES = Shelf("stores")


@frozen
class Space:
    store_id: str
    env: Env

    @classmethod
    def both(cls, store_id: str) -> tuple["Space", "Space"]:
        return cls(store_id, "demo"), cls(store_id, "prod")

    @property
    def root(self) -> DocPath:
        return DocPath("store", self.store_id)

    def shelf(self, kind: str, *within: str) -> Shelf:
        return Shelf(kind, "/".join((self.store_id, self.env, *within)))

    def folder(self, folder: str) -> Shelf:
        return self.shelf("documents", folder)

    def document(self, path: DocPath) -> Key:
        return self.folder(path.folder).key(path.id)

    @property
    def deletions(self) -> Shelf:
        return self.shelf("graves")

    def deletion(self, path: DocPath) -> Key:
        """The key of the document's `Deletion`, which is there while the document is deleted."""
        return self.deletions.key(str(path))

    def unpublished(self, path: DocPath) -> Key:
        """The key of a demo document's `UnpublishedMark`."""
        return self.shelf("unpublished").key(str(path))

    def slug(self, locale: str, collection: str, slug: str) -> Key:
        return self.shelf("slugs", locale, collection).key(slug)

    def former_slug(self, locale: str, collection: str, slug: str) -> Key:
        """The record that names the `entry` or the `category` that last had this slug."""
        return self.shelf("formerSlugs", locale, collection).key(slug)

    def former_route(self, route: str) -> Key:
        """The record that names the `collection` that last had this route."""
        return self.shelf("formerRoutes").key(route)


class View:
    """A reader of one environment, for one request or one attempt at a commit."""

    def __init__(self, documents: DocumentStore, space: Space) -> None:
        self.documents = documents
        self.space = space
        self._fetched: dict[Key, Record | None] = {}
        self._locales: list[str] | None = None

    async def fetch(self, keys: Iterable[Key]) -> list[Record | None]:
        wanted = list(keys)
        if missing := [key for key in dict.fromkeys(wanted) if key not in self._fetched]:
            self._fetched.update(zip(missing, await self.documents.get_many(missing), strict=True))
        return [self._fetched[key] for key in wanted]

    def has_fetched(self, key: Key) -> bool:
        return key in self._fetched

    def only(self, keys: Iterable[Key]) -> "View":
        """A view that has fetched just these, as this one did."""
        narrow = View(self.documents, self.space)
        narrow._fetched = {key: self._fetched[key] for key in keys}
        return narrow

    def in_env(self, env: Env) -> "View":
        """The same store in that environment. Taken from a draft, its reads are guarded too."""
        return View(self.documents, Space(self.space.store_id, env))

    def remember(self, record: Record) -> None:
        self._fetched.setdefault(record.key, record)

    async def record(self, key: Key) -> Record | None:
        if key not in self._fetched:
            await self.fetch([key])
        return self._fetched[key]

    async def document(self, path: DocPath) -> StoredDocument | None:
        record = await self.record(self.space.document(path))
        return document_in(record) if record else None

    async def deletion(self, path: DocPath) -> Deletion | None:
        record = await self.record(self.space.deletion(path))
        return deletion_in(record) if record else None

    async def latest_rev(self, path: DocPath) -> int:
        """The number of the document's last saved revision, which may be its deletion; 0 if it has none."""
        latest = await self.document(path) or await self.deletion(path)
        return latest["rev"] if latest else 0

    async def has_had(self, *paths: DocPath) -> bool:
        """Whether any of these documents exists, or did once."""
        keys = [key for path in paths for key in (self.space.document(path), self.space.deletion(path))]
        return any(await self.fetch(keys))

    async def stored(self, path: DocPath) -> Json | None:
        document = await self.document(path)
        return document["values"] if document else None

    async def values(self, path: DocPath) -> Json | None:
        """The values that this view shows. A subclass shows others than those that are `stored`."""
        return await self.stored(path)

    async def root(self) -> Json:
        await self.fetch(map(self.space.document, (self.space.root, REGISTRY)))
        values = await self.values(self.space.root)
        if values is None:
            raise missing_store(self.space.store_id)
        return values

    async def locales(self) -> list[str]:
        # Kept, since a listing asks several times for each entry.
        if self._locales is None:
            self._locales = (await self.root())["locales"]
        return list(self._locales)

    async def default_locale(self) -> str:
        return (await self.locales())[0]

    async def time_zone(self) -> tzinfo:
        return zone_of(await self.values(WEB_SETTINGS))

    async def now(self) -> datetime:
        """The present, in the store's time zone."""
        return datetime.now(await self.time_zone())

    async def routing(self) -> Routing:
        return Routing.of(await self.root(), await self.values(REGISTRY))

    async def path(self, text: str) -> DocPath:
        """The path that the text names. A new id is composed; a stored one keeps its Unicode form."""
        locales = await self.locales()
        paths: dict[str, DocPath] = {}
        for form in spellings(text):
            with suppress(ApiError):
                paths[form] = parse_document(form, self.space.store_id, locales)
        if not paths:
            return parse_document(composed(text), self.space.store_id, locales)
        if len(paths) > 1:
            for path in paths.values():
                if await self._is_id_used(path, locales):
                    return path
        return paths.get(composed(text)) or next(iter(paths.values()))

    async def _is_id_used(self, path: DocPath, locales: list[str]) -> bool:
        """Whether this id is or was in use. An entry shares its id with its translations and own schema."""
        family = [path]
        if path.is_content:
            family += map(path.in_locale, locales)
        elif path.folder != "files" and path.id.startswith("general/"):
            family += [DocPath.stored(locale + path.id.removeprefix("general")) for locale in locales]
        return await self.has_had(*family)

    async def folder(self, text: str) -> str:
        return parse_folder(text, self.space.store_id, await self.locales())

    async def fields(self, entry: DocPath) -> list[FieldDeclaration] | None:
        """The entry's declared fields; None if it has no schema."""
        for schema_id in entry.schema_ids:
            if schema := await self.values(DocPath("schemas", schema_id)):
                return list(schema["fields"])
        return None


def missing_store(store_id: str) -> ApiError:
    return ApiError("not_found", f'There is no store "{store_id}". `storewright store list` shows them.')


def missing_document(path: DocPath) -> ApiError:
    return ApiError(
        "not_found", f'There is no {path}. List "{path.folder}" to see what there is.', missing=str(path)
    )
