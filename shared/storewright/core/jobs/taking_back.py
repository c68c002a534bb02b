"""Takes back an edition that will never be finished, so that the head can be let go with the site as it was.

The journal only grows, so each document gets a new revision with its live values. Each step can be repeated.
"""

from collections.abc import Sequence
from typing import NotRequired, TypedDict, cast

from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.locales import fetch_entries
from storewright.core.commits.unpublished import mark_writes
from storewright.core.editions.head import head_in, read_head
from storewright.core.editions.log import DOCUMENTS, Name, differences
from storewright.core.jobs.batches import BATCH_FAMILIES, in_order
from storewright.core.jobs.parts import note_put, notes
from storewright.core.jobs.records import Job
from storewright.core.jobs.starters import starter_then
from storewright.core.jobs.states import unmoved
from storewright.core.journal.change_set import ChangeSet
from storewright.core.journal.reading import read_revisions
from storewright.core.space import Space, View
from storewright.core.stored import Deletion, mark_in
from storewright.jsontext import Json, same
from storewright.storage.records import Delete, Put, Write, in_halves

_BASES = "bases"


class _Base(TypedDict):
    """A demo document's base before the job moved it. As a rule prod has those values, at `rev`."""

    path: str
    rev: NotRequired[int]
    values: NotRequired[Json | None]


def marks_written(draft: Draft) -> list[Write]:
    shelf = Space(draft.space.store_id, "demo").shelf("unpublished")
    return [write for write in draft.also if write.key.shelf == shelf]


async def way_back(draft: Draft, job: Job) -> list[Write]:
    """Notes what the head's log does not: the bases that this batch moves in demo."""
    marks = {DocPath.stored(write.key.id): write.over for write in marks_written(draft)}
    demo = draft.in_env("demo")
    await demo.fetch(demo.space.document(path) for path, mark in marks.items() if mark is None)
    bases: list[_Base] = []
    for path, mark in marks.items():
        values = mark_in(mark)["base"] if mark else await demo.stored(path)
        if values is not None and same(values, await draft.stored(path)):
            bases.append({"path": str(path), "rev": await draft.latest_rev(path)})
        else:
            bases.append({"path": str(path), "values": values})
    return [note_put(job, _BASES, {"bases": bases})] if bases else []


async def take_back(call: Call, job: Job) -> None:
    # It asks for no right and no approval: it leaves everything as it was.
    space = Space(job["storeId"], job["env"])
    change = ChangeSet(job["changeId"], space, starter_then(job), job["via"], publishes=True, job=job["id"])
    await _restore_documents(call, job, change)
    await _restore_traces(call, job, change)
    await _restore_marks(call, job, change)


async def _as_live(call: Call, space: Space) -> dict[Name, Json | None]:
    head = head_in(await read_head(call.documents, space))
    return await differences(call.documents, space, head["latest"], head["live"])


async def _restore_documents(call: Call, job: Job, change: ChangeSet) -> None:
    live_revs = {
        DocPath(name.within, name.id): data["rev"] if data else None
        for name, data in (await _as_live(call, change.space)).items()
        if name.kind == DOCUMENTS
    }

    async def save(paths: Sequence[DocPath]) -> None:
        async def plan(draft: Draft) -> Json:
            # No rule may refuse or adjust one, or the site would be left a mix.
            draft.is_verbatim = True
            draft.claims_slugs = False
            await unmoved(draft.documents, job)
            await draft.prepare(paths)
            await fetch_entries(draft, [path for path in paths if path.is_content])
            revisions = await read_revisions(draft, [(path, live_revs[path] or 0) for path in paths])
            for path, revision in zip(paths, revisions, strict=True):
                values = revision["values"] if revision else None
                if not same(values, await draft.stored(path)):
                    draft.changed[path] = values
            return {}

        await commit(call, change, plan, is_whole_change=False)

    ordered = in_order(live_revs)
    for start in range(0, len(ordered), BATCH_FAMILIES):
        await in_halves(ordered[start : start + BATCH_FAMILIES], save)


async def _restore_traces(call: Call, job: Job, change: ChangeSet) -> None:
    """The records of slugs, deletions and former addresses must not tell of an edition that never was."""
    found = await _as_live(call, change.space)
    traces = [name for name in found if name.kind != DOCUMENTS]
    for start in range(0, len(traces), BATCH_FAMILIES):
        live = {name: found[name] for name in traces[start : start + BATCH_FAMILIES]}

        async def plan(draft: Draft, live: dict[Name, Json | None] = live) -> Json:
            await unmoved(draft.documents, job)
            keys = [draft.space.shelf(name.kind, *filter(None, [name.within])).key(name.id) for name in live]
            for (name, wanted), key, record in zip(live.items(), keys, await draft.fetch(keys), strict=True):
                if name.kind == "graves":
                    if record is None:
                        continue
                    # It stays, for the number of the last revision. A new one hides no translation.
                    wanted = {**(wanted or Deletion(rev=0, entryRemains=True)), "rev": record.data["rev"]}
                if wanted is not None and (record is None or record.data != wanted):
                    draft.also.append(Put(key, wanted, record))
                elif wanted is None and record:
                    draft.also.append(Delete(record))
            return {}

        await commit(call, change, plan, is_whole_change=False)


async def _restore_marks(call: Call, job: Job, change: ChangeSet) -> None:
    restored: set[str] = set()
    async for note in notes(call.documents, job, _BASES):
        # Where two batches moved one base, the first noted what it was before the job.
        bases = [base for base in cast(list[_Base], note["bases"]) if base["path"] not in restored]
        restored.update(base["path"] for base in bases)

        async def plan(draft: Draft, bases: list[_Base] = bases) -> Json:
            await unmoved(draft.documents, job)
            draft.also += await _marks_for(draft, bases)
            return {}

        await commit(call, change, plan, is_whole_change=False)


async def _marks_for(prod: View, bases: list[_Base]) -> list[Write]:
    demo = prod.in_env("demo")
    paths = [DocPath.stored(base["path"]) for base in bases]
    await demo.fetch(key(path) for path in paths for key in (demo.space.unpublished, demo.space.document))
    wanted = [(path, base.get("rev", 0)) for path, base in zip(paths, bases, strict=True)]
    writes: list[Write] = []
    for path, base, revision in zip(paths, bases, await read_revisions(prod, wanted), strict=True):
        values = revision["values"] if revision else base.get("values")
        writes += await mark_writes(demo, path, values, await demo.stored(path))
    return writes
