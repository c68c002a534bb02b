"""Whether visitors may see an entry."""

from datetime import UTC, datetime

from storewright.content.documents.moments import moment_of
from storewright.jsontext import Json

STATUSES = ("published", "draft", "scheduled")


def is_visible(values: Json, now: datetime) -> bool:
    """Whether an entry is published, or its `publishAt` has come. `now` is in the store's time zone."""
    status = values.get("status") or "published"
    if status != "scheduled":
        return status == "published"
    due = moment_of(values.get("publishAt"), now.tzinfo or UTC)
    return due is not None and due.timestamp() <= now.timestamp()


def schedule_of(values: Json) -> Json:
    """The keys that keep a document from being simply published; none if it is."""
    status = values.get("status") or "published"
    if status == "scheduled":
        return {"status": status, "publishAt": values.get("publishAt")}
    return {} if status == "published" else {"status": status}


def rescheduled(values: Json, schedule: Json) -> Json:
    """The values with this schedule in place of their own."""
    own = schedule_of(values)
    return {key: value for key, value in values.items() if key not in own} | schedule


def with_schedule_of(translation: Json, original: Json) -> Json:
    """A translation that is not held back has its entry's `status` and, unless it names one, `publishAt`."""
    if schedule_of(translation):
        return translation
    inherited = {key: original[key] for key in ("status", "publishAt") if key in original}
    return inherited | translation | schedule_of(original)
