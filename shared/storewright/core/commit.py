"""The one write path. Whatever changes a document stages it in a `Draft`, and `commit` saves it.

One atomic commit holds the documents, their slugs, index fields and search terms, the journal,
the marks for publishing and the receipt. It is saved only if all that the plan read through
`draft.documents` is still so. On any race the plan runs again on fresh reads.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from weakref import WeakValueDictionary

from storewright.content.limits import check_document_size, check_json
from storewright.content.paths import DocPath
from storewright.content.search import index_terms
from storewright.core.approval import refusal, unconfirmed_reasons
from storewright.core.calls import Call, WriteBody
from storewright.core.commerce.renames import stock_writes
from storewright.core.former import Departures
from storewright.core.in_use import in_use, with_warning
from storewright.core.indexing import index_fields
from storewright.core.journal import ChangeSet
from storewright.core.locales import grave_note, keep_general_equal
from storewright.core.permissions import authorise, authorise_values
from storewright.core.receipts import Receipt
from storewright.core.search_entries import commit_with_search
from storewright.core.slugs import slug_writes
from storewright.core.space import View
from storewright.core.stale_reads import check_reads
from storewright.core.use_index import entry_key, index_writes
from storewright.errors import ApiError
from storewright.jsontext import Json, same, size_of
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import Delete, DocumentStore, Put, Write

_locks: WeakValueDictionary[tuple[object, ...], asyncio.Lock] = WeakValueDictionary()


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

    async def document_writes(self) -> list[Write]:
        await self.prepare(self.changed)
        writes = await slug_writes(self, self.changed)
        for path, values in self.changed.items():
            rev = await self.rev(path)
            writes += await self._replacing(path, values, rev)
            writes += await self._search_entry(path, values) if path.is_content else []
            writes += await index_writes(self, path, values)
            writes.append(self.change.revision(path, rev, values))
        return writes

    async def all_writes(self) -> list[Write]:
        if not self.changed:
            return list(self.also)
        await keep_general_equal(self)
        departures = await Departures.of(self, self.changed)
        self.changed |= dict.fromkeys(await departures.outdated_retirements())
        writes = [*await self.document_writes(), *await departures.writes(), *self.also]
        writes += await stock_writes(self, self.changed)
        writes += self.change.opening(await self.record(self.change.key))
        if self.space.env == "demo":
            for path, values in self.changed.items():
                writes += await rebase(self, path, await published_base(self, path), values)
        else:
            writes.append(Put(self.space.stamp, {"at": time.time()}, await self.record(self.space.stamp)))
        return writes

    async def _replacing(self, path: DocPath, values: Json | None, rev: int) -> list[Write]:
        old, grave = await self.fetch([self.space.document(path), self.space.grave(path)])
        if values is None:
            assert old
            return [
                Delete(old),
                Put(self.space.grave(path), {"rev": rev} | await grave_note(self, path), grave),
            ]
        data = {"rev": rev, "values": values, "created": old.data["created"] if old else time.time()}
        data["updated"] = time.time()
        put = Put(self.space.document(path), data, old, fields=index_fields(data, path.folder))
        return [put, Delete(grave)] if grave else [put]

    async def _search_entry(self, path: DocPath, values: Json | None) -> list[Write]:
        key = self.space.search_entry(path)
        old = await self.record(key)
        if values is None:
            return [Delete(old)] if old else []
        return [Put(key, {}, old, terms=index_terms(values))]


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


async def commit(
    documents: DocumentStore,
    change: ChangeSet,
    plan: Callable[[Draft], Awaitable[Json]],
    *,
    receipt: Receipt | None = None,
    queue: str = "",
    is_whole_change: bool = True,
) -> Json:
    """Save what `plan` stages, and return its answer. This process's commits in one `queue` take turns.

    The answer warns of what it removes that is in use. A job of several commits does so at its end.
    Under a gate, nothing is saved that the person has yet to allow.
    """

    async def attempt(guarded: GuardedStore) -> Json:
        draft = Draft(guarded, change)
        await draft.fetch(
            [change.key, draft.space.document(draft.space.root), *([receipt.key] if receipt else [])]
        )
        if receipt and (earlier := await receipt.earlier_answer(draft)) is not None:
            return earlier
        answer = await plan(draft)
        writes = await draft.all_writes()
        findings = await in_use(draft.unguarded(), draft.changed, stored=draft) if is_whole_change else []
        answer = with_warning(answer, findings)
        reasons = await unconfirmed_reasons(draft, findings)
        if change.gate and change.gate.rehearsal:
            return answer | {"reasons": [reason.model_dump() for reason in reasons]}
        if reasons:
            raise refusal(reasons)
        writes = [receipt.saving(answer), *writes] if receipt else writes
        if writes:
            await commit_with_search(guarded, writes)
        return answer

    async with _locks.setdefault((id(documents), change.space, queue), asyncio.Lock()):
        return await guarding(documents, attempt)


async def commit_request(
    call: Call, body: WriteBody, plan: Callable[[Draft], Awaitable[Json]], queue: str = ""
) -> Json:
    """In the request's own change set, and with its receipt."""
    change, receipt = ChangeSet.of(call.caller, body), Receipt.of(call.caller, body)
    return await commit(call.documents, change, plan, receipt=receipt, queue=queue)
