"""Past sessions: list, replay, delete."""

from functools import partial

from storewright.ai.turns.events import event_shelf
from storewright.ai.turns.segments import history_shelf
from storewright.ai.turns.sessions import (
    SESSIONS,
    find_session,
    is_running,
    owner_prefix,
    status_of,
    turn_shelf,
)
from storewright.api.cursors import Cursors
from storewright.api.rights import Caller
from storewright.clock import iso_time
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Delete, DocumentStore, Position, Query, Record, in_halves, retrying

_TURNS_PER_PAGE = 50


async def list_sessions(
    documents: DocumentStore, caller: Caller, env: str, store_id: str, limit: int, cursor: str | None
) -> Json:
    caller.require_store(store_id)
    prefix = owner_prefix(store_id, env, caller.subject)
    cursors = Cursors(prefix)
    after = Position(*cursors.place(cursor, 2)) if cursor else None
    query = Query(SESSIONS, "listed", descending=True, after=after, limit=limit + 1)
    records = await documents.query(query.starting_with(prefix))
    page: Json = {"sessions": [summary(record) for record in records[:limit]]}
    return page | ({"cursor": cursors.at(*records[-2].position)} if len(records) > limit else {})


async def replay(documents: DocumentStore, session: Record, cursor: str | None) -> Json:
    """The ended turns, oldest first. A running turn is named, and its events route has the rest."""
    cursors = Cursors(session.key.id)
    after = Position("", *cursors.place(cursor, 1)) if cursor else None
    records = await documents.query(Query(turn_shelf(session.key.id), after=after, limit=_TURNS_PER_PAGE + 1))
    page = summary(session) | {"turns": [record.data for record in records[:_TURNS_PER_PAGE]]}
    page |= {"cursor": cursors.at(records[-2].key.id)} if len(records) > _TURNS_PER_PAGE else {}
    turn = session.data["turn"]
    page |= {"toolRequest": asked} if (asked := session.data["state"].get("toolRequest")) else {}
    if is_running(session.data):
        return page | {"running": {"turnId": turn["id"], "message": turn["message"]}}
    return page | ({"pending": pending} if (pending := session.data["state"]["pending"]) else {})


async def delete_session(documents: DocumentStore, caller: Caller, env: str, session_id: str) -> Json:
    async def remove_session() -> None:
        record = await find_session(documents, caller, env, session_id)
        if is_running(record.data):
            raise ApiError("busy", "This session has a turn running. Stop it first.")
        await documents.commit([Delete(record)])

    async def remove_some(query: Query) -> bool:
        if records := await documents.query(query):
            await in_halves([Delete(record) for record in records], documents.commit)
        return bool(records)

    await retrying(remove_session)
    for shelf in (history_shelf(session_id), turn_shelf(session_id), event_shelf(session_id)):
        while await retrying(partial(remove_some, Query(shelf))):
            pass
    return {"deleted": session_id}


def summary(record: Record) -> Json:
    session, turn = record.data, record.data["turn"]
    return {
        "sessionId": record.key.id,
        "storeId": session["storeId"],
        "title": session["title"],
        "mode": turn["mode"],
        "model": turn["model"],
        "status": status_of(session),
        "createdAt": iso_time(session["created"]),
        "updatedAt": iso_time(turn["started"]),
    }
