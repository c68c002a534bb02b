"""What one run of a service or a script may use, and how a run fails."""

from storewright.content.services.records import ServiceFailureCode
from storewright.frozen import frozen


@frozen
class Limits:
    cpu_seconds: float = 1
    # From start to answer, waiting included.
    seconds: float = 15
    memory_bytes: int = 32 * 2**20
    response_bytes: int = 2**20
    log_lines: int = 100
    log_characters: int = 16_000
    # Everything that code can wait for: requests, state, content, hashing and timers.
    operations: int = 200
    # What the messages call the code.
    noun: str = "service"

    def computed_too_long(self) -> "RunFailure":
        return RunFailure(
            "time_limit",
            f"The {self.noun} computed for longer than its time limit of {self.cpu_seconds:g} s. "
            "Look for an endless loop or a slow regular expression.",
        )

    def waited_too_long(self) -> "RunFailure":
        return RunFailure(
            "time_limit", f"The {self.noun} did not answer within its time limit of {self.seconds:g} s."
        )

    def out_of_memory(self) -> "RunFailure":
        return RunFailure(
            "memory_limit",
            f"The {self.noun} ran out of memory: its limit is {self.memory_bytes // 2**20} MiB.",
        )


class RunFailure(Exception):
    """A run ended with no answer. `line` is in the code that ran."""

    def __init__(self, code: ServiceFailureCode, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.line = line
