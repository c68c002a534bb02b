"""One QuickJS interpreter in a WebAssembly instance of its own. Every method blocks.

The interpreter is the module that quickjs-rs ships, driven through its exports, because that package's
own wrapper caps neither memory nor a slow built-in. Only text crosses, in either direction.
"""

import math
import struct
import threading
import time
from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from typing import Any, cast

import wasmtime

from storewright.core.services.sandbox.limits import Limits, RunFailure

_MODULE_NAME = b"service.js"
SERVICE_PRELUDE = ("host", "text", "url", "http", "crypto", "main")
SCRIPT_PRELUDE = ("host", "text", "url", "script")
_TICK_SECONDS = 0.05
# Some built-ins never let the processor's clock be read. They end at this multiple of its limit, by the wall.
_WALL_PER_CPU = 5
_MAX_MESSAGE_BYTES = 4 * 2**20
_STACK_BYTES = 2**20
_REFUSED = -1

_building = threading.Lock()
# wasmtime's table of host functions is global and unlocked, so ours are defined once and look here.
_on_thread = threading.local()


class Machine:
    def __init__(
        self,
        code: str,
        limits: Limits,
        answer: Callable[[str], str],
        prelude: tuple[str, ...] = SERVICE_PRELUDE,
    ) -> None:
        """`answer` serves the prelude's calls, on the thread that is running the code."""
        self._code: bytes | None = code.encode()
        self._limits = limits
        self._answer = answer
        self._prelude = prelude
        self._cpu_left = limits.cpu_seconds
        self._cpu_deadline = math.inf
        self._failure: RunFailure | None = None
        self._store: wasmtime.Store | None = None
        self._in_use = threading.Lock()

    def step(self, events: str) -> None:
        """Hands the prelude these events, and runs until the code can only wait."""
        with self._in_use:
            if self._failure:
                raise self._failure
            _on_thread.machine = self
            try:
                self._store = self._store or self._boot()
                self._cpu_deadline = time.thread_time() + self._cpu_left
                self._store.set_epoch_deadline(math.ceil(self._cpu_left * _WALL_PER_CPU / _TICK_SECONDS) + 2)
                self._deliver(events)
                self._cpu_left = self._cpu_deadline - time.thread_time()
            except (wasmtime.Trap, wasmtime.WasmtimeError, MemoryError) as error:
                self._failure = self._failure or self._explain(error)
            finally:
                _on_thread.machine = None
            if self._failure:
                raise self._failure

    def step_within(self, events: str, cpu_seconds: float) -> float:
        """A step with a limit of its own. Gives the seconds that it took."""
        self._cpu_left = cpu_seconds
        self.step(events)
        return cpu_seconds - self._cpu_left

    def halt(self, failure: RunFailure) -> None:
        """Ends the running step, and any later one, with this failure. Any thread may call it."""
        self._failure = self._failure or failure

    def is_nearly_full(self) -> bool:
        return (
            self._store is not None and self._memory.data_len(self._store) > self._limits.memory_bytes * 0.9
        )

    def close(self) -> None:
        with self._in_use:
            if self._store:
                self._store.close()
                self._store = None

    def _boot(self) -> wasmtime.Store:
        with _building:
            engine, linker, module = _interpreter()
        store = wasmtime.Store(engine)
        self._store = store
        store.set_limits(memory_size=self._limits.memory_bytes)
        store.set_epoch_deadline(2**32)
        # Empty: no files, environment or standard streams.
        store.set_wasi(wasmtime.WasiConfig())
        self._exports = linker.instantiate(store, module).exports(store)
        self._memory = cast(wasmtime.Memory, self._exports["memory"])
        self._slot, _ = self._written(bytes(4))
        host = self._call("new_function", *self._written(b"host"))
        self._receive = self._apply(self._result("eval_code", *self._written(_prelude(self._prelude))), host)
        return store

    def _deliver(self, events: str) -> None:
        text = self._string(events)
        self._apply(self._receive, text)
        self._call("free_value", text)
        # Each call runs only so many jobs.
        while self._call("execute_pending_jobs") > 0 and not self._interrupt():
            pass

    def _explain(self, error: Exception) -> RunFailure:
        trap = error.trap_code if isinstance(error, wasmtime.Trap) else None
        if trap == wasmtime.TrapCode.INTERRUPT:
            return self._limits.computed_too_long()
        # The interpreter's stack lies at the bottom of its memory, so overflowing it runs off the edge.
        if trap in (wasmtime.TrapCode.STACK_OVERFLOW, wasmtime.TrapCode.MEMORY_OUT_OF_BOUNDS):
            return RunFailure(
                "stack_limit",
                f"The {self._limits.noun}'s stack overflowed. Look for a recursion with no end.",
            )
        if isinstance(error, MemoryError) or self.is_nearly_full():
            return self._limits.out_of_memory()
        return RunFailure("crashed", f"The {self._limits.noun}'s code crashed the interpreter.")

    def _call(self, export: str, *arguments: int) -> int:
        assert self._store
        return cast(int, cast(wasmtime.Func, self._exports[export])(self._store, *arguments))

    def _read(self, address: int, length: int) -> bytes:
        assert self._store
        return bytes(self._memory.read(self._store, address, address + length))

    def _write(self, address: int, data: bytes) -> None:
        assert self._store
        self._memory.write(self._store, data, address)

    def _written(self, data: bytes) -> tuple[int, int]:
        if not (address := self._call("qjs_alloc", len(data))):
            raise MemoryError
        self._write(address, data)
        return address, len(data)

    def _string(self, text: str) -> int:
        place = self._written(text.encode())
        handle = self._call("new_string", *place)
        self._call("qjs_free", *place)
        if not handle:
            raise MemoryError
        return handle

    def _result(self, export: str, *arguments: int) -> int:
        # The prelude catches whatever the code throws, so it fails only for want of memory.
        if self._call(export, *arguments, self._slot):
            raise MemoryError
        return int(struct.unpack("<i", self._read(self._slot, 4))[0])

    def _apply(self, function: int, argument: int) -> int:
        self._write(self._slot, struct.pack("<i", argument))
        return self._result("call_function", function, function, self._slot, 1)

    def _interrupt(self) -> int:
        assert self._store
        if time.thread_time() > self._cpu_deadline:
            self.halt(self._limits.computed_too_long())
        if self._failure:
            # A trap, which no `catch` or queued promise outlives.
            self._store.set_epoch_deadline(0)
        return self._failure is not None

    def _host_call(self, name: int, name_length: int, this: int, count: int, arguments: int) -> int:
        if self._interrupt() or self._call("get_string", struct.unpack("<i", self._read(arguments, 4))[0]):
            return _REFUSED
        if (length := self._call("qjs_last_len")) > _MAX_MESSAGE_BYTES:
            raise RunFailure(
                "size_limit",
                f"The {self._limits.noun} tried to send, store or answer with far too much at once.",
            )
        return self._string(self._answer(self._read(self._call("qjs_last_ptr"), length).decode()))

    def _module_name(self, base: int, base_length: int, name: int, name_length: int, length_slot: int) -> int:
        if self._code is None:
            wanted = self._read(name, min(name_length, 100)).decode(errors="replace")
            raise RunFailure("import", f'A {self._limits.noun} is one module, and cannot import "{wanted}".')
        return self._handed(_MODULE_NAME, length_slot)

    def _module_source(self, name: int, name_length: int, length_slot: int) -> int:
        code = self._code
        self._code = None
        return self._handed(code or b"\n", length_slot)

    def _handed(self, data: bytes, length_slot: int) -> int:
        address, length = self._written(data)
        self._write(length_slot, struct.pack("<I", length))
        return address


def _imported(method: Callable[..., int], refusal: int) -> Callable[..., int]:
    """Wraps a host function so that it never raises: wasmtime would pass the exception to any thread."""

    def call(*arguments: Any) -> int:
        machine: Machine = _on_thread.machine
        try:
            return method(machine, *arguments)
        except Exception as error:
            machine.halt(error if isinstance(error, RunFailure) else machine._explain(error))
            machine._interrupt()
            return refusal

    return call


@cache
def _interpreter() -> tuple[wasmtime.Engine, wasmtime.Linker, wasmtime.Module]:
    config = wasmtime.Config()
    config.epoch_interruption = True
    config.max_wasm_stack = _STACK_BYTES
    engine = wasmtime.Engine(config)
    linker = wasmtime.Linker(engine)
    i32 = wasmtime.ValType.i32
    linker.define_wasi()
    for name, arity, function in (
        ("host_interrupt", 0, _imported(Machine._interrupt, 1)),
        ("host_call", 5, _imported(Machine._host_call, _REFUSED)),
        ("host_module_normalize", 5, _imported(Machine._module_name, 0)),
        ("host_module_load", 3, _imported(Machine._module_source, 0)),
    ):
        linker.define_func("env", name, wasmtime.FuncType([i32() for _ in range(arity)], [i32()]), function)
    path = distribution("quickjs-rs").locate_file("quickjs_rs/_guest.wasm")
    module = wasmtime.Module.from_file(engine, str(path))
    threading.Thread(target=_tick, args=(engine,), name="sandbox-clock", daemon=True).start()
    return engine, linker, module


def _tick(engine: wasmtime.Engine) -> None:
    while True:
        time.sleep(_TICK_SECONDS)
        engine.increment_epoch()


@cache
def _prelude(names: tuple[str, ...]) -> bytes:
    """Joins the prelude's parts in one function's scope, which the service's code cannot see into."""
    folder = files("storewright.core.services.sandbox") / "prelude"
    parts = b"\n".join((folder / f"{name}.js").read_bytes() for name in names)
    return b'(host) => { "use strict";\n' + parts + b"\nreturn receive; }"
