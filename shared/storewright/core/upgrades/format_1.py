"""Due work: finishes the upgrade of a store of format 1, which works from its first request without it.

The store's documents and revisions are read as they are, and are never rewritten for this.
"""

from functools import partial

from storewright.core.calls import Call
from storewright.core.due.records import Due, save_args
from storewright.core.editions.head import head_in, read_head
from storewright.core.owned import records_of
from storewright.core.space import Space
from storewright.storage.records import Delete, DocumentStore, Key, in_halves, retrying

# What the catalogue and the head have replaced. Nothing reads or writes these, so no writer is held up.
_REPLACED = ("search", "uses", "stamps")
# Longer than any write that an instance of the release had begun when the store got its heads.
_SETTLING_SECONDS = 600
_AGAIN_SECONDS = 60
_SWEPT_AT_ONCE = 50


async def handle(call: Call, due: Due) -> float | None:
    # The live site comes first.
    spaces = (Space(due.store_id, "prod"), Space(due.store_id, "demo"))
    if not due.args:
        if not any([await records_of(call.documents, kind, due.store_id, limit=1) for kind in _REPLACED]):
            return None
        for space in spaces:
            if not head_in(await read_head(call.documents, space))["snapshots"]:
                await call.catalogues.save_snapshot(space)
        await save_args(call.documents, due, {"settled": due.now + _SETTLING_SECONDS, "rebuilt": []})
        return due.now + _SETTLING_SECONDS
    if due.now < due.args["settled"]:
        return float(due.args["settled"])
    for space in spaces:
        if space.env not in due.args["rebuilt"]:
            if "heldBy" in head_in(await read_head(call.documents, space)):
                return due.now + _AGAIN_SECONDS
            # Such a write is in the records and not in the log, so the first catalogue may lack it.
            await call.catalogues.save_snapshot(space, rebuild=True)
            due.args["rebuilt"].append(space.env)
            await save_args(call.documents, due, due.args)
    for kind in _REPLACED:
        last = None
        while last := await retrying(partial(_sweep, call.documents, kind, due.store_id, last)):
            if due.is_out_of_time:
                return due.now
    return None


async def _sweep(documents: DocumentStore, kind: str, store_id: str, after: Key | None) -> Key | None:
    """Deletes some records of the kind, and gives the key of the last."""
    records = await records_of(documents, kind, store_id, after, _SWEPT_AT_ONCE)
    if not records:
        return None
    await in_halves([Delete(record) for record in records], documents.commit)
    return records[-1].key
