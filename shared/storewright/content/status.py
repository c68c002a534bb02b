"""Whether visitors may see an entry."""

from datetime import UTC, datetime

from storewright.content.moments import moment_of
from storewright.jsontext import Json

STATUSES = ("published", "draft", "scheduled")


def is_visible(values: Json, now: datetime) -> bool:
    """Published, or scheduled with a `publishAt` that has come. `now` is in the store's time zone."""
    status = values.get("status") or "published"
    if status != "scheduled":
        return status == "published"
    due = moment_of(values.get("publishAt"), now.tzinfo or UTC)
    return due is not None and due.timestamp() <= now.timestamp()
