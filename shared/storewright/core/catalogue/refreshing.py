"""Due work: saves a snapshot of a space that has moved on, or whose snapshot was of no use."""

from storewright.core.calls import Call
from storewright.core.catalogue.snapshots import nearest
from storewright.core.due.records import Due
from storewright.core.editions.head import head_in, read_head
from storewright.core.space import Space

_AGAIN_SECONDS = 60


async def handle(call: Call, due: Due) -> float | None:
    space = Space(due.store_id, due.args["env"])
    head = head_in(await read_head(call.documents, space))
    if "heldBy" in head:
        # Half a job is far from the edition before it, and from the one after.
        return due.now + _AGAIN_SECONDS
    snapshot = nearest(head, head["latest"])
    if due.args.get("replace") or snapshot is None or snapshot["point"] != head["latest"]:
        await call.catalogues.save_snapshot(space)
    return None
