"""Where a value stands in an order, as text that sorts. Times stand in the order of their moments."""

import re
from datetime import UTC, date, tzinfo
from typing import Any, NamedTuple

from storewright.content.documents.moments import is_day, moment_of
from storewright.content.fields.selection import sort_key

# After every character that a place can hold.
LAST = "\U0010ffff"
# How far the day that a time is written with can be from its day in any zone.
_DRIFT_DAYS = 2
# Makes every timestamp since the year 1 positive, so that its digits sort as it does.
_EPOCH_SHIFT = 10**11
_TIME_PLACE = re.compile(r"s[0-9-]{10}t[0-9]{18}(s.*)")


class Place(NamedTuple):
    """An entry's place in an order. One with nothing to sort by has no `value`, and comes last, by id."""

    value: str
    id: str


def place_of(value: Any, zone: tzinfo) -> str:
    """Empty for a value that has no order."""
    return _place_of_key(sort_key(value) or "", zone)


def key_at(place: str) -> str:
    """The sort key of the values at this place, or for a text that only looks like one, the place itself."""
    found = _TIME_PLACE.fullmatch(place)
    return found[1] if found and moment_of(found[1][1:], UTC) else place


def in_other_zone(place: str, zone: tzinfo) -> str:
    return _place_of_key(key_at(place), zone)


def _place_of_key(key: str, zone: tzinfo) -> str:
    """A time keeps a leading date, to stay among the texts that start as it does."""
    if key[5:6] != "-" or (moment := moment_of(key[1:], zone)) is None:
        return key
    seconds = int(moment.replace(microsecond=0).timestamp()) + _EPOCH_SHIFT
    return f"s{moment.date()}t{seconds:012}{moment.microsecond:06}{key}"


def places_near(value: Any) -> tuple[str, str]:
    """The first and last place of what could equal this value, in any zone. All else is less, or greater."""
    key = sort_key(value) or ""
    if not key.startswith("s") or not key[1:2].isdigit():
        return key, key
    # A year or a month is compared as text, and times of the days around its start may fall either way.
    day = key[1:11] if len(key) >= len("s2000-01-01") else key[1:] + "0000-01-01"[len(key) - 1 :]
    if not is_day(day) or (start := moment_of(day, UTC)) is None:
        return "s0", f"s9{LAST}"
    first = date.fromordinal(max(start.toordinal() - _DRIFT_DAYS, 1))
    last = date.fromordinal(min(start.toordinal() + _DRIFT_DAYS, date.max.toordinal()))
    return min(key, f"s{first}"), f"s{last}{LAST}"
