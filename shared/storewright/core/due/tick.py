"""The tick: finds what is due, and shares its time out among stores and kinds."""

import asyncio
import logging
import math
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from storewright.clock import iso_time
from storewright.core.due.records import DUE, due_in
from storewright.core.due.rounds import begin_rounds
from storewright.core.due.runs import Outcome, Runner
from storewright.frozen import frozen
from storewright.storage.records import DocumentStore, Key, Query, Record

# Cloud Scheduler starts no call while its last is open, so a tick should end within the minute.
BUDGET_SECONDS = 45.0
# The admin function's requests end at 300 seconds.
_LIMIT_SECONDS = 280.0
_LAST_START_SECONDS = 200.0
_SHORTEST_RUN_SECONDS = 5.0
_LOOK_EVERY_SECONDS = 1.0
_STOPPING_SECONDS = 3.0
_OLDEST = 2000
_NEWEST = 200
_READS_A_SECOND = 100
_AT_ONCE = 12
_AT_ONCE_IN_A_STORE = 4
_AT_ONCE_OF_A_STORES_KIND = 2
# So that a slow mail server, which all stores share, leaves room for other work.
_AT_ONCE_OF_A_KIND = 6
_HURRIED_AT_ONCE = 8
_log = logging.getLogger(__name__)


@frozen
class _Run:
    record: Record
    started: float


class Ticker:
    """A process has one. Any number of ticks may run at once, in it and in others."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._has_begun_rounds = False
        self._hurried = 0

    async def tick(self, budget: float = BUDGET_SECONDS) -> Counter[Outcome]:
        """Does what is due, each piece once, and returns when nothing is left or the budget is spent."""
        if not self._has_begun_rounds:
            await begin_rounds(self._runner.call.documents, self._runner.clock())
            self._has_begun_rounds = True
        return await _Tick(self._runner, budget).run()

    @asynccontextmanager
    async def ticking(self) -> AsyncIterator[None]:
        """While the block runs, work is done within a second or so of its time."""
        task = asyncio.create_task(self._keep_ticking())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def hurry(self, keys: Sequence[Key]) -> Counter[Outcome]:
        """Does just these pieces, if they are due. A busy process leaves them to the tick."""
        if self._hurried >= _HURRIED_AT_ONCE:
            return Counter()
        self._hurried += 1
        try:
            records = await self._runner.call.documents.get_many(keys)
            due = [record for record in records if record and _is_due(record, self._runner.clock())]
            runs = (self._runner.run(record, BUDGET_SECONDS, _LIMIT_SECONDS) for record in due)
            return Counter(await asyncio.gather(*runs))
        finally:
            self._hurried -= 1

    async def _keep_ticking(self) -> None:
        while True:
            try:
                await self.tick(math.inf)
            except Exception:
                _log.exception("The tick failed")
            await asyncio.sleep(_LOOK_EVERY_SECONDS)


def _is_due(record: Record, now: float) -> bool:
    work = due_in(record)
    is_leased = "lease" in work and work["lease"]["until"] > now
    return work["at"] is not None and work["at"] <= now and not is_leased


class _Tick:
    def __init__(self, runner: Runner, budget: float) -> None:
        self._runner = runner
        self._budget = budget
        self._began = time.monotonic()
        self._next_look = 0.0
        # By store and kind, oldest first.
        self._waiting: dict[tuple[str, str], deque[Record]] = {}
        self._running: dict[asyncio.Task[Outcome], _Run] = {}
        self._tried: set[str] = set()
        self._starts_by_store: Counter[str] = Counter()
        self._outcomes: Counter[Outcome] = Counter()

    async def run(self) -> Counter[Outcome]:
        try:
            while True:
                if self._may_start():
                    await self._look()
                    self._start_what_fits()
                if not self._running:
                    return self._outcomes
                ended, _ = await asyncio.wait(
                    self._running, timeout=_LOOK_EVERY_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                for task in ended:
                    del self._running[task]
                    self._outcomes[task.result()] += 1
        finally:
            await self._stop()

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._began

    def _may_start(self) -> bool:
        """No other tick comes while a slow piece keeps this one open, so it goes on past its budget."""
        is_kept_open = any(run.started < self._budget for run in self._running.values())
        return self._elapsed < self._budget or (is_kept_open and self._elapsed < _LAST_START_SECONDS)

    async def _look(self) -> None:
        is_busy = self._waiting or self._running
        # With no budget there is no end at which to look once more, so the pause holds even when idle.
        if time.monotonic() < self._next_look and (is_busy or self._budget == math.inf):
            return
        if self._budget == math.inf:
            self._tried.clear()
        found = await _find_due(self._runner.call.documents, self._runner.clock())
        self._next_look = time.monotonic() + max(_LOOK_EVERY_SECONDS, len(found) / _READS_A_SECOND)
        running = {run.record.key for run in self._running.values()}
        self._waiting = {}
        for record in found:
            work = due_in(record)
            is_new = work["noting"] not in self._tried and record.key not in running
            if is_new and work["kind"] not in self._runner.leaves:
                self._waiting.setdefault((work["storeId"], work["kind"]), deque()).append(record)

    def _start_what_fits(self) -> None:
        """The store that has had the fewest runs goes first."""
        while len(self._running) < _AT_ONCE and (fitting := self._queues_with_room()):
            store_id, kind = min(fitting, key=lambda queue: self._starts_by_store[queue[0]])
            record = self._waiting[store_id, kind].popleft()
            if not self._waiting[store_id, kind]:
                del self._waiting[store_id, kind]
            self._tried.add(due_in(record)["noting"])
            self._starts_by_store[store_id] += 1
            seconds = min(BUDGET_SECONDS, max(_SHORTEST_RUN_SECONDS, self._budget - self._elapsed))
            limit = _LIMIT_SECONDS - (0 if self._budget == math.inf else self._elapsed)
            task = asyncio.create_task(self._runner.run(record, seconds, limit))
            self._running[task] = _Run(record, self._elapsed)

    def _queues_with_room(self) -> list[tuple[str, str]]:
        running = [due_in(run.record) for run in self._running.values()]
        by_store = Counter(work["storeId"] for work in running)
        by_kind = Counter(work["kind"] for work in running)
        by_queue = Counter((work["storeId"], work["kind"]) for work in running)
        return [
            (store_id, kind)
            for store_id, kind in self._waiting
            if by_store[store_id] < _AT_ONCE_IN_A_STORE
            and by_kind[kind] < _AT_ONCE_OF_A_KIND
            and by_queue[store_id, kind] < _AT_ONCE_OF_A_STORES_KIND
        ]

    async def _stop(self) -> None:
        if self._running:
            _, unfinished = await asyncio.wait(self._running, timeout=_STOPPING_SECONDS)
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)


async def _find_due(documents: DocumentStore, now: float) -> list[Record]:
    """Past a limit, the oldest and the newest: one store's backlog must not hide others' later work."""
    query = Query(DUE, "at", low="0", high=iso_time(now, exact=True), limit=_OLDEST)
    found = await documents.query(query)
    if len(found) == _OLDEST:
        found += await documents.query(replace(query, descending=True, limit=_NEWEST))
    return list({record.key: record for record in found}.values())
