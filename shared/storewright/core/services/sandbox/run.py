"""Runs a service's code once. It computes on a worker thread, and holds none while it waits."""

import asyncio
import base64
import json
import math
import os
import re
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal

from storewright.content.documents.limits import JsonParser
from storewright.content.services.records import LogLine, ServiceFailureCode
from storewright.core.services.sandbox.limits import Limits, RunFailure
from storewright.core.services.sandbox.machine import Machine
from storewright.errors import ApiError
from storewright.jsontext import Json, well_formed

# Takes the code's arguments, which are any JSON. An `ApiError` becomes an exception in the code.
HostFunction = Callable[[list[Any]], Awaitable[Any]]

_LINE_CHARACTERS = 2000
_MAX_RANDOM_BYTES = 65536
_PRELUDE_CODES: dict[str, ServiceFailureCode] = {"no_handler": "no_handler", "no_response": "no_response"}
_LEVELS: dict[str, Literal["warn", "error"]] = {"warn": "warn", "error": "error"}
# Not the loop's default pool, which storage needs in order to go on serving pages.
_workers = ThreadPoolExecutor(16, "sandbox")


@dataclass
class RunLog:
    limits: Limits
    lines: list[LogLine] = field(default_factory=list)
    _characters: int = 0
    _is_full: bool = False

    def add(self, level: str, text: str) -> bool:
        """Adds a line. Gives False once the log takes no more."""
        if self._is_full:
            return False
        text = well_formed(text[:_LINE_CHARACTERS])
        self._characters += len(text)
        if len(self.lines) >= self.limits.log_lines or self._characters > self.limits.log_characters:
            self._is_full = True
            notice = "The log is full; the rest of this request's lines were dropped."
            self.lines.append({"level": "warn", "text": notice})
            return False
        self.lines.append({"level": _LEVELS.get(level, "info"), "text": text})
        return True


class Run:
    def __init__(self, code: str, operations: Mapping[str, HostFunction], limits: Limits) -> None:
        self.log = RunLog(limits)
        self._limits = limits
        self._operations = {**operations, "sleep": _sleep}
        self._machine = Machine(code, limits, self._answer)
        self._asked: list[tuple[int, str, list[Any]]] = []
        self._asked_in_all = 0
        self._outcome: Json | None = None
        self._waiting: dict[asyncio.Task[Json], str] = {}

    async def finish(self, start: Json) -> Json:
        """Gives the prelude's outcome for this opening event. Raises `RunFailure`."""
        try:
            async with asyncio.timeout(self._limits.seconds):
                return await self._drive([start])
        except TimeoutError:
            raise self._limits.waited_too_long() from None
        finally:
            self._machine.halt(self._limits.waited_too_long())
            _workers.submit(self._machine.close)
            for task in self._waiting:
                task.cancel()
            await asyncio.gather(*self._waiting, return_exceptions=True)

    async def _drive(self, events: list[Json]) -> Json:
        while True:
            await asyncio.get_running_loop().run_in_executor(_workers, self._machine.step, json.dumps(events))
            if self._outcome is not None:
                self._warn_of_unfinished()
                return self._outcome
            for call_id, name, arguments in self._asked:
                self._waiting[asyncio.create_task(self._perform(call_id, name, arguments))] = name
            self._asked.clear()
            if not self._waiting:
                if self._machine.is_nearly_full():
                    raise self._limits.out_of_memory()
                raise RunFailure("no_response", "The service waits for a promise that nothing will settle.")
            done, _ = await asyncio.wait(self._waiting, return_when=asyncio.FIRST_COMPLETED)
            finished = [task for task in self._waiting if task in done]
            events = [task.result() for task in finished]
            for task in finished:
                del self._waiting[task]

    def _warn_of_unfinished(self) -> None:
        unfinished = set(self._waiting.values())
        unfinished.update(name for _, name, _ in self._asked)
        unfinished.discard("sleep")
        if unfinished:
            names = ", ".join(sorted(unfinished & self._operations.keys()))
            self.log.add("warn", f"Still unfinished at the answer, and so dropped: {names}. Await it.")

    async def _perform(self, call_id: int, name: str, arguments: list[Any]) -> Json:
        try:
            if name not in self._operations:
                raise ApiError("invalid", f"{name} works only while a request is being handled.")
            return {"id": call_id, "value": await self._operations[name](arguments)}
        except ApiError as refusal:
            return {"id": call_id, "error": refusal.body()}

    def _answer(self, message: str) -> str:
        """Answers the prelude, on the worker thread. Code can tamper with it, so no message is trusted."""
        value: Any = None
        try:
            parsed = JsonParser().parse(message)
        except ApiError as refusal:
            raise RunFailure("memory_limit", f"The service passed on too much. {refusal.message}") from None
        match parsed:
            case ["log", str(level), str(text)]:
                value = self.log.add(level, text)
            case ["random", int(count)] if 0 <= count <= _MAX_RANDOM_BYTES:
                value = base64.b64encode(os.urandom(count)).decode()
            case ["encode", str(text)]:
                value = base64.b64encode(text.encode()).decode()
            case ["decode", str(data)]:
                value = base64.b64decode(data).decode(errors="replace")
            case ["ask", int(call_id), str(name), list(arguments)]:
                self._asked_in_all += 1
                if self._asked_in_all > self._limits.operations:
                    raise RunFailure(
                        "call_limit",
                        f"The service went over its limit of {self._limits.operations} operations "
                        "(fetch, state, content, crypto and timers) in one request.",
                    )
                self._asked.append((call_id, name, arguments))
            case ["done", dict(outcome)]:
                self._outcome = outcome
            case ["failed", str(code), str(text), str(stack)]:
                raise thrown(self._machine, self._limits, code, text, stack)
            case _:
                raise ValueError("not a message of the prelude's")
        return json.dumps(value, ensure_ascii=False)


def thrown(machine: Machine, limits: Limits, code: str, text: str, stack: str) -> RunFailure:
    """The failure that the prelude reports."""
    # With no room left even for an error object, the interpreter throws null.
    if text == "InternalError: out of memory" or (text == "null" and machine.is_nearly_full()):
        return limits.out_of_memory()
    return RunFailure(
        _PRELUDE_CODES.get(code, "exception"), well_formed(text[:_LINE_CHARACTERS]), line_in(stack)
    )


def line_in(stack: str) -> int | None:
    line = re.search(r"service\.js:(\d{1,7})", stack)
    return int(line[1]) if line else None


async def _sleep(arguments: list[Any]) -> None:
    match arguments:
        case [int(milliseconds) | float(milliseconds)] if 0 < milliseconds < math.inf:
            await asyncio.sleep(min(milliseconds, 2**31) / 1000)
