"""Starts resumable uploads. The bytes go straight to storage, under a name that nothing else has."""

import secrets
import time
from collections.abc import AsyncIterator
from typing import NotRequired, TypedDict
from weakref import WeakKeyDictionary

from storewright.api.contracts import files
from storewright.api.contracts.files import (
    PutChunkBody,
    StartedUpload,
    StartUploadBody,
    UploadedFile,
    UploadOptions,
    UploadProgress,
    UploadsAddress,
)
from storewright.api.contracts.route import StoreBody
from storewright.content.documents.paths import Env
from storewright.content.fields.records import ValueDeclaration
from storewright.content.files.names import BYTES, content_type_of, named_file
from storewright.core.calls import Call, implements
from storewright.core.files.records import authorise_file
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.media.bundles import MAX_ZIP_BYTES
from storewright.media.sniffing import MAX_IMAGE_BYTES
from storewright.net.resumable import LOCAL_SESSIONS, MAX_UPLOAD_BYTES
from storewright.storage.blobs import BlobStore
from storewright.storage.records import Put, Shelf

UPLOADS = Shelf("uploads")
# No store's id has an underscore.
STAGING = "_uploads"
UPLOAD_SECONDS = 24 * 3600
_SWEEP_SECONDS = 3600
_swept: WeakKeyDictionary[BlobStore, float] = WeakKeyDictionary()


class UploadRecord(TypedDict):
    """An upload that was started. It gains its `answer` when it is finished."""

    storeId: str
    env: Env
    private: bool
    bundle: bool
    size: int
    name: str
    contentType: str
    # The image field that the picture is for.
    field: ValueDeclaration | None
    subject: str
    expires: float
    changeId: str
    answer: NotRequired[UploadedFile]


async def checked_field(call: Call, body: UploadOptions) -> ValueDeclaration | None:
    """Refuses what the caller may not upload. Gives the image field's declaration, if one is named."""
    view = call.view(body)
    await view.root()
    authorise_upload(call, body.env, body.bundle)
    if body.bundle and body.field:
        raise ApiError("invalid", 'An upload is a "bundle" or is for an image "field", not both.')
    if body.schema_id is None and body.field is None:
        return None
    from storewright.core.files.intake import image_field

    return await image_field(view, body.schema_id, body.field)


def authorise_upload(call: Call, env: str, bundle: bool) -> None:
    """Checks all the rights to upload, since the uploads function does not go through the gateway."""
    call.caller.require("files.write", "Uploading")
    call.caller.require_in(env)
    if bundle:
        call.caller.require("templates.write", "Uploading a template bundle")
        call.caller.require("styles.write", "Uploading a template bundle")
        call.caller.require("scripts.write", "Uploading a template bundle")


@implements(files.START_UPLOAD)
async def start_through_core(call: Call, body: StartUploadBody) -> StartedUpload:
    return await start(call, body)


async def start(
    call: Call, body: StartUploadBody, origin: str | None = None, change_id: str | None = None
) -> StartedUpload:
    """Opens an upload. `origin` is a browser's, already found to be allowed."""
    declaration = await checked_field(call, body)
    path = named_file(body.name)
    content_type = content_type_of(path.id) or _declared_type(body.content_type)
    if not body.bundle:
        authorise_file(call.caller, path, content_type)
    _check_size(body.size, MAX_UPLOAD_BYTES, "An upload is at most 1 GiB.")
    if body.bundle:
        _check_size(body.size, MAX_ZIP_BYTES, f"A template bundle is at most {MAX_ZIP_BYTES // 2**20} MiB.")
    if declaration:
        _check_size(body.size, MAX_IMAGE_BYTES, f"An image is at most {MAX_IMAGE_BYTES // 2**20} MiB.")

    await _sweep(call.blobs)
    now = time.time()
    upload_id = _id_at(now) + secrets.token_hex(12)
    url = await call.blobs.open_upload(f"{STAGING}/{upload_id}", body.size, origin, UPLOAD_SECONDS)
    upload: UploadRecord = {
        "storeId": body.store_id,
        "env": body.env,
        "private": body.private,
        "bundle": body.bundle,
        "size": body.size,
        "name": path.id,
        "contentType": content_type,
        "field": declaration,
        "subject": call.caller.subject,
        "expires": now + UPLOAD_SECONDS,
        "changeId": change_id or new_id("chg"),
    }
    await call.documents.commit([Put(UPLOADS.key(upload_id), dict(upload), expires=upload["expires"])])
    return {"uploadId": upload_id, "uploadUrl": url}


@implements(files.PUT_CHUNK)
async def put_chunk(call: Call, body: PutChunkBody) -> UploadProgress:
    from storewright.core.files.images import decoded
    from storewright.storage.folder_sessions import FolderSession

    session = FolderSession.signed_as(call.blobs, call.signer, body.url.removeprefix(LOCAL_SESSIONS))
    chunk = decoded(body.data)

    async def pieces() -> AsyncIterator[bytes]:
        yield chunk

    return {"held": await session.put(body.content_range, len(chunk), pieces())}


@implements(files.READ_UPLOADS_ADDRESS)
async def read_address(call: Call, body: StoreBody) -> UploadsAddress:
    return {"url": call.blobs.uploads_url}


def _declared_type(header: str) -> str:
    declared = header.partition(";")[0].strip().lower()
    return declared if declared and declared.isascii() else BYTES


def _check_size(size: int, limit: int, message: str) -> None:
    if size > limit:
        raise ApiError("too_large", message)


def _id_at(moment: float) -> str:
    """Ids sort by age, so abandoned uploads can be found by name."""
    return f"up_{int(moment):010x}"


async def _sweep(blobs: BlobStore) -> None:
    """Deletes the bytes of abandoned uploads, at most once in a while."""
    now = time.time()
    if now - _swept.get(blobs, 0) > _SWEEP_SECONDS:
        _swept[blobs] = now
        # With a margin, for a finish that began in an upload's last moment.
        await blobs.delete_folder(STAGING, before=_id_at(now - UPLOAD_SECONDS - _SWEEP_SECONDS))
