"""A space's log: what each commit did to the records that a site is made of.

An entry has each record before and after, so a reader can move either way. Documents are named by
revision, since the journal has their values. The log is derived, and is trimmed behind the snapshots.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict, cast

from storewright.core.editions.head import Point
from storewright.core.space import Space
from storewright.jsontext import Json
from storewright.storage.records import (
    Delete,
    DocumentStore,
    Key,
    Put,
    Query,
    Shelf,
    Write,
    in_halves,
    retrying,
)

DOCUMENTS = "documents"
# Kinds with a shelf for each folder, and kinds with one shelf.
NESTED_KINDS = (DOCUMENTS, "slugs", "formerSlugs")
FLAT_KINDS = ("graves", "formerRoutes")
_ENTRIES_AT_ONCE = 50
_TRIMMED_AT_ONCE = 200


class Name(NamedTuple):
    """A logged record's key within its space."""

    kind: str
    within: str
    id: str


class LoggedWrite(TypedDict):
    name: list[str]
    # None where there was, or is, no such record.
    before: Json | None
    after: Json | None


class LogEntry(TypedDict):
    token: str
    parent: str
    writes: list[LoggedWrite]


class BrokenLog(Exception):
    """The log does not lead from the one point to the other: it has been trimmed, or is another history's."""


def place_of(space: Space, shelf: Shelf) -> str | None:
    """Where within the space the shelf is; None if its records are not in this space's log."""
    store_id, _, rest = shelf.scope.partition("/")
    env, _, within = rest.partition("/")
    is_logged = shelf.kind in NESTED_KINDS or shelf.kind in FLAT_KINDS
    return within if is_logged and store_id == space.store_id and env == space.env else None


def name_of(space: Space, key: Key) -> Name | None:
    within = place_of(space, key.shelf)
    return None if within is None else Name(key.shelf.kind, within, key.id)


def logged_writes(space: Space, writes: Sequence[Write]) -> list[LoggedWrite]:
    logged = []
    for write in writes:
        if name := name_of(space, write.key):
            before = _without_values(write.over.data) if write.over else None
            after = _without_values(write.data) if isinstance(write, Put) else None
            logged.append(LoggedWrite(name=list(name), before=before, after=after))
    return logged


def entry_put(space: Space, parent: Point, point: Point, writes: list[LoggedWrite]) -> Put:
    entry = LogEntry(token=point["token"], parent=parent["token"], writes=writes)
    return Put(_entry_key(space, point["number"]), dict(entry))


async def differences(
    documents: DocumentStore, space: Space, source: Point, target: Point
) -> dict[Name, Json | None]:
    """Each record that a commit between the two points wrote, as it is at `target`."""
    is_forward = source["number"] <= target["number"]
    earlier, later = (source, target) if is_forward else (target, source)
    numbers = range(earlier["number"] + 1, later["number"] + 1)
    token = earlier["token"]
    found: dict[Name, Json | None] = {}
    for start in range(0, len(numbers), _ENTRIES_AT_ONCE):
        keys = [_entry_key(space, number) for number in numbers[start : start + _ENTRIES_AT_ONCE]]
        for record in await documents.get_many(keys):
            if record is None or record.data["parent"] != token:
                raise BrokenLog
            entry = cast(LogEntry, record.data)
            token = entry["token"]
            for write in entry["writes"]:
                if is_forward:
                    found[Name(*write["name"])] = write["after"]
                else:
                    found.setdefault(Name(*write["name"]), write["before"])
    if token != later["token"]:
        raise BrokenLog
    return found


async def trim(documents: DocumentStore, space: Space, up_to: int) -> None:
    """Deletes the entries that lead to the point of this number."""
    query = Query(space.shelf("log"), high=_entry_key(space, up_to).id, limit=_TRIMMED_AT_ONCE)

    async def delete_some() -> bool:
        records = await documents.query(query)
        await in_halves([Delete(record) for record in records], documents.commit)
        return len(records) == _TRIMMED_AT_ONCE

    while await retrying(delete_some):
        pass


def _entry_key(space: Space, number: int) -> Key:
    return space.shelf("log").key(f"{number:012d}")


def _without_values(data: Json) -> Json:
    return {key: value for key, value in data.items() if key != "values"}
