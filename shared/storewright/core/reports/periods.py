"""The stretch of time that a report covers."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from storewright.content.documents.moments import is_day, moment_of
from storewright.errors import ApiError

_MONTH = re.compile(r"[0-9]{4}-[0-9]{2}")
_YEARS = range(2, 9999)


class Period(NamedTuple):
    """From `since` up to, and without, `before`. None leaves that end open."""

    since: datetime | None
    before: datetime | None

    @classmethod
    def between(cls, first: str | None, last: str | None, now: datetime) -> "Period":
        since = _span(first, now)[0] if first else None
        before = _span(last, now)[1] if last else None
        if since and before and since.timestamp() >= before.timestamp():
            raise ApiError("invalid", "The report would end before it starts.")
        return cls(since, before)

    @property
    def bounds(self) -> tuple[str | None, str | None]:
        """The least and the greatest `at` of a record within it."""
        low = self.since.astimezone(UTC) if self.since else None
        high = self.before.astimezone(UTC) - timedelta.resolution if self.before else None
        return _as_stored(low), _as_stored(high)


def day_of(at: str, zone: tzinfo) -> str:
    return datetime.fromisoformat(at).astimezone(zone).date().isoformat()


def _as_stored(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="microseconds") if moment else None


def _span(text: str, now: datetime) -> tuple[datetime, datetime]:
    """Where a month, a day or a moment starts and ends. Days go by the clock, so one may have 25 hours."""
    text = {"month": f"{now:%Y-%m}", "today": now.date().isoformat()}.get(text, text)
    is_month = _MONTH.fullmatch(text)
    start = moment_of(f"{text}-01" if is_month else text, now.tzinfo or UTC)
    if start is None or start.year not in _YEARS:
        raise ApiError(
            "invalid",
            f'"{text}" is no time. Write a day as 2026-05-31, a month as 2026-05, "month" or "today".',
        )
    if is_month:
        return start, (start + timedelta(days=32)).replace(day=1, hour=0)
    if is_day(text):
        return start, (start + timedelta(days=1)).replace(hour=0)
    return start, start.astimezone(UTC) + timedelta.resolution
