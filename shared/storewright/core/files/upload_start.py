"""Starts resumable uploads. The bytes go straight to storage, under a name that nothing else has."""

import secrets
import time
from collections.abc import AsyncIterator
from weakref import WeakKeyDictionary

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.api.shapes import Shape
from storewright.content.files.names import BYTES, content_type_of, named_file
from storewright.core.calls import Call, Route, Routes
from storewright.core.files.images import decoded
from storewright.core.files.intake import image_field
from storewright.core.files.records import authorise_file
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.jsontext import Json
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


class UploadOptions(StoreBody):
    private: bool = False
    # Unpack this zip as a template bundle.
    bundle: bool = False
    # The image field that the picture is for.
    schema_id: str | None = Field(default=None, max_length=300)
    field: str | None = Field(default=None, max_length=300)


class StartBody(UploadOptions):
    name: str
    size: int = Field(ge=0, strict=True)
    content_type: str = Field(default="", max_length=200, pattern=r"^([\w.+-]+/[\w.+-]+ *(;.*)?)?$")


class PutBody(StoreBody):
    url: str
    content_range: str
    # In base64.
    data: str


async def checked_field(call: Call, body: UploadOptions) -> Json | None:
    """Refuses what the caller may not upload. Gives the image field's declaration, if one is named."""
    view = call.view(body)
    await view.root()
    authorise_upload(call, body.env, body.bundle)
    if body.bundle and body.field:
        raise ApiError("invalid", 'An upload is a "bundle" or is for an image "field", not both.')
    return await image_field(view, body.schema_id, body.field)


def authorise_upload(call: Call, env: str, bundle: bool) -> None:
    call.caller.require("files.write", "Uploading")
    call.caller.require_in(env)
    if bundle:
        call.caller.require("templates.write", "Uploading a template bundle")
        call.caller.require("styles.write", "Uploading a template bundle")
        call.caller.require("scripts.write", "Uploading a template bundle")


async def start(call: Call, body: StartBody, origin: str | None = None, change_id: str | None = None) -> Json:
    """`origin` is a browser's, already found to be allowed."""
    declaration, path = await checked_field(call, body), named_file(body.name)
    declared = body.content_type.partition(";")[0].strip().lower()
    content_type = content_type_of(path.id) or (declared if declared.isascii() else "") or BYTES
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
    upload = body.model_dump(by_alias=True, include={"store_id", "env", "size", "private", "bundle"})
    upload |= {"name": path.id, "contentType": content_type, "field": declaration}
    upload |= {"subject": call.caller.subject, "expires": now + UPLOAD_SECONDS}
    upload |= {"changeId": change_id or new_id("chg")}
    await call.documents.commit([Put(UPLOADS.key(upload_id), upload, expires=upload["expires"])])
    return {"uploadId": upload_id, "uploadUrl": url}


async def put(call: Call, body: PutBody) -> Json:
    """A chunk for a data folder that no server serves."""
    from storewright.storage.folder_sessions import FolderSession

    session = FolderSession.signed_as(call.blobs, call.signer, body.url.removeprefix(LOCAL_SESSIONS))
    chunk = decoded(body.data)

    async def pieces() -> AsyncIterator[bytes]:
        yield chunk

    return {"held": await session.put(body.content_range, len(chunk), pieces())}


async def address(call: Call, body: Shape) -> Json:
    return {"url": call.blobs.uploads_url}


def _check_size(size: int, limit: int, message: str) -> None:
    if size > limit:
        raise ApiError("too_large", message)


def _id_at(moment: float) -> str:
    """Ids sort by age, so abandoned uploads can be found by name."""
    return f"up_{int(moment):010x}"


async def _sweep(blobs: BlobStore) -> None:
    if (now := time.time()) - _swept.get(blobs, 0) > _SWEEP_SECONDS:
        _swept[blobs] = now
        # With a margin, for a finish that began in an upload's last moment.
        await blobs.delete_folder(STAGING, before=_id_at(now - UPLOAD_SECONDS - _SWEEP_SECONDS))


ROUTES: Routes = {
    "/project/uploads/start": Route(StartBody, "files.write", start),
    "/project/uploads/put": Route(PutBody, "files.write", put),
    "/project/uploads/address": Route(StoreBody, "files.write", address),
}
