"""Keeps what a rehearsal has staged for as long as its card may be open, so that all of it can be read."""

import time
from typing import TypedDict, cast

from storewright.core.commits.draft import Draft
from storewright.core.space import Space
from storewright.jsontext import Json
from storewright.storage.guarded import unguarded
from storewright.storage.records import Key, Put, Record, get, retrying

KEPT_SECONDS = 7 * 24 * 3600


class RehearsedWrite(TypedDict):
    # The revision that it would replace; 0 for none.
    over: int
    values: Json | None


class Rehearsal(TypedDict):
    subject: str
    # By path.
    writes: dict[str, RehearsedWrite]


def rehearsal_key(space: Space, rehearsal_id: str) -> Key:
    return space.shelf("rehearsals").key(rehearsal_id)


def rehearsal_in(record: Record) -> Rehearsal:
    return cast(Rehearsal, record.data)


async def keep_for_review(draft: Draft) -> None:
    """Adds the draft's documents to those of the call's earlier commits, if its gate asks for that."""
    gate = draft.change.gate
    if gate is None or gate.keep_as is None or not draft.changed:
        return
    documents = unguarded(draft.documents)
    key = rehearsal_key(draft.space, gate.keep_as)
    writes = {
        str(path): RehearsedWrite(over=await draft.latest_rev(path), values=values)
        for path, values in draft.changed.items()
    }

    async def attempt() -> None:
        earlier = await get(documents, key)
        rehearsal = (
            rehearsal_in(earlier) if earlier else Rehearsal(subject=draft.change.caller.subject, writes={})
        )
        if rehearsal["subject"] == draft.change.caller.subject:
            data = {**rehearsal, "writes": rehearsal["writes"] | writes}
            await documents.commit([Put(key, data, earlier, expires=time.time() + KEPT_SECONDS)])

    await retrying(attempt)
