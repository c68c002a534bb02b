"""Runs the tick at a chosen time. An install in a test never ticks by itself."""

import time

from storewright.api.rights import OPERATOR
from storewright.core.due.records import DUE
from storewright.core.due.runs import Runner
from storewright.core.due.tick import BUDGET_SECONDS, Ticker
from storewright.storage.records import Query, scan


async def tick(install, after=0, budget=BUDGET_SECONDS):
    """One tick, `after` seconds from now. Counts the runs by outcome: done, failed, skipped.

    Only due work and `due.now` see the later time; `time.time()` is as it is.
    """
    backend = install.backend
    runner = Runner(backend.core.acting_as(OPERATOR), backend, lambda: time.time() + after)
    return await Ticker(runner).tick(budget)


async def due_work(install, kind):
    """The stored records of one kind."""
    records = scan(install.backend.documents, Query(DUE))
    return [record.data async for record in records if record.data["kind"] == kind]
