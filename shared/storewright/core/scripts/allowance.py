"""Tells an endless script from a long one: each document that it meets for the first time buys more."""

from dataclasses import dataclass

from storewright.core.scripts.workspace import Workspace
from storewright.core.services.sandbox.limits import Limits, RunFailure

# `cpu_seconds` is between two calls of the store.
LIMITS = Limits(cpu_seconds=5, seconds=1200, memory_bytes=64 * 2**20, log_characters=8000, noun="script")
MAX_RESULT_BYTES = 32_000

# What asking the store costs, in calls. They are counted, not timed, so a busy machine stops no script.
CALL = 1.0
WRITE = 2.0
LISTED = 0.1
MATCHED = 0.005
FIRST_CALLS = 10_000
_CALLS_A_DOCUMENT = 6
_CPU_SECONDS_A_DOCUMENT = 0.01
_CPU_SECONDS_A_CALL = 0.002


@dataclass
class Allowance:
    workspace: Workspace
    calls: float = 0
    cpu_seconds: float = 0

    def spend(self, calls: float) -> None:
        self.calls += calls
        if self.calls > FIRST_CALLS + _CALLS_A_DOCUMENT * self.workspace.progress:
            raise RunFailure(
                "call_limit",
                "The script went over its limit of calls, asking for the same documents again and again. "
                "Look for an endless loop, and keep what is needed often in a variable.",
            )

    def cpu_left(self) -> float:
        """For the script's next stretch of computing."""
        earned = _CPU_SECONDS_A_DOCUMENT * self.workspace.progress + _CPU_SECONDS_A_CALL * self.calls
        left = LIMITS.cpu_seconds + min(0, earned - self.cpu_seconds)
        if left <= 0:
            raise LIMITS.computed_too_long()
        return left
