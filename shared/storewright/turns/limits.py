"""The clocks and caps that a hosted turn runs under."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class TurnLimits:
    lease_seconds: float = 12.0
    # How often a turn stores its events and looks for a stop.
    tick_seconds: float = 0.5
    # How often a far reader looks for events, and a turn for its editor's answer.
    poll_seconds: float = 0.25
    # When the turn saves and ends as truncated. Set it below the function's time-out.
    deadline_seconds: float = 3540.0
    # Cloud Run functions cut a streamed response at 10 MB.
    stream_bytes: float = 9_000_000
    # A turn that has cost this much, in US dollars, takes no further step.
    spend_cap: float = math.inf
    # A longer history is compacted.
    history_bytes: int = 400_000
    heartbeat_seconds: float = 10
    # How long a turn waits for its editor before it pauses.
    editor_seconds: float = 90
