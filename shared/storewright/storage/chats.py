"""Where a chat's records are kept. The AI side writes them; the store side backs them up and deletes them."""

from collections.abc import Mapping
from typing import Any

from storewright.ids import digest
from storewright.storage.records import Query, Shelf

SESSIONS = Shelf("sessions")


def history_shelf(session_id: str) -> Shelf:
    return Shelf("history", session_id)


def turn_shelf(session_id: str) -> Shelf:
    return Shelf("turns", session_id)


def event_shelf(session_id: str) -> Shelf:
    return Shelf("events", session_id)


def chat_shelves(session_id: str) -> tuple[Shelf, ...]:
    """The shelves of all that a session has beside its own record."""
    return history_shelf(session_id), turn_shelf(session_id), event_shelf(session_id)


def sessions_of(store_id: str) -> Query:
    return Query(SESSIONS, "listed").starting_with(f"{store_id}/")


def owner_prefix(store_id: str, env: str, subject: str) -> str:
    return f"{store_id}/{env}/{digest(subject)[:32]}/"


def session_fields(session: Mapping[str, Any]) -> dict[str, str]:
    """The index fields of a session: for its owner's list and, while a turn runs, for its lease."""
    turn = session["turn"]
    owner = owner_prefix(session["storeId"], session["env"], session["subject"])
    fields = {"listed": f"{owner}{turn['started']:020.6f}"}
    if turn["ending"] is None:
        fields["lease"] = f"{session['storeId']}/{turn['leaseUntil']:020.6f}"
    return fields


def batch_fields(last_id: int) -> dict[str, str]:
    """The index fields of a batch of events."""
    return {"last": f"{last_id:015d}"}
