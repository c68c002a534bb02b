"""A piece of due work as it is stored. Note it in the same commit as its cause, so that a kill loses none."""

import time
from typing import NotRequired, TypedDict, cast

from storewright.clock import iso_time
from storewright.frozen import frozen
from storewright.ids import new_id
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Key, Put, Query, Record, Shelf, get, retrying

# One shelf for all stores, so that one query finds whatever is due.
DUE = Shelf("due")
# The `storeId` of work that belongs to the whole install.
NO_STORE = ""


class Lease(TypedDict):
    id: str
    until: float


class StoredDue(TypedDict):
    kind: str
    storeId: str
    name: str
    args: Json
    # None for work that is kept only to say that it has ended.
    at: float | None
    # New each time that the work is noted, so that a run can tell whether it was noted again meanwhile.
    noting: str
    # Runs in a row that failed or were killed. A run counts from its start.
    attempts: int
    lease: NotRequired[Lease]
    # Why the last run failed, with no personal data.
    error: NotRequired[str]
    givenUp: NotRequired[bool]


@frozen
class Due:
    """What a kind's handler is given."""

    kind: str
    store_id: str
    name: str
    args: Json
    # The tick's time, from which the handler reckons when to run again. Tests choose it.
    now: float
    # By `time.monotonic()`. Work that is longer stops here, and returns `now` to go on in the next tick.
    deadline: float
    # From 1. It starts again after each run that returns.
    attempt: int = 1

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self.deadline


def due_key(kind: str, store_id: str, name: str) -> Key:
    return DUE.key(f"{store_id}/{kind}/{name}")


def due_of_store(store_id: str) -> Query:
    return Query(DUE).starting_with(f"{store_id}/")


def due_of_kind(kind: str, store_id: str) -> Query:
    return Query(DUE).starting_with(due_key(kind, store_id, "").id)


def due_put(
    kind: str, store_id: str, at: float, args: Json, name: str | None = None, over: Record | None = None
) -> Put:
    """Notes work for the time `at`. `args` holds ids, and never personal data.

    Work with a `name` exists once: read its `due_key`, and pass what is there as `over`.
    If it is running then, it runs again at `at`, whatever that run returns. `Delete` cancels it.
    """
    stored: StoredDue = {
        "kind": kind,
        "storeId": store_id,
        "name": new_id("due") if name is None else name,
        "args": args,
        "at": at,
        "noting": new_id("noting"),
        "attempts": 0,
    }
    if over and "lease" in over.data:
        stored["lease"] = over.data["lease"]
    return stored_put(stored, over)


def due_in(record: Record) -> StoredDue:
    return cast(StoredDue, record.data)


def stored_put(stored: StoredDue, over: Record | None, expires: float | None = None) -> Put:
    """Indexes the work by when a tick may next take it, and by whether it is failing."""
    fields = {}
    if stored["at"] is not None:
        leased_until = stored["lease"]["until"] if "lease" in stored else 0.0
        fields["at"] = iso_time(max(stored["at"], leased_until), exact=True)
    if "error" in stored:
        fields["failing"] = "givenUp" if stored.get("givenUp") else "retrying"
    key = due_key(stored["kind"], stored["storeId"], stored["name"])
    return Put(key, dict(stored), over, fields, expires=expires)


async def save_args(documents: DocumentStore, due: Due, args: Json) -> None:
    """Keeps a run's progress for the next one."""

    async def attempt() -> None:
        if record := await get(documents, due_key(due.kind, due.store_id, due.name)):
            await documents.commit([stored_put({**due_in(record), "args": args}, record)])

    await retrying(attempt)
