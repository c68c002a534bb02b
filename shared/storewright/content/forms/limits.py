"""An input's `min` and `max`: numbers, or for a date a day, which may be counted from today."""

import re
from contextlib import suppress
from datetime import date, timedelta

_FROM_TODAY = re.compile(r"today(?: ?([+-]) ?([0-9]{1,5}))?")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
# For checking a definition, where it does not matter which day it is.
_ANY_DAY = date(2000, 1, 1)


def fixed_day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text) if _DAY.fullmatch(text) else None
    return None


def day_limit(limit: object, today: date) -> date | None:
    """The day that "2027-03-01", "today" or "today+7" stands for. None for anything else."""
    if not isinstance(limit, str):
        return None
    if found := _FROM_TODAY.fullmatch(limit):
        return today + timedelta(days=int("".join(found.groups("0"))))
    return fixed_day(limit)


def day_limit_problem(least: object, most: object) -> tuple[str, str] | None:
    for key, limit in (("min", least), ("max", most)):
        # Stored forms may have a number here, which limits no day.
        if type(limit) not in (int, float, type(None)) and day_limit(limit, _ANY_DAY) is None:
            return key, 'must be a day: "2027-03-01", "today", or so many days from it, as in "today+7"'
    first = day_limit(least, _ANY_DAY)
    last = day_limit(most, _ANY_DAY)
    are_alike = str(least).startswith("today") == str(most).startswith("today")
    return ("min", 'is later than "max"') if first and last and are_alike and first > last else None
