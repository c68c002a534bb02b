"""Runs a script once, in slots and on threads that no service waits for."""

import asyncio
import base64
import json
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from storewright.content.documents.limits import JsonParser
from storewright.core.calls import Call
from storewright.core.commits.kept_writes import Outcome
from storewright.core.scripts.allowance import LIMITS, MAX_RESULT_BYTES
from storewright.core.scripts.operations import WRITES, Operations
from storewright.core.services.sandbox.limits import RunFailure
from storewright.core.services.sandbox.machine import SCRIPT_PRELUDE, Machine
from storewright.core.services.sandbox.run import RunLog, line_in, thrown
from storewright.errors import ApiError, ErrorCode
from storewright.jsontext import Json, size_of, well_formed

RUNNING_PER_STORE = 2
RUNNING_IN_ALL = 8
_WAIT_SECONDS = 60
_LOGGED_IN_A_FAILURE = 500

_workers = ThreadPoolExecutor(RUNNING_IN_ALL, "scripts")
_slots: WeakValueDictionary[tuple[int, str | None], asyncio.Semaphore] = WeakValueDictionary()


@asynccontextmanager
async def slot(call: Call, store_id: str) -> AsyncIterator[None]:
    own = _slots.setdefault((id(call.documents), store_id), asyncio.Semaphore(RUNNING_PER_STORE))
    shared = _slots.setdefault((id(call.documents), None), asyncio.Semaphore(RUNNING_IN_ALL))
    async with AsyncExitStack() as held:
        try:
            async with asyncio.timeout(_WAIT_SECONDS):
                await held.enter_async_context(own)
                await held.enter_async_context(shared)
        except TimeoutError:
            raise ApiError(
                "busy", "Other scripts are running, and this one was not. Try again shortly."
            ) from None
        yield


class _Asked(NamedTuple):
    name: str
    args: Json
    line: int | None


class Running:
    def __init__(self, code: str, operations: Operations) -> None:
        self._operations = operations
        self._machine = Machine(code, LIMITS, self._hear, SCRIPT_PRELUDE)
        self._log = RunLog(LIMITS)
        self._asked: _Asked | None = None
        # Of the last call of the store.
        self._line: int | None = None
        self._is_done = False
        self._result: Any = None

    async def finish(self, given: Json) -> Outcome:
        """Raises an `ApiError` that says where the script failed."""
        try:
            async with asyncio.timeout(LIMITS.seconds):
                await self._drive({"input": given})
        except TimeoutError:
            raise self._failure("invalid", LIMITS.waited_too_long().message, None) from None
        except RunFailure as failure:
            line = self._line if failure.code == "call_limit" else failure.line
            raise self._failure("invalid", failure.message, line) from None
        finally:
            self._machine.halt(LIMITS.waited_too_long())
            _workers.submit(self._machine.close)
        if size_of(self._result) > MAX_RESULT_BYTES:
            message = (
                f"A script returns at most {MAX_RESULT_BYTES:,} bytes. Return counts, and a few examples."
            )
            raise self._failure("too_large", message, None)
        return Outcome(result=self._result, logs=self._logs(), warnings=self._operations.warnings)

    async def _drive(self, event: Json) -> None:
        allowance = self._operations.allowance
        while True:
            allowance.cpu_seconds += await asyncio.get_running_loop().run_in_executor(
                _workers, self._machine.step_within, json.dumps(event), allowance.cpu_left()
            )
            asked = self._asked
            self._asked = None
            if self._is_done and asked:
                raise RunFailure("exception", "This call came after the script ended. Await it.", asked.line)
            if self._is_done:
                return
            if asked is None:
                if self._machine.is_nearly_full():
                    raise LIMITS.out_of_memory()
                raise RunFailure("no_response", "The script waits for a promise that nothing will settle.")
            event = await self._answer(asked)

    async def _answer(self, asked: _Asked) -> Json:
        self._line = asked.line
        try:
            return await self._operations.perform(asked.name, asked.args)
        except ApiError as refusal:
            if refusal.status >= 500:
                raise
            if asked.name not in WRITES:
                return {"error": refusal.body()}
            # The script cannot catch this, or the rest of its work would be saved without this part.
            call = f"store.{asked.name}({json.dumps(asked.args.get('path'), ensure_ascii=False)[:420]})"
            raise self._failure(refusal.code, f"{call}: {refusal.message}", asked.line) from None

    def _hear(self, message: str) -> str:
        """Answers the prelude, on the worker thread. Code can tamper with it, so no message is trusted."""
        value: Any = None
        try:
            parsed = JsonParser().parse(message)
        except ApiError as refusal:
            raise RunFailure("memory_limit", f"The script passed on too much. {refusal.message}") from None
        match parsed:
            case ["log", str(level), str(text)]:
                value = self._log.add(level, text)
            case ["encode", str(text)]:
                value = base64.b64encode(text.encode()).decode()
            case ["decode", str(data)]:
                value = base64.b64decode(data).decode(errors="replace")
            case ["call", str(name), dict(args), str(stack)] if self._asked is None:
                self._asked = _Asked(name, args, line_in(stack))
            case ["done", str(result)]:
                self._is_done = True
                self._result = json.loads(
                    well_formed(json.dumps(JsonParser().parse(result), ensure_ascii=False))
                )
            case ["failed", str(code), str(text), str(stack)]:
                raise thrown(self._machine, LIMITS, code, text, stack)
            case _:
                raise ValueError("not a message of the prelude's")
        return json.dumps(value, ensure_ascii=False)

    def _logs(self) -> list[str]:
        return [line["text"] for line in self._log.lines]

    def _failure(self, code: ErrorCode, message: str, line: int | None) -> ApiError:
        where = f" at line {line}" if line else ""
        text = f"The script failed{where}, and nothing was changed. {well_formed(message)}"
        if logged := "\n".join(self._logs())[-_LOGGED_IN_A_FAILURE:]:
            text += f"\nIts log ends: {logged}"
        return ApiError(code, text)
