"""The routes that list files, and read and write them as text."""

import base64
from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from storewright.api.contracts.route import StoreBody, WriteBody
from storewright.api.cursors import Cursors
from storewright.content.documents.edits import apply_edits
from storewright.content.documents.limits import MAX_READ_BYTES, MAX_TEXT_BYTES
from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import composed
from storewright.content.files.names import BYTES, content_type_of, file_path, is_text_type
from storewright.core.calls import Call, Route, Routes
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import authorise
from storewright.core.files.records import authorise_file, blob_name, last_live, shown, store_file
from storewright.errors import ApiError
from storewright.jsontext import Json, size_of
from storewright.media.texts import text_of
from storewright.storage.records import Position, Query, scan


class ListBody(StoreBody):
    prefix: str = Field(default="", max_length=400)
    limit: int = Field(default=100, ge=1, le=500)
    cursor: str | None = None


class ReadBody(StoreBody):
    path: str


class BytesBody(ReadBody):
    offset: int = Field(default=0, ge=0)


class WriteFileBody(WriteBody):
    path: str
    content: str | None = None
    edits: list[tuple[str, str]] = Field(default_factory=list)
    private: bool | None = None


async def list_files(call: Call, body: ListBody) -> Json:
    view = call.view(body)
    await view.root()
    prefix = composed(body.prefix).lstrip("/").removeprefix("files/")
    cursors = Cursors("files", prefix)
    query = Query(view.space.folder("files"), limit=body.limit + 1).starting_with(prefix)
    if body.cursor:
        query = replace(query, after=Position("", *cursors.place(body.cursor, 1)))
    files: list[Json] = []
    size, last = 0, ""
    async for record in scan(call.documents, query):
        if "variantOf" not in (values := record.data["values"]):
            file = shown(DocPath("files", record.key.id), values) | {"rev": record.data["rev"]}
            file.pop("md5", None)
            size += size_of(file) + 1
            if files and (len(files) == body.limit or size > MAX_READ_BYTES):
                return {"files": files, "cursor": cursors.at(last)}
            files.append(file)
        last = record.key.id
    return {"files": files}


async def read_file(call: Call, body: ReadBody) -> Json:
    """Text comes as `content`; anything else, as a signed `downloadUrl`."""
    view, path = call.view(body), file_path(body.path, body.store_id)
    await view.root()
    if (record := await view.record(view.space.document(path))) is None:
        raise _missing(path)
    values = record.data["values"]
    file = shown(path, values) | {"rev": record.data["rev"]}
    blob, content_type = blob_name(body.store_id, values), values["contentType"]
    if values["size"] <= MAX_TEXT_BYTES and (is_text_type(content_type) or content_type == BYTES):
        text = text_of(await _content(call, body.store_id, values))
        if "\0" not in text and (content_type != BYTES or "\ufffd" not in text):
            return file | {"content": text}
    return file | {"downloadUrl": await call.blobs.read_link(blob, content_type)}


async def read_bytes(call: Call, body: BytesBody) -> Json:
    """Up to 4 MiB of a file from `offset`, as base64 `data`."""
    view, path = call.view(body), file_path(body.path, body.store_id)
    if (values := await view.stored(path)) is None:
        raise _missing(path)
    stop = min(values["size"], body.offset + 4 * 2**20)
    pieces = call.blobs.stream(blob_name(body.store_id, values), body.offset, stop)
    content = b"".join([piece async for piece in pieces]) if body.offset < stop else b""
    return shown(path, values) | {"data": base64.b64encode(content).decode()}


async def write_file(call: Call, body: WriteFileBody) -> Json:
    path = file_path(body.path, body.store_id)
    has_text = body.content is not None or bool(body.edits)
    if (body.content is not None and body.edits) or not (has_text or body.private is not None):
        raise ApiError("invalid", 'Give either "content" or "edits", or only "private".')

    async def plan(draft: Draft) -> Json:
        values = await stage_text(call, draft, path, body.content, body.edits, body.private)
        answer = shown(path, values) | {"changeId": draft.change.id}
        is_private = values.get("private") and body.env == "demo"
        if is_private and (live := await call.view(body, "prod").stored(path)):
            answer |= {} if live.get("private") else {"warning": "The site serves it until it is published."}
        return answer if draft.changed else answer | {"unchanged": True}

    return await commit_request(call, body, plan, path.id)


async def stage_text(
    call: Call,
    draft: Draft,
    path: DocPath,
    content: str | None,
    edits: Sequence[tuple[str, str]] = (),
    private: bool | None = None,
) -> Json:
    """Stages a file's new text, or only whether it is private. Returns its record's values."""
    content_type = content_type_of(path.id) or "text/plain"
    authorise_file(call.caller, path, content_type)
    await draft.root()
    authorise(draft.change, path)
    before = await draft.stored(path)
    if before is None and content is None:
        raise _missing(path)
    values = before or {}
    if content is not None or edits:
        await _check_writable(draft, path, content_type)
        text = await _edited(call, draft, values, edits) if content is None else content
        values = await store_file(call.blobs, draft.space.store_id, path.id, _encoded(text), content_type)
    private = (before or {}).get("private", False) if private is None else private
    await draft.stage(path, values := _marked(values, private))
    for url in values.get("image", {}).values():
        if isinstance(url, str) and url.startswith("/files/") and " " not in url:
            variant = file_path(url, draft.space.store_id)
            if variant != path and (other := await draft.stored(variant)):
                await draft.stage(variant, _marked(other, private))
    return values


async def _check_writable(draft: Draft, path: DocPath, content_type: str) -> None:
    if not is_text_type(content_type):
        raise ApiError("invalid", f"{path} would be {content_type}, which is not text. Upload it instead.")
    before = await draft.stored(path)
    if any(each and each.get("permanent") for each in (before, await last_live(draft, path))):
        raise ApiError(
            "conflict",
            f"{path} was uploaded, and browsers keep an uploaded file for ever. "
            "Write under another name, and link to that.",
        )


async def _edited(call: Call, draft: Draft, before: Json, edits: Sequence[tuple[str, str]]) -> str:
    if before["size"] > MAX_TEXT_BYTES:
        raise _too_large()
    try:
        old = (await _content(call, draft.space.store_id, before)).decode()
    except UnicodeDecodeError:
        raise ApiError("invalid", 'This file is not UTF-8. Write it whole, with "content".') from None
    return apply_edits({"content": old}, list(edits))["content"]


def _encoded(text: str) -> bytes:
    if len(content := text.encode()) > MAX_TEXT_BYTES:
        raise _too_large()
    return content


def _too_large() -> ApiError:
    return ApiError("too_large", f"A text file is at most {MAX_TEXT_BYTES // 2**20} MiB. Upload it.")


async def _content(call: Call, store_id: str, values: Json) -> bytes:
    if (content := await call.blobs.get(blob_name(store_id, values))) is None:
        raise ApiError("not_found", "This file's bytes are missing from storage. Upload it again.")
    return content


def _marked(values: Json, private: bool) -> Json:
    rest = {key: value for key, value in values.items() if key != "private"}
    return rest | {"private": True} if private else rest


def _missing(path: DocPath) -> ApiError:
    return ApiError(
        "not_found", f"There is no {path}. listStoreFiles shows what there is.", missing=str(path)
    )


ROUTES: Routes = {
    "/project/files/list": Route(ListBody, "store.read", list_files),
    "/project/files/read": Route(ReadBody, "store.read", read_file),
    "/project/files/bytes": Route(BytesBody, "store.read", read_bytes),
    "/project/files/write": Route(WriteFileBody, "files.write", write_file),
}
