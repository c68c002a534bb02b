"""What the operator is told of due work."""

import time

from storewright.api.contracts import due as routes
from storewright.api.contracts.due import DueStatus, FailingWork, RetriedWork
from storewright.api.shapes import Shape
from storewright.clock import iso_time
from storewright.core.calls import Call, implements
from storewright.core.due.records import DUE, StoredDue, due_in, due_put
from storewright.core.due.rounds import ROUND_SECONDS, ROUNDS
from storewright.storage.records import Query, get, retrying

_SHOWN = 50
_RETRIED_AT_ONCE = 200
_LATE_SECONDS = 300


@implements(routes.READ_STATUS)
async def read_status(call: Call, body: Shape) -> DueStatus:
    rounds = await get(call.documents, ROUNDS)
    ran = rounds.data["args"].get("ran") if rounds else None
    now = time.time()
    failing = await call.documents.query(Query(DUE, "failing", limit=_SHOWN))
    return {
        "tickSeenAt": iso_time(ran) if ran else None,
        "isTicking": ran is not None and now - ran < ROUND_SECONDS + _LATE_SECONDS,
        "late": await call.documents.count(
            Query(DUE, "at", low="0", high=iso_time(now - _LATE_SECONDS, exact=True))
        ),
        "failing": [_shown(due_in(record)) for record in failing],
    }


def _shown(work: StoredDue) -> FailingWork:
    return {
        "kind": work["kind"],
        "storeId": work["storeId"],
        "name": work["name"],
        "attempts": work["attempts"],
        "error": work["error"],
        "givenUp": work.get("givenUp", False),
    }


@implements(routes.RETRY)
async def retry(call: Call, body: Shape) -> RetriedWork:
    async def attempt() -> RetriedWork:
        puts = []
        for record in await call.documents.query(Query(DUE, "failing", limit=_RETRIED_AT_ONCE)):
            work = due_in(record)
            puts.append(
                due_put(work["kind"], work["storeId"], time.time(), work["args"], work["name"], record)
            )
        await call.documents.commit(puts)
        return {"retried": len(puts)}

    return await retrying(attempt)
