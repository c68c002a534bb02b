"""A conversation is a session that is made before its first turn, for one scope and one model."""

import time
from dataclasses import replace

from pydantic import Field

from storewright.ai.loop.state import ChatState
from storewright.ai.turns.archive import summary
from storewright.ai.turns.sessions import (
    SESSIONS,
    find_session,
    is_running,
    owner_prefix,
    saved_state,
    session_put,
)
from storewright.api.cursors import Cursors
from storewright.api.rights import Caller
from storewright.api.shapes import Shape
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Position, Query, Record, retrying, scan

_PAGE = 50


class ConversationChange(Shape):
    title: str | None = Field(default=None, max_length=200)
    # "" goes back to the operator's models.
    credential_id: str | None = Field(default=None, max_length=100)
    model_id: str | None = Field(default=None, max_length=200)


class NewConversation(ConversationChange):
    scope: str


def described(record: Record) -> Json:
    own = record.data.get("choice", {})
    named = {"id": record.key.id, "scope": record.data["turn"]["mode"]}
    return summary(record) | named | {key: own.get(key) or None for key in ("credentialId", "modelId")}


def _changed(session: Json, wanted: ConversationChange) -> Json:
    choice = wanted.model_dump(by_alias=True, include={"credential_id", "model_id"}, exclude_none=True)
    title = session["title"] if wanted.title is None else wanted.title
    return session | {"title": title, "choice": session.get("choice", {}) | choice}


async def create(documents: DocumentStore, caller: Caller, store_id: str, wanted: NewConversation) -> Record:
    now = time.time()
    session: Json = {
        "storeId": store_id,
        "env": "demo",
        "subject": caller.subject,
        "title": "",
        "created": now,
    }
    turn = {
        "number": 0,
        "started": now,
        "mode": wanted.scope,
        "model": wanted.model_id,
        "ending": {"status": "new"},
    }
    session |= {"turn": turn, "segments": [], "state": saved_state(ChatState())}
    return (await documents.commit([session_put(new_id("ses"), _changed(session, wanted), None)]))[0]


async def change(
    documents: DocumentStore, caller: Caller, session_id: str, wanted: ConversationChange
) -> Record:
    async def attempt() -> Record:
        record = await find_session(documents, caller, "demo", session_id)
        if is_running(record.data):
            raise ApiError("busy", "This conversation has a turn running. Change it when that has ended.")
        return (await documents.commit([session_put(session_id, _changed(record.data, wanted), record)]))[0]

    return await retrying(attempt)


async def listed(
    documents: DocumentStore, caller: Caller, store_id: str, scopes: list[str], cursor: str | None
) -> Json:
    prefix = owner_prefix(store_id, "demo", caller.subject)
    cursors, query = Cursors(prefix, scopes), Query(SESSIONS, "listed", descending=True).starting_with(prefix)
    found: list[Record] = []
    async for record in scan(
        documents, replace(query, after=Position(*cursors.place(cursor, 2)) if cursor else None)
    ):
        if record.data["turn"]["mode"] in scopes:
            if len(found) == _PAGE:
                return {
                    "conversations": list(map(described, found)),
                    "cursor": cursors.at(*found[-1].position),
                }
            found.append(record)
    return {"conversations": list(map(described, found))}
