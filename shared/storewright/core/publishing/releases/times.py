"""A release's times: as they are typed, and as they are told."""

import time
from datetime import datetime, tzinfo
from typing import NamedTuple

from storewright.content.documents.moments import is_day, moment_of
from storewright.errors import ApiError

_YEARS_AHEAD = 5
_AT = 'The time to go live ("at")'
_UNTIL = 'The time to take it back ("until")'


class Times(NamedTuple):
    # None for now.
    at: float | None
    until: float | None


def times_of(at: str | None, until: str | None, zone: tzinfo) -> Times:
    times = Times(_moment(_AT, at, zone), _moment(_UNTIL, until, zone))
    if times.at and times.until and times.until <= times.at:
        raise ApiError("invalid", f"{_UNTIL} must be later than {told(times.at, zone)}.")
    return times


def _moment(name: str, text: str | None, zone: tzinfo) -> float | None:
    """Of an hour that the clocks repeat, it is the first."""
    if text is None:
        return None
    moment = moment_of(text, zone)
    if moment is None:
        raise ApiError("invalid", f'{name} must be a real date and time, such as "2030-03-01T09:00".')
    now = time.time()
    if moment.timestamp() <= now:
        raise ApiError("invalid", f"{name} is in the past. It is now {told(now, zone)}.")
    if moment.timestamp() > now + _YEARS_AHEAD * 366 * 24 * 3600:
        raise ApiError("invalid", f"{name} is more than {_YEARS_AHEAD} years away.")
    typed = datetime.fromisoformat(text.upper())
    if typed.tzinfo is None and not is_day(text) and moment.replace(tzinfo=None) != typed:
        raise ApiError(
            "invalid",
            f"{name} does not exist: the clocks in {zone} skip {typed:%H:%M} on {typed:%Y-%m-%d}.",
        )
    return moment.timestamp()


def told(seconds: float, zone: tzinfo) -> str:
    """Such as "Friday 1 March 2030 at 09:00 (Europe/Paris)". A repeated hour also has its offset."""
    moment = datetime.fromtimestamp(seconds, zone)
    is_repeated = moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()
    offset = f", UTC{moment:%z}" if is_repeated else ""
    return f"{moment:%A} {moment.day} {moment:%B %Y at %H:%M} ({zone}{offset})"


def schedule_of(times: Times, zone: tzinfo) -> str:
    start = f"on {told(times.at, zone)}" if times.at else "now"
    end = f", and is taken back on {told(times.until, zone)}" if times.until else ""
    return f"Goes live {start}{end}."
