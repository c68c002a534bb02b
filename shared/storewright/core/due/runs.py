"""One run of one piece of due work."""

import asyncio
import logging
import time
import traceback
from collections.abc import Awaitable, Callable, Collection
from importlib import import_module
from typing import Literal

from storewright.core.calls import Call
from storewright.core.due.claims import LEASE_SECONDS, Claim
from storewright.core.due.kinds import KINDS, Kind
from storewright.core.due.records import NO_STORE, Due, due_in
from storewright.core.space import STORES
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.logs import log_event
from storewright.storage.records import Record, get

Outcome = Literal["done", "failed", "skipped"]
_Handler = Callable[[object, Due], Awaitable[float | None]]

_RESTORE_WAIT_SECONDS = 60
# Work that a newer version noted is retried like any failure, since that version may be about to take over.
_UNKNOWN = Kind("")
_log = logging.getLogger(__name__)


@frozen
class Runner:
    call: Call
    # What a handler in `web` is given, of which core knows nothing.
    backend: object
    clock: Callable[[], float] = time.time
    # The kinds that this process leaves to others.
    leaves: Collection[str] = ()

    async def run(self, record: Record, seconds: float, limit: float) -> Outcome:
        """The handler is asked to stop after `seconds`, and is cancelled after `limit`. This never raises."""
        work = due_in(record)
        try:
            claim = await Claim.take(
                self.call.documents, self.clock, KINDS.get(work["kind"], _UNKNOWN), record
            )
            outcome = await self._run_claimed(claim, seconds, limit) if claim else "skipped"
        except Exception as error:
            _log.error("The state of %s could not be saved: %s", record.key.id, _described(error))
            return "failed"
        return outcome

    async def _run_claimed(self, claim: Claim, seconds: float, limit: float) -> Outcome:
        work = claim.work
        started = time.monotonic()
        if work["attempts"] > claim.kind.attempts:
            await _fail(claim, work.get("error", "Its runs were cut off."))
            return "failed"
        if not await self._has_store(claim):
            return "skipped"
        due = Due(
            work["kind"],
            work["storeId"],
            work["name"],
            work["args"],
            self.clock(),
            started + seconds,
            work["attempts"],
        )
        renewing = asyncio.create_task(_keep_renewing(claim))
        try:
            async with asyncio.timeout(limit):
                again = await self._handle(claim.kind, due)
        except asyncio.CancelledError:
            await claim.hand_back()
            raise
        except Exception as error:
            await _fail(claim, _described(error))
            return "failed"
        finally:
            renewing.cancel()
        await claim.succeed(again)
        log_event("due", kind=due.kind, storeId=due.store_id, ms=round((time.monotonic() - started) * 1000))
        return "done"

    async def _has_store(self, claim: Claim) -> bool:
        """Drops the work of a store that is gone, and puts off that of one which is being restored."""
        store_id = claim.work["storeId"]
        if store_id == NO_STORE or claim.kind.needs_no_store:
            return True
        store = await get(self.call.documents, STORES.key(store_id))
        if store is None or "deleting" in store.data:
            await claim.drop()
            return False
        if "restoring" in store.data:
            await claim.succeed(self.clock() + _RESTORE_WAIT_SECONDS)
            return False
        return True

    def _handle(self, kind: Kind, due: Due) -> Awaitable[float | None]:
        if kind is _UNKNOWN:
            raise ApiError("unavailable", "This version does not know this kind of work.")
        handle: _Handler = import_module(f"storewright.{kind.module}").handle
        return handle(self.backend if kind.module.startswith("web.") else self.call, due)


async def _keep_renewing(claim: Claim) -> None:
    while True:
        await asyncio.sleep(LEASE_SECONDS / 4)
        try:
            await claim.renew()
        except Exception as error:
            _log.warning("The lease on %s was not renewed: %s", claim.record.key.id, _described(error))


async def _fail(claim: Claim, error: str) -> None:
    if claim.work["attempts"] >= claim.kind.attempts:
        _log.error("The due work %s was given up: %s", claim.record.key.id, error)
        await claim.give_up(error)
    else:
        _log.warning("The due work %s failed, and will be tried again: %s", claim.record.key.id, error)
        await claim.retry_later(error)


def _described(error: Exception) -> str:
    """Another error's own words could quote personal data, so it is named by its type and place."""
    if isinstance(error, ApiError):
        return error.message[:500]
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = ", ".join(f"{frame.name}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} in {places}"
