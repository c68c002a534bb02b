"""The routes that list files, read them, and write them as text."""

import asyncio
import base64
from dataclasses import replace
from typing import cast

from anyascii import anyascii

from storewright.api.contracts import files
from storewright.api.contracts.files import (
    FileBytes,
    FileContent,
    FileList,
    ListedFile,
    ListFilesBody,
    ReadBytesBody,
    ReadFileBody,
    SavedFile,
    TextOrLink,
    WriteFileBody,
)
from storewright.api.contracts.route import StoreBody
from storewright.api.cursors import Cursors
from storewright.content.documents.limits import MAX_READ_BYTES, MAX_TEXT_BYTES
from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import composed
from storewright.content.files.names import BYTES, file_path, is_text_type
from storewright.content.files.records import FileRecord
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.files.records import (
    blob_name,
    facts_of,
    saved_answer,
    stored_file,
    summary_of,
)
from storewright.core.files.texts import content_of, missing_file, stage_text
from storewright.core.space import View
from storewright.core.stored import document_in
from storewright.errors import ApiError
from storewright.jsontext import size_of
from storewright.media.texts import text_of, uploaded_text
from storewright.storage.records import Position, Query, scan

_PIECE_BYTES = 4 * 2**20
_SCANNED_AT_ONCE = 500


@implements(files.LIST_FILES)
async def list_files(call: Call, body: ListFilesBody) -> FileList:
    view = await call.edition(body)
    prefix = composed(body.prefix).lstrip("/").removeprefix("files/")
    cursors = Cursors("files", prefix)
    sought = _folded(body.search).split()
    is_filtered = sought or body.kind or body.public_only
    batch = max(body.limit + 1, _SCANNED_AT_ONCE if is_filtered else 0)
    query = Query(view.space.folder("files"), limit=batch).starting_with(prefix)
    if body.cursor:
        (last_name,) = cursors.place(body.cursor, 1)
        query = replace(query, after=Position("", last_name))
    listed: list[ListedFile] = []
    size = 0
    last_name = ""
    async for record in scan(view.documents, query):
        file = cast(FileRecord, document_in(record)["values"])
        if _is_wanted(file, body) and all(word in _folded(record.key.id) for word in sought):
            row: ListedFile = {
                **summary_of(DocPath("files", record.key.id), file),
                "rev": document_in(record)["rev"],
            }
            size += size_of(row) + 1
            if listed and (len(listed) == body.limit or size > MAX_READ_BYTES):
                return {"files": listed, "cursor": cursors.at(last_name)}
            listed.append(row)
        last_name = record.key.id
    return {"files": listed}


def _is_wanted(file: FileRecord, body: ListFilesBody) -> bool:
    kind = "image" if file["contentType"].startswith("image/") else "other"
    is_hidden = "variantOf" in file or (body.public_only and file.get("private"))
    return not is_hidden and body.kind in (None, kind)


def _folded(text: str) -> str:
    return anyascii(composed(text)).lower()


@implements(files.READ_FILE)
async def read_file(call: Call, body: ReadFileBody) -> FileContent:
    view = await _shown_view(call, body)
    path = file_path(body.path, body.store_id)
    await view.root()
    if (record := await view.record(view.space.document(path))) is None:
        raise missing_file(path)
    file = cast(FileRecord, document_in(record)["values"])
    content: TextOrLink
    if (text := await _text_in(call, body.store_id, file)) is not None:
        content = {"content": text}
    else:
        link = await call.blobs.read_link(blob_name(body.store_id, file), file["contentType"])
        content = {"downloadUrl": link}
    return {**facts_of(path, file), "rev": document_in(record)["rev"], **content}


@implements(files.READ_BYTES)
async def read_bytes(call: Call, body: ReadBytesBody) -> FileBytes:
    path = file_path(body.path, body.store_id)
    if (file := await stored_file(await _shown_view(call, body), path)) is None:
        raise missing_file(path)
    stop = min(file["size"], body.offset + _PIECE_BYTES)
    content = b""
    if body.offset < stop:
        pieces = call.blobs.stream(blob_name(body.store_id, file), body.offset, stop)
        content = b"".join([piece async for piece in pieces])
    return {**facts_of(path, file), "data": base64.b64encode(content).decode()}


@implements(files.WRITE_FILE)
async def write_file(call: Call, body: WriteFileBody) -> SavedFile:
    path = file_path(body.path, body.store_id)
    gives_both = body.content is not None and body.edits
    gives_nothing = body.content is None and not body.edits and body.private is None
    if gives_both or gives_nothing:
        raise ApiError("invalid", 'Give either "content" or "edits", or only "private".')

    async def plan(draft: Draft) -> SavedFile:
        file = await stage_text(call, draft, path, body.content, body.edits, body.private)
        answer = saved_answer(draft, path, file)
        if file.get("private") and body.env == "demo":
            live = await stored_file(call.view(body, "prod"), path)
            if live and not live.get("private"):
                answer["warning"] = "The site serves it until it is published."
        return answer

    return await commit_request(call, body, plan, path.id)


async def _text_in(call: Call, store_id: str, file: FileRecord) -> str | None:
    """Gives the file's text; None if it is too long, or is not text."""
    is_untyped = file["contentType"] == BYTES
    if file["size"] > MAX_TEXT_BYTES or not (is_untyped or is_text_type(file["contentType"])):
        return None
    content = await content_of(call, store_id, file)
    text = text_of(content) if is_untyped else await asyncio.to_thread(uploaded_text, content)
    if "\0" in text or (is_untyped and "\ufffd" in text):
        return None
    return text


async def _shown_view(call: Call, body: StoreBody) -> View:
    """Prod's own records may hold half of a publish."""
    return await call.edition(body) if body.env == "prod" else call.view(body)
