"""One hosted turn, running as a task of its own: no connection holds it up or ends it."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace

from storewright.ai.loop.abort import AbortError
from storewright.ai.loop.compaction import compact
from storewright.ai.loop.setup import EditorAnswer, EditorTicket, Host, LoopSetup
from storewright.ai.loop.state import ChatState
from storewright.ai.loop.tool_loop import Ending, ToolLoop
from storewright.ai.providers.types import InlineData, Part
from storewright.ai.turns.allowance import CappedUsage
from storewright.ai.turns.attachments import Attached
from storewright.ai.turns.billing import bill_for, log_turn
from storewright.ai.turns.bridge import await_answer
from storewright.ai.turns.editor_calls import save_ticket
from storewright.ai.turns.hosting import Hosting
from storewright.ai.turns.lease import Lease, LeaseLost
from storewright.ai.turns.sessions import stop_key
from storewright.api.contracts import stores
from storewright.api.contracts.events import EditorRequest, LastEvent, TruncatedEvent, TurnEvent
from storewright.api.seam import call_route
from storewright.errors import ApiError
from storewright.logs import bind_log
from storewright.storage.records import get

_PATHS_NOTED = 100
_log = logging.getLogger(__name__)


class RunningTurn(Host):
    def __init__(
        self, hosting: Hosting, lease: Lease, setup: LoopSetup, state: ChatState, usage: CappedUsage
    ) -> None:
        self.lease = lease
        self.signal = setup.signal
        self._hosting = hosting
        self._setup = replace(setup, host=self, emit=self._emit)
        self._state = state
        self._limits = hosting.limits
        self._usage = usage
        self._cap_message: str | None = None
        self._can_compact = True
        self._over = asyncio.Event()

    async def save(self) -> None:
        await self.lease.save(self._state, self._setup.usage)

    async def before_step(self, setup: LoopSetup, state: ChatState) -> str | None:
        await self._look_for_stop()
        self.signal.check()
        # Raises once the person's token has stopped working. It reads no more often than the tools do.
        await call_route(setup.context.store.api, stores.WHOAMI)
        try:
            await self._usage.admit()
        except ApiError as error:
            if error.code != "spend_cap":
                raise
            self._cap_message = error.message
            return "spend_cap"
        if self._can_compact:
            summariser = self._hosting.providers.cheap_driver()
            outcome = await compact(setup, state, summariser, self._limits.history_bytes)
            # One failed summary is enough for a turn: each further try would delay a step.
            self._can_compact = outcome != "failed"
            if outcome == "compacted":
                await self.save()
        return None

    async def hand_to_editor(self, call_id: str, ticket: EditorTicket) -> None:
        await save_ticket(self._hosting.documents, self._setup.context.caller.subject, call_id, ticket)

    async def ask_editor(self, request: EditorRequest) -> EditorAnswer | None:
        limits = self._limits
        return await await_answer(
            self._hosting.documents, request["requestId"], limits.editor_seconds, limits.poll_seconds
        )

    async def keep_picture(self, picture: InlineData) -> Part:
        files = Attached(self._setup.context.store.store_id, self.lease.session_id)
        part = await files.picture(picture["data"])
        await files.save(self._hosting.blobs)
        return part

    async def before_write(self) -> None:
        # A process that was frozen past its lease finds out here, before it changes the store.
        if self.lease.turn["leaseUntil"] - time.time() < self._limits.lease_seconds / 3:
            await self.lease.keep()
        await self._look_for_stop()

    async def run(self) -> None:
        bind_log(sessionId=self.lease.session_id, turnId=self.lease.turn["id"])
        ticking = asyncio.create_task(self._tick())
        try:
            try:
                ending = await self._loop()
            finally:
                # Not cancelled: that could lose the outcome of a commit that went through.
                self._over.set()
                await ticking
                await self._give_back_advance()
            await self._end(self._last_event(ending))
        except LeaseLost:
            _log.warning("The turn %s lost its lease", self.lease.turn["id"])
        except Exception:
            # Its lease lapses, and readers are then told that it was interrupted.
            _log.exception("The turn %s could not be saved", self.lease.turn["id"])
        finally:
            self.lease.log.close()
            if self.lease.turn["credentialId"]:
                await self._hosting.providers.aclose()

    async def _give_back_advance(self) -> None:
        try:
            await self._usage.close()
        except Exception:
            # The advance stays spent, which is no reason to lose the turn's ending.
            _log.exception("The turn %s could not give back its advance", self.lease.turn["id"])

    async def _end(self, event: LastEvent) -> None:
        billing = self._hosting.billing
        session = self.lease.session
        usage = self._setup.usage
        await self.lease.end(self._state, usage, event, bill_for(billing, session, usage))
        log_turn(self.lease.session_id, session, event)
        await billing.settle(session["storeId"])

    async def _loop(self) -> Ending:
        try:
            return await ToolLoop(self._setup, self._state).run()
        except AbortError:
            if self.signal.resumable:
                return Ending("truncated", self.signal.reason)
            self._state.notes.append(_stopped_note(self._state.written))
            return Ending("aborted")
        except LeaseLost:
            raise
        except ApiError as error:
            return Ending("error", error.code, error.message)
        except Exception:
            _log.exception("The turn %s failed", self.lease.turn["id"])
            return Ending(
                "error", "internal", "The turn failed unexpectedly. Its saved steps stand; continue it."
            )

    def _last_event(self, ending: Ending) -> LastEvent:
        if ending.status == "truncated":
            truncated: TruncatedEvent = {"type": "truncated", "reason": ending.reason}
            if self._cap_message:
                truncated["message"] = self._cap_message
            self._emit(truncated)
        usage = self._setup.usage.report()
        event: LastEvent
        if ending.status == "error":
            message = ending.message or ""
            event = {"type": "error", "error": ending.error, "message": message, "usage": usage}
        else:
            event = {"type": "done", "status": ending.status, "usage": usage}
            if self._cap_message:
                event["message"] = self._cap_message
        if self._state.written:
            event["changeId"] = self._state.change_id
        return event

    def _emit(self, event: TurnEvent) -> None:
        self.lease.log.append(event)
        if self.lease.log.bytes > self._limits.stream_bytes:
            self.signal.fire("stream_cap", resumable=True)

    async def _tick(self) -> None:
        """Stores events, renews the lease, and watches for a stop and the deadline, on a timer."""
        while not await _is_set_within(self._over, self._limits.tick_seconds):
            if time.time() - self.lease.turn["started"] > self._limits.deadline_seconds:
                self.signal.fire("deadline", resumable=True)
            try:
                await self.lease.keep()
                await self._look_for_stop()
            except LeaseLost:
                self.signal.fire("lease_lost", resumable=True)
                return
            except Exception:
                _log.exception("The turn %s could not reach its session", self.lease.turn["id"])

    async def _look_for_stop(self) -> None:
        if await get(self._hosting.documents, stop_key(self.lease.turn["id"])):
            self.signal.fire()


async def _is_set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


def _stopped_note(written: list[str]) -> str:
    if not written:
        return "The person stopped your last turn. It wrote nothing."
    paths = ", ".join(written[-_PATHS_NOTED:])
    return f"The person stopped your last turn. These writes of that turn stand: {paths}."
