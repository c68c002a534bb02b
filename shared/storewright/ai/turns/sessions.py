"""A session's own record: whose it is, where its history is, and its latest turn with that turn's lease."""

import time
from collections.abc import Sequence
from dataclasses import fields
from typing import NamedTuple, cast

from pydantic.alias_generators import to_camel

from storewright.ai.loop.state import ChatState
from storewright.ai.providers.types import Content
from storewright.ai.turns.events import Event, transcript
from storewright.ai.turns.records import SavedState, StoredSession, StoredTurn
from storewright.api.contracts.events import LastEvent
from storewright.api.contracts.turns import EndedTurn, SessionStatus
from storewright.api.rights import Caller
from storewright.clock import iso_time
from storewright.errors import ApiError
from storewright.storage.chats import SESSIONS, session_fields, turn_shelf
from storewright.storage.records import DocumentStore, Key, Put, Query, Record, Shelf, get

_STATE_KEYS = {field.name: to_camel(field.name) for field in fields(ChatState) if field.name != "contents"}


class TurnRef(NamedTuple):
    session_id: str
    number: int


def new_session(store_id: str, env: str, subject: str, mode: str, model: str | None) -> StoredSession:
    """A session that has had no turn."""
    now = time.time()
    return {
        "storeId": store_id,
        "env": env,
        "subject": subject,
        "title": "",
        "created": now,
        "turn": {"number": 0, "started": now, "mode": mode, "model": model, "ending": {"status": "new"}},
        "segments": [],
        "state": saved_state(ChatState()),
    }


def session_in(record: Record) -> StoredSession:
    return cast(StoredSession, record.data)


def ended_turn_in(record: Record) -> EndedTurn:
    return cast(EndedTurn, record.data)


def latest_turn(record: Record) -> TurnRef:
    return TurnRef(record.key.id, session_in(record)["turn"]["number"])


def session_put(session_id: str, session: StoredSession, over: Record | None) -> Put:
    return Put(SESSIONS.key(session_id), dict(session), over, fields=session_fields(session))


def lapsed_sessions(store_id: str) -> Query:
    return Query(SESSIONS, "lease", f"{store_id}/", f"{store_id}/{time.time():020.6f}", limit=10)


async def find_session(documents: DocumentStore, caller: Caller, env: str | None, session_id: str) -> Record:
    """Finds the caller's session. Another person's looks the same as none."""
    record = await get(documents, SESSIONS.key(session_id[:100]))
    if record is None or not _is_callers(session_in(record), caller, env):
        raise ApiError("not_found", "You have no session with this id. Leave sessionId out to start one.")
    return record


def _is_callers(session: StoredSession, caller: Caller, env: str | None) -> bool:
    return (
        session["subject"] == caller.subject
        and env in (None, session["env"])
        and caller.store_id in (None, session["storeId"])
    )


def is_running(session: StoredSession) -> bool:
    return session["turn"]["ending"] is None


def has_lapsed(session: StoredSession) -> bool:
    return is_running(session) and session["turn"]["leaseUntil"] < time.time()


def status_of(session: StoredSession) -> SessionStatus:
    ending = session["turn"]["ending"]
    if ending is None:
        return "interrupted" if has_lapsed(session) else "running"
    if "error" in ending:
        return "error"
    return ending["status"]


def saved_state(state: ChatState) -> SavedState:
    saved = {}
    for name, key in _STATE_KEYS.items():
        value = getattr(state, name)
        # A list is copied, since the loop goes on adding to it.
        saved[key] = list(value) if isinstance(value, list) else value
    return cast(SavedState, saved)


def loaded_state(saved: SavedState, contents: list[Content]) -> ChatState:
    state = ChatState(contents)
    for name, key in _STATE_KEYS.items():
        if key in saved:
            setattr(state, name, saved.get(key))
    return state


def turn_key(session_id: str, number: int) -> Key:
    return turn_shelf(session_id).key(f"{number:08d}")


def ended_turn_put(
    session_id: str, turn: StoredTurn, events: Sequence[Event], ending: LastEvent, last_id: int
) -> Put:
    account: EndedTurn = {
        **turn.get("opening", {}),
        "turnId": turn["id"],
        "model": turn["model"],
        "startedAt": iso_time(turn["started"]),
        "number": turn["number"],
        "files": turn.get("files", []),
        "message": turn["message"],
        "items": transcript(events),
        "ending": ending,
        "lastEventId": last_id,
    }
    return Put(turn_key(session_id, turn["number"]), dict(account))


def as_ended(turn: StoredTurn, ending: LastEvent) -> StoredTurn:
    """The turn as its session keeps it from now on. Its account has its message and usage."""
    return {**turn, "ending": ending, "message": None, "opening": {}, "usage": []}


def stop_key(turn_id: str) -> Key:
    """A stop is kept apart from the session, so that asking for one never makes the turn's own saves fail."""
    return Shelf("stops").key(turn_id)
