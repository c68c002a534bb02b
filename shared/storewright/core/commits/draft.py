"""What one attempt at a commit has staged, over what is stored."""

from collections.abc import Iterable

from storewright.content.documents.limits import check_document_size, check_json
from storewright.content.documents.paths import BRIEF, DocPath
from storewright.content.settings.brief import check_brief
from storewright.core.catalogue.catalogues import Catalogues
from storewright.core.catalogue.edition import EditionStore
from storewright.core.commits.permissions import authorise, authorise_values
from storewright.core.commits.stale_reads import check_reads
from storewright.core.editions.head import head_in, head_key
from storewright.core.journal.change_set import ChangeSet
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, same, size_of
from storewright.storage.guarded import unguarded
from storewright.storage.records import DocumentStore, Key, Record, Write


class Draft(View):
    """A view in which `values` shows what has been staged, and `stored` what is there now."""

    def __init__(self, documents: DocumentStore, change: ChangeSet, catalogues: Catalogues) -> None:
        super().__init__(documents, change.space)
        self.change = change
        self._catalogues = catalogues
        # It will be judged and never saved, so what only saving needs is not read.
        self.is_rehearsal = False
        # The staged documents. None is a deletion.
        self.changed: dict[DocPath, Json | None] = {}
        # Records other than documents that are saved in the same commit.
        self.also: list[Write] = []
        # It puts documents back as they once stood together, so no rule adds to them or adjusts them.
        self.is_verbatim = False
        # Off where the caller puts the records of the slugs back itself, so that no address can refuse it.
        self.claims_slugs = True
        # For deletions that are put back: whether the entry outlasted them then.
        self.entry_remains: dict[DocPath, bool] = {}
        # The bases that staged documents of demo get, in place of those that they have.
        self.bases: dict[DocPath, Json | None] = {}

    async def values(self, path: DocPath) -> Json | None:
        return self.changed[path] if path in self.changed else await self.stored(path)

    async def locales(self) -> list[str]:
        if self.space.root in self.changed:
            return list((await self.root())["locales"])
        return await super().locales()

    def over(self, documents: DocumentStore) -> "Draft":
        """An empty draft of the same change, which reads through another store."""
        return Draft(documents, self.change, self._catalogues)

    def assume(self, key: Key, record: Record | None) -> None:
        """Shows this in place of the stored record. Only for a draft that is never saved itself."""
        self._fetched[key] = record

    async def saved(self) -> View:
        """A view of the catalogue, with nothing staged. It is guarded only after `guard_everything`."""
        key = head_key(self.space)
        record = await self.record(key) if self.has_fetched(key) else None
        catalogue = await self._catalogues.open(self.space, "latest", head_in(record) if record else None)
        return View(EditionStore(unguarded(self.documents), catalogue), self.space)

    async def guard_everything(self) -> None:
        """Has the commit planned again if any document of the space changes from here on."""
        await self.record(head_key(self.space))

    async def prepare(self, paths: Iterable[DocPath]) -> None:
        """Fetches, in one round trip, what changing these documents will need."""
        await self.fetch(self.keys_to_change(paths))

    def keys_to_change(self, paths: Iterable[DocPath]) -> list[Key]:
        space = self.space
        keys = []
        for path in paths:
            keys.append(space.document(path))
            if path.is_content:
                keys += [space.document(DocPath("schemas", schema_id)) for schema_id in path.schema_ids]
            if self.is_rehearsal:
                continue
            keys.append(space.deletion(path))
            if space.env == "demo":
                keys.append(space.unpublished(path))
        return keys

    async def stage(self, path: DocPath, values: Json | None) -> None:
        """Stages the document's new values, or with None its deletion, if the rules for one write allow."""
        authorise(self.change, path)
        if values is None and path == self.space.root:
            raise ApiError("forbidden", "The store's root document cannot be deleted.")
        await authorise_values(self, self.change, path, values)
        check_json(values)
        check_document_size(str(path), size_of(values))
        if path == BRIEF and values is not None:
            check_brief(values)
        if same(values, await self.stored(path)):
            self.changed.pop(path, None)
        else:
            await check_reads(self, self.change, path, values)
            self.changed[path] = values

    async def rev(self, path: DocPath) -> int:
        """The revision that the document has once this draft is saved; 0 if it never existed."""
        saved = await self.latest_rev(path)
        return saved + 1 if path in self.changed else saved
