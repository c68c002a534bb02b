"""Due work that compresses the journal. A write saves its revision whole, and pays nothing for this."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from storewright.content.documents.paths import DocPath, Env
from storewright.core.calls import Call
from storewright.core.due.records import Due, save_args
from storewright.core.journal.records import (
    StoredRevision,
    is_loose,
    loose_revisions,
    revision_key,
    revision_put,
    stored_revision_in,
)
from storewright.core.packing import Base, pack
from storewright.core.space import Space, View
from storewright.jsontext import encode
from storewright.storage.records import DocumentStore, Key, Position, Put, Query, Record, in_halves, retrying

_EVERY_SECONDS = 3600
_AT_ONCE = 40
_ENVS: tuple[Env, ...] = ("demo", "prod")


async def handle(call: Call, due: Due) -> float | None:
    """The store's own run has no name, and repeats. A document that is edited often asks for one more."""
    is_regular = not due.name
    if is_regular and not await _compress_unindexed(call.documents, due):
        return due.now
    for env in _ENVS:
        space = Space(due.store_id, env)
        while len(await _compress_page(call.documents, space, loose_revisions(space))) == _AT_ONCE:
            if due.is_out_of_time:
                return due.now
    return due.now + _EVERY_SECONDS if is_regular else None


async def _compress_unindexed(documents: DocumentStore, due: Due) -> bool:
    """Goes once through the whole journal, since no index finds format 1's revisions. False if cut short."""
    # For each environment: the id of the last record seen, or None after its end.
    places: dict[str, str | None] = {env: due.args.get(env, "") for env in _ENVS}
    for env in _ENVS:
        space = Space(due.store_id, env)
        while (place := places[env]) is not None:
            query = Query(space.shelf("journal"), after=Position("", place) if place else None)
            records = await _compress_page(documents, space, query)
            places[env] = records[-1].key.id if len(records) == _AT_ONCE else None
            if due.is_out_of_time:
                await save_args(documents, due, dict(places))
                return False
    if places != due.args:
        await save_args(documents, due, dict(places))
    return True


async def _compress_page(documents: DocumentStore, space: Space, query: Query) -> list[Record]:
    async def attempt() -> list[Record]:
        records = await documents.query(replace(query, limit=_AT_ONCE))
        if loose := [record for record in records if is_loose(record.data)]:
            view = View(documents, space)
            for record in records:
                view.remember(record)
            previous = await view.fetch(_key(space, record, record.data["rev"] - 1) for record in loose)
            known = [record for record in previous if record]
            bases = await view.fetch(_key(space, r, r.data["base"]) for r in known if "base" in r.data)
            puts = await asyncio.to_thread(_packed, space, loose, [*known, *filter(None, bases)])
            # In order, so that a base is saved no later than what differs from it.
            await in_halves(puts, documents.commit)
        return records

    return await retrying(attempt)


def _key(space: Space, record: Record, rev: int) -> Key:
    return revision_key(space, DocPath.stored(record.data["path"]), rev)


def _packed(space: Space, loose: Sequence[Record], earlier: Sequence[Record]) -> list[Put]:
    """`earlier` has the revision before each loose one, and its base."""
    by_key = {record.key: record for record in earlier}
    bases: dict[Key, Base] = {}
    puts = []

    def add(record: Record, base: Base | None) -> Base:
        revision: StoredRevision = stored_revision_in(record).copy()
        packed, bases[record.key] = pack(revision["rev"], encode(revision.pop("values")), base)
        puts.append(revision_put(record.key, {**revision, **packed}, record))
        return bases[record.key]

    def base_of(record: Record | None) -> Base | None:
        if record is None:
            return None
        if record.key in bases:
            return bases[record.key]
        if "base" in record.data:
            return base_of(by_key.get(_key(space, record, record.data["base"])))
        if "packed" in record.data:
            return Base.of(record.data["rev"], record.data["packed"])
        # Nothing differs from a revision before a deletion, so a purge may take those away.
        return None if record.data["values"] is None else add(record, None)

    for record in loose:
        add(record, base_of(by_key.get(_key(space, record, record.data["rev"] - 1))))
    return puts
