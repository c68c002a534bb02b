"""A conversation is a session that is made before its first turn, for one scope and one model."""

from storewright.ai.turns.archive import summary
from storewright.ai.turns.records import StoredSession
from storewright.ai.turns.sessions import (
    find_session,
    is_running,
    new_session,
    session_in,
    session_put,
)
from storewright.api.contracts.conversations import (
    ConversationChange,
    ConversationPage,
    ConversationSettings,
    ConversationSummary,
    NewConversation,
)
from storewright.api.cursors import Cursors
from storewright.api.rights import Caller
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.storage.chats import SESSIONS, owner_prefix
from storewright.storage.records import DocumentStore, Position, Query, Record, retrying, scan

_PAGE = 50


def settings_of(record: Record) -> ConversationSettings:
    session = session_in(record)
    choice = session.get("choice", {})
    return {
        "id": record.key.id,
        "scope": session["turn"]["mode"],
        "credentialId": choice.get("credentialId") or None,
        "modelId": choice.get("modelId") or None,
    }


def described(record: Record) -> ConversationSummary:
    return {**summary(record), **settings_of(record)}


def _changed(session: StoredSession, wanted: ConversationChange) -> StoredSession:
    choice = session.get("choice", {}).copy()
    if wanted.credential_id is not None:
        choice["credentialId"] = wanted.credential_id
    if wanted.model_id is not None:
        choice["modelId"] = wanted.model_id
    title = session["title"] if wanted.title is None else wanted.title
    return {**session, "title": title, "choice": choice}


async def create(documents: DocumentStore, caller: Caller, store_id: str, wanted: NewConversation) -> Record:
    session = _changed(new_session(store_id, "demo", caller.subject, wanted.scope, wanted.model_id), wanted)
    (record,) = await documents.commit([session_put(new_id("ses"), session, None)])
    return record


async def change(
    documents: DocumentStore, caller: Caller, session_id: str, wanted: ConversationChange
) -> Record:
    async def attempt() -> Record:
        record = await find_session(documents, caller, "demo", session_id)
        session = session_in(record)
        if is_running(session):
            raise ApiError("busy", "This conversation has a turn running. Change it when that has ended.")
        (changed,) = await documents.commit([session_put(session_id, _changed(session, wanted), record)])
        return changed

    return await retrying(attempt)


async def listed(
    documents: DocumentStore, caller: Caller, store_id: str, scopes: list[str], cursor: str | None
) -> ConversationPage:
    prefix = owner_prefix(store_id, "demo", caller.subject)
    cursors = Cursors(prefix, scopes)
    after = Position(*cursors.place(cursor, 2)) if cursor else None
    query = Query(SESSIONS, "listed", descending=True, after=after).starting_with(prefix)
    found: list[Record] = []
    async for record in scan(documents, query):
        if session_in(record)["turn"]["mode"] not in scopes:
            continue
        if len(found) == _PAGE:
            return {"conversations": list(map(described, found)), "cursor": cursors.at(*found[-1].position)}
        found.append(record)
    return {"conversations": list(map(described, found))}
