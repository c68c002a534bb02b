"""Dates and times as the moments that they name, in a store's time zone."""

import re
from datetime import UTC, date, datetime, tzinfo
from zoneinfo import ZoneInfo

from storewright.jsontext import Json

_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
# Python would take any one character between the date and the time.
_TIME = re.compile(rf"{_DAY.pattern}(?:[Tt ][0-9][0-9:.,+Zz -]{{1,40}})?")
_ZONE_NAME = re.compile(r"[A-Z][\w+-]{0,30}(/[A-Z][\w+-]{0,30}){0,2}", re.ASCII)


def zone_named(name: object) -> ZoneInfo | None:
    """The zone with this IANA name; None if there is none."""
    if not isinstance(name, str) or not _ZONE_NAME.fullmatch(name):
        return None
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def zone_of(web_settings: Json | None) -> tzinfo:
    """The store's zone, from the values of `setup/web`. A store that names none is in UTC."""
    return zone_named((web_settings or {}).get("timeZone")) or UTC


def is_day(value: object) -> bool:
    """Whether the value is a date with no time."""
    return isinstance(value, str) and bool(_DAY.fullmatch(value))


def _as_written(value: object) -> datetime | None:
    if not isinstance(value, str) or not _TIME.fullmatch(value):
        return None
    try:
        return datetime.fromisoformat(value.upper())
    except ValueError:
        return None


def offset_of(value: object) -> tzinfo:
    """The offset that a time is written with; UTC if it has none."""
    written = _as_written(value)
    return written.tzinfo if written and written.tzinfo else UTC


def moment_of(value: object, zone: tzinfo) -> datetime | None:
    """The moment that an ISO text names, on the clocks of `zone`; None for any other value.

    A time with no offset is in `zone`, and a date is its first moment there. Compare results by
    `timestamp()`: Python compares two times of one zone by the clock, which repeats an hour each autumn.
    """
    if (written := _as_written(value)) is None:
        return None
    moment = written.replace(tzinfo=written.tzinfo or zone)
    try:
        return moment.astimezone(UTC).astimezone(zone)
    except OverflowError:
        # The first and last days of the calendar, such as 9999-12-31 for "never", have no room to move.
        return moment


def comparable_times(
    left: object, right: object, zone: tzinfo
) -> tuple[float, float] | tuple[date, date] | None:
    """Two values that compare as these two times do; None unless both are times.

    A date stands for its whole day, so against a date a time counts as its day in `zone`.
    """
    first = moment_of(left, zone)
    if first is None:
        return None
    second = moment_of(right, zone)
    if second is None:
        return None
    if is_day(left) or is_day(right):
        return first.date(), second.date()
    return first.timestamp(), second.timestamp()
