"""One hosted turn, running as a task of its own: no connection holds it up or ends it."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace

from storewright.ai.loop.abort import AbortError
from storewright.ai.loop.compaction import compact
from storewright.ai.loop.setup import Host, LoopSetup
from storewright.ai.loop.state import ChatState
from storewright.ai.loop.tool_loop import Ending, ToolLoop
from storewright.ai.turns.allowance import CappedUsage
from storewright.ai.turns.billing import bill_for, log_turn
from storewright.ai.turns.bridge import await_answer
from storewright.ai.turns.editor_calls import save_ticket
from storewright.ai.turns.hosting import Hosting
from storewright.ai.turns.lease import LeaseLost, Ledger
from storewright.ai.turns.sessions import stop_key
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.logs import bind_log
from storewright.storage.records import get

_PATHS_NOTED = 100
_log = logging.getLogger(__name__)


class RunningTurn(Host):
    def __init__(
        self, hosting: Hosting, ledger: Ledger, setup: LoopSetup, state: ChatState, usage: CappedUsage
    ) -> None:
        self.ledger = ledger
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
        await self.ledger.save(self._state, self._setup.usage)

    async def before_step(self, setup: LoopSetup, state: ChatState) -> str | None:
        await self._look_for_stop()
        self.signal.check()
        # Raises once the person's token has stopped working. It reads no more often than the tools do.
        await setup.context.store.api("/project/whoami", {})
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

    async def hand_to_editor(self, call_id: str, ticket: Json) -> None:
        await save_ticket(self._hosting.documents, self._setup.context.caller.subject, call_id, ticket)

    async def ask_editor(self, request: Json) -> Json | None:
        limits = self._limits
        return await await_answer(
            self._hosting.documents, request["requestId"], limits.editor_seconds, limits.poll_seconds
        )

    async def before_write(self) -> None:
        # A process that was frozen past its lease finds out here, before it changes the store.
        if self.ledger.turn["leaseUntil"] - time.time() < self._limits.lease_seconds / 3:
            await self.ledger.keep()
        await self._look_for_stop()

    async def run(self) -> None:
        bind_log(sessionId=self.ledger.session_id, turnId=self.ledger.turn["id"])
        minding = asyncio.create_task(self._mind())
        try:
            try:
                ending = await self._loop()
            finally:
                # Not cancelled: that could lose the outcome of a commit that went through.
                self._over.set()
                await minding
                await self._give_back_advance()
            await self._end(self._last_event(ending))
        except LeaseLost:
            _log.warning("The turn %s lost its lease", self.ledger.turn["id"])
        except Exception:
            # Its lease lapses, and readers are then told that it was interrupted.
            _log.exception("The turn %s could not be saved", self.ledger.turn["id"])
        finally:
            self.ledger.log.close()
            if self.ledger.turn["credentialId"]:
                await self._hosting.providers.aclose()

    async def _give_back_advance(self) -> None:
        try:
            await self._usage.close()
        except Exception:
            # The advance stays spent, which is no reason to lose the turn's ending.
            _log.exception("The turn %s could not give back its advance", self.ledger.turn["id"])

    async def _end(self, event: Json) -> None:
        billing, session, usage = self._hosting.billing, self.ledger.session, self._setup.usage
        await self.ledger.end(self._state, usage, event, bill_for(billing, session, usage))
        log_turn(self.ledger.session_id, session, event)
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
            _log.exception("The turn %s failed", self.ledger.turn["id"])
            return Ending(
                "error", "internal", "The turn failed unexpectedly. Its saved steps stand; continue it."
            )

    def _last_event(self, ending: Ending) -> Json:
        why = {"message": self._cap_message} if self._cap_message else {}
        if ending.status == "truncated":
            self._emit({"type": "truncated", "reason": ending.reason} | why)
        if ending.status == "error":
            event: Json = {"type": "error", "error": ending.reason, "message": ending.message}
        else:
            event = {"type": "done", "status": ending.status} | why
        event["usage"] = self._setup.usage.report()
        return event | ({"changeId": self._state.change_id} if self._state.written else {})

    def _emit(self, event: Json) -> None:
        self.ledger.log.append(event)
        if self.ledger.log.bytes > self._limits.stream_bytes:
            self.signal.fire("stream_cap", resumable=True)

    async def _mind(self) -> None:
        """On its own timer: stores events, renews the lease, and watches for a stop and the deadline."""
        while not await _is_set_within(self._over, self._limits.tick_seconds):
            if time.time() - self.ledger.turn["started"] > self._limits.deadline_seconds:
                self.signal.fire("deadline", resumable=True)
            try:
                await self.ledger.keep()
                await self._look_for_stop()
            except LeaseLost:
                self.signal.fire("lease_lost", resumable=True)
                return
            except Exception:
                _log.exception("The turn %s could not reach its session", self.ledger.turn["id"])

    async def _look_for_stop(self) -> None:
        if await get(self._hosting.documents, stop_key(self.ledger.turn["id"])):
            self.signal.fire()


async def _is_set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


def _stopped_note(written: list[str]) -> str:
    stood = (
        f"These writes of that turn stand: {', '.join(written[-_PATHS_NOTED:])}."
        if written
        else "It wrote nothing."
    )
    return f"The person stopped your last turn. {stood}"
