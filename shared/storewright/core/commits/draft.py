"""What one attempt at a commit has staged, over what is stored."""

from collections.abc import Iterable

from storewright.content.documents.limits import check_document_size, check_json
from storewright.content.documents.paths import DocPath
from storewright.core.commits.permissions import authorise, authorise_values
from storewright.core.commits.stale_reads import check_reads
from storewright.core.commits.use_index import entry_key
from storewright.core.journal import ChangeSet
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, same, size_of
from storewright.storage.guarded import GuardedStore
from storewright.storage.records import Delete, DocumentStore, Put, Write


class Draft(View):
    """A view in which `values` shows what has been staged, and `stored` what is there now."""

    def __init__(self, documents: DocumentStore, change: ChangeSet) -> None:
        super().__init__(documents, change.space)
        self.change = change
        # It will be judged and never saved, so what only saving needs is not read.
        self.is_rehearsal = False
        self.changed: dict[DocPath, Json | None] = {}
        self.also: list[Write] = []

    async def values(self, path: DocPath) -> Json | None:
        return self.changed[path] if path in self.changed else await self.stored(path)

    def unguarded(self) -> View:
        """A view for reads that only advise, such as a long scan for a warning. It shows nothing staged."""
        documents = self.documents
        return View(documents.unguarded if isinstance(documents, GuardedStore) else documents, self.space)

    async def prepare(self, paths: Iterable[DocPath]) -> None:
        """Fetch, in one round trip, what changing these documents will need."""
        space, keys = self.space, []
        for path in paths:
            keys += [space.document(path)]
            if path.is_content:
                keys += [space.document(DocPath("schemas", schema_id)) for schema_id in path.schema_ids]
            if not self.is_rehearsal:
                keys += [space.grave(path), entry_key(space, path)]
                keys += [space.unpublished(path)] if space.env == "demo" else []
                keys += [space.search_entry(path)] if path.is_content else []
        await self.fetch(keys)

    async def stage(self, path: DocPath, values: Json | None) -> None:
        """None deletes the document."""
        authorise(self.change, path)
        if values is None and path == self.space.root:
            raise ApiError("forbidden", "The store's root document cannot be deleted.")
        await authorise_values(self, self.change, path, values)
        check_json(values)
        check_document_size(str(path), size_of(values))
        if same(values, await self.stored(path)):
            self.changed.pop(path, None)
        else:
            await check_reads(self, self.change, path, values)
            self.changed[path] = values

    async def rev(self, path: DocPath) -> int:
        """The revision that the document has once this draft is saved; 0 if it never existed."""
        record = await self.record(self.space.document(path)) or await self.record(self.space.grave(path))
        return (int(record.data["rev"]) if record else 0) + (path in self.changed)


async def published_base(demo: View, path: DocPath) -> Json | None:
    """The values that this demo document had when it was last published."""
    mark, _ = await demo.fetch([demo.space.unpublished(path), demo.space.document(path)])
    return mark.data["base"] if mark else await demo.stored(path)


async def rebase(demo: View, path: DocPath, base: Json | None, current: Json | None) -> list[Write]:
    """Keep a document marked as unpublished exactly while it differs from its base.

    An unchanged mark is still rewritten: that makes a publish which read the older values try again.
    """
    mark = await demo.record(demo.space.unpublished(path))
    if not same(base, current):
        return [Put(demo.space.unpublished(path), {"base": base}, mark)]
    return [Delete(mark)] if mark else []
