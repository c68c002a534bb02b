"""A session's own record: whose it is, where its history is, and its latest turn with that turn's lease."""

import time
from collections.abc import Sequence
from dataclasses import fields
from typing import NamedTuple

from pydantic.alias_generators import to_camel

from storewright.ai.loop.state import ChatState
from storewright.ai.providers.types import Content
from storewright.ai.turns.events import Event, transcript
from storewright.api.rights import Caller
from storewright.clock import iso_time
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Key, Put, Query, Record, Shelf, get

SESSIONS = Shelf("sessions")
_STATE_KEYS = {field.name: to_camel(field.name) for field in fields(ChatState) if field.name != "contents"}


class TurnRef(NamedTuple):
    session_id: str
    number: int


def owner_prefix(store_id: str, env: str, subject: str) -> str:
    return f"{store_id}/{env}/{digest(subject)[:32]}/"


def session_put(session_id: str, data: Json, over: Record | None) -> Put:
    listed = owner_prefix(data["storeId"], data["env"], data["subject"]) + f"{data['turn']['started']:020.6f}"
    lease = {"lease": f"{data['storeId']}/{data['turn']['leaseUntil']:020.6f}"} if is_running(data) else {}
    return Put(SESSIONS.key(session_id), data, over, fields={"listed": listed, **lease})


def lapsed_sessions(store_id: str) -> Query:
    return Query(SESSIONS, "lease", f"{store_id}/", f"{store_id}/{time.time():020.6f}", limit=10)


async def find_session(documents: DocumentStore, caller: Caller, env: str | None, session_id: str) -> Record:
    """Another person's session looks the same as none."""
    record = await get(documents, SESSIONS.key(session_id[:100]))
    if (
        record is None
        or record.data["subject"] != caller.subject
        or env not in (None, record.data["env"])
        or caller.store_id not in (None, record.data["storeId"])
    ):
        raise ApiError("not_found", "You have no session with this id. Leave sessionId out to start one.")
    return record


def is_running(session: Json) -> bool:
    return session["turn"]["ending"] is None


def has_lapsed(session: Json) -> bool:
    return is_running(session) and bool(session["turn"]["leaseUntil"] < time.time())


def status_of(session: Json) -> str:
    if is_running(session):
        return "interrupted" if has_lapsed(session) else "running"
    return str(session["turn"]["ending"].get("status", "error"))


def saved_state(state: ChatState) -> Json:
    values = {key: getattr(state, name) for name, key in _STATE_KEYS.items()}
    return {key: list(value) if isinstance(value, list) else value for key, value in values.items()}


def loaded_state(saved: Json, contents: list[Content]) -> ChatState:
    return ChatState(contents, **{name: saved[key] for name, key in _STATE_KEYS.items() if key in saved})


def turn_shelf(session_id: str) -> Shelf:
    return Shelf("turns", session_id)


def turn_key(session_id: str, number: int) -> Key:
    return turn_shelf(session_id).key(f"{number:08d}")


def ended_turn_put(session_id: str, turn: Json, message: str | None, events: Sequence[Event]) -> Put:
    """The lasting account of a turn. It outlives the turn's events, and any compaction of the history."""
    account = {"turnId": turn["id"], "model": turn["model"], "startedAt": iso_time(turn["started"])}
    account |= {"number": turn["number"], "files": turn.get("files", [])}
    account |= {"message": message, "items": transcript(events), "ending": events[-1].data}
    return Put(turn_key(session_id, turn["number"]), account | {"lastEventId": events[-1].id})


def stop_key(turn_id: str) -> Key:
    """Apart from the session, so that asking for a stop never makes the turn's own saves fail."""
    return Shelf("stops").key(turn_id)
