"""Moments as this product writes them."""

import time
from datetime import UTC, datetime


def iso_time(seconds: float | None = None, *, exact: bool = False) -> str:
    """The time in UTC; by default, now. An `exact` one has microseconds, and so can order records."""
    moment = datetime.fromtimestamp(time.time() if seconds is None else seconds, UTC)
    return moment.isoformat(timespec="microseconds" if exact else "seconds")
