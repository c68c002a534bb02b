"""Past sessions: list, replay, delete."""

import re
from functools import partial

from storewright.ai.turns.sessions import (
    ended_turn_in,
    find_session,
    is_running,
    session_in,
    status_of,
)
from storewright.api.contracts.turns import (
    DeletedSession,
    SessionPage,
    SessionReplay,
    SessionsQuery,
    SessionSummary,
    SessionTurns,
)
from storewright.api.cursors import Cursors
from storewright.api.rights import Caller
from storewright.clock import iso_time
from storewright.content.files.names import attachment_blob
from storewright.errors import ApiError
from storewright.media.sniffing import image_kind
from storewright.storage.blobs import BlobStore
from storewright.storage.chats import SESSIONS, chat_shelves, owner_prefix, turn_shelf
from storewright.storage.records import Delete, DocumentStore, Position, Query, Record, in_halves, retrying

_TURNS_PER_PAGE = 50


async def list_sessions(
    documents: DocumentStore, caller: Caller, env: str, asked: SessionsQuery
) -> SessionPage:
    caller.require_store(asked.store_id)
    prefix = owner_prefix(asked.store_id, env, caller.subject)
    cursors = Cursors(prefix)
    after = Position(*cursors.place(asked.cursor, 2)) if asked.cursor else None
    query = Query(SESSIONS, "listed", descending=True, after=after, limit=asked.limit + 1)
    records = await documents.query(query.starting_with(prefix))
    page: SessionPage = {"sessions": [summary(record) for record in records[: asked.limit]]}
    if len(records) > asked.limit:
        page["cursor"] = cursors.at(*records[-2].position)
    return page


async def replay(documents: DocumentStore, record: Record, cursor: str | None) -> SessionReplay:
    session = session_in(record)
    cursors = Cursors(record.key.id)
    after = Position("", *cursors.place(cursor, 1)) if cursor else None
    accounts = await documents.query(Query(turn_shelf(record.key.id), after=after, limit=_TURNS_PER_PAGE + 1))
    turns = [ended_turn_in(account) for account in accounts[:_TURNS_PER_PAGE]]
    page: SessionTurns = {"turns": turns}
    if len(accounts) > _TURNS_PER_PAGE:
        page["cursor"] = cursors.at(accounts[-2].key.id)
    if tool_request := session["state"].get("toolRequest"):
        page["toolRequest"] = tool_request
    if is_running(session):
        turn = session["turn"]
        page["running"] = {
            **turn.get("opening", {}),
            "turnId": turn["id"],
            "message": turn["message"],
            "files": turn.get("files", []),
        }
    elif card := session["state"]["pending"]:
        page["pending"] = card
    return {**summary(record), **page}


async def read_picture(blobs: BlobStore, record: Record, name: str) -> tuple[bytes, str]:
    """A picture of this session, and its media type."""
    blob = attachment_blob(session_in(record)["storeId"], f"{record.key.id}/{name}")
    content = await blobs.get(blob) if re.fullmatch("[0-9a-f]{32}", name) else None
    kind = image_kind(content) if content else None
    if content is None or kind in (None, "svg"):
        raise ApiError("not_found", "This session has no such picture.")
    return content, f"image/{kind}"


async def delete_session(
    documents: DocumentStore, caller: Caller, env: str, session_id: str
) -> DeletedSession:
    async def remove_session() -> None:
        record = await find_session(documents, caller, env, session_id)
        if is_running(session_in(record)):
            raise ApiError("busy", "This session has a turn running. Stop it first.")
        await documents.commit([Delete(record)])

    async def remove_some(query: Query) -> bool:
        if records := await documents.query(query):
            await in_halves([Delete(record) for record in records], documents.commit)
        return bool(records)

    await retrying(remove_session)
    for shelf in chat_shelves(session_id):
        while await retrying(partial(remove_some, Query(shelf))):
            pass
    return {"deleted": session_id}


def summary(record: Record) -> SessionSummary:
    session = session_in(record)
    turn = session["turn"]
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
