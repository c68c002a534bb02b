"""The clocks and caps that a hosted turn runs under."""

from storewright.ai.turns.allowance import DAY_CAP_USD, TURN_CAP_USD
from storewright.frozen import frozen


@frozen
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
    # What a turn, and a member's day, may spend on the operator's key, in US dollars.
    spend_cap: float = TURN_CAP_USD
    day_cap: float = DAY_CAP_USD
    # A longer history is compacted.
    history_bytes: int = 400_000
    # The model's thoughts stay in a chat's history after their turn.
    keeps_thoughts: bool = False
    heartbeat_seconds: float = 10
    # How long a turn waits for its editor before it pauses.
    editor_seconds: float = 90
