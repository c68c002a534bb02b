"""A store's chats, out of it and into another store."""

import json
import re
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress

from storewright.api.contracts.backups import BackupLine
from storewright.content.files.names import attachment_blob
from storewright.core.commits.receipts import receipt_key
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json, encode
from storewright.storage.blobs import BlobStore
from storewright.storage.chats import (
    SESSIONS,
    batch_fields,
    event_shelf,
    history_shelf,
    session_fields,
    turn_shelf,
)
from storewright.storage.records import DocumentStore, Key, Put, Query, Record, Shelf, scan

CHAT_KINDS = ("sessions", "history", "turns", "events")
_SESSION_ID = re.compile(r"ses_[0-9a-f]{20}")
# A segment of a history may be most of a megabyte.
_AT_ONCE = 20
# More calls than a model makes in one step.
_CALLS_IN_A_STEP = 128
_EVENTS_SECONDS = 24 * 3600


async def chat_records(documents: DocumentStore, session: Record) -> AsyncIterator[Record]:
    """The session's own record, and then those that it needs to open and to go on."""
    yield session
    session_id = session.key.id
    shelves = [history_shelf(session_id), turn_shelf(session_id)]
    if session.data["turn"]["ending"] is None:
        # A running turn has no account yet. Its events are all that tells what it has done.
        shelves.append(event_shelf(session_id))
    for shelf in shelves:
        async for record in scan(documents, Query(shelf, limit=_AT_ONCE)):
            yield record
    if session.data["turn"].get("inStep") is False:
        for receipt in filter(None, await documents.get_many(_open_calls_receipts(session.data))):
            yield receipt


def _open_calls_receipts(session: Json) -> list[Key]:
    """Without these, a restored turn that was cut off among its calls would make a write twice."""
    space = Space(session["storeId"], session["env"])
    step = f"{session['state']['changeId']}:{session['state']['steps']}"
    return [receipt_key(space, session["subject"], f"{step}:{place}") for place in range(_CALLS_IN_A_STEP)]


async def copy_attachments(blobs: BlobStore, store_id: str, session_id: str, folder: str) -> None:
    """Copies a chat's attachments, which go at once if the chat is deleted, to `{folder}/{session}-{id}`."""
    for name in await blobs.names(attachment_blob(store_id, session_id)):
        with suppress(FileNotFoundError):
            await blobs.copy(name, f"{folder}/{session_id}-{name.rpartition('/')[2]}")


def restored_session_id(session_id: str, old_id: str, store_id: str) -> str:
    """All stores' sessions share one shelf, so those of a copy need ids of their own."""
    if not _SESSION_ID.fullmatch(session_id):
        raise ValueError(session_id)
    return session_id if store_id == old_id else f"ses_{digest(store_id, session_id)[:20]}"


def restored_chat(line: BackupLine, old_id: str, store_id: str) -> Put:
    kind = line["kind"]
    old_session_id = line["id"] if kind == "sessions" else line["within"]
    session_id = restored_session_id(old_session_id, old_id, store_id)
    # A history tells the model its attachments' addresses, which have the session's id.
    data = json.loads(encode(line["data"]).replace(old_session_id.encode(), session_id.encode()))
    # Forced into the chat's own folder, so that an edited backup cannot name another store's blob.
    for file in _attached(kind, data):
        file["blob"] = attachment_blob(store_id, f"{session_id}/{file['blob'].rpartition('/')[2]}")
    if kind == "sessions":
        _move(data, store_id)
        return Put(SESSIONS.key(session_id), data, fields=session_fields(data))
    key = Shelf(kind, session_id).key(line["id"])
    if kind == "events":
        fields = batch_fields(data["events"][-1][0])
        return Put(key, data, fields=fields, expires=time.time() + _EVENTS_SECONDS)
    return Put(key, data)


def _attached(kind: str, data: Json) -> list[Json]:
    """Each thing in a chat's record that names a blob."""
    files: list[Json] = []
    parts: list[Json] = []
    if kind == "sessions":
        files = data["turn"].get("files", [])
        parts = data["state"].get("pictures", [])
    elif kind == "turns":
        files = data.get("files", [])
    elif kind == "history":
        parts = [part for content in data["contents"] for part in content["parts"]]
    return files + [rendition for part in parts for rendition in part.get("attachment", [])]


def _move(session: Json, store_id: str) -> None:
    """Makes the session the store's, without what stays behind: its person's keys, and its running turn."""
    session["storeId"] = store_id
    turn = session["turn"]
    turn.pop("credentialId", None)
    if session.get("choice", {}).get("credentialId"):
        del session["choice"]
    if turn["ending"] is None:
        # Whoever next opens it finds it interrupted. What it used is the original's to pay for.
        turn["leaseUntil"] = 0
        turn["usage"] = []


def sessions_behind(keys: Iterable[Key]) -> set[Key]:
    """The keys of the sessions that any of these records are, or belong to."""
    chats = (key for key in keys if key.shelf.kind in CHAT_KINDS)
    return {key if key.shelf == SESSIONS else SESSIONS.key(key.shelf.scope) for key in chats}


def require_own_session(session: Json | None, store_id: str) -> None:
    if session is None or session["storeId"] != store_id:
        raise ApiError("invalid", "This backup holds part of a chat that is not its store's.")
