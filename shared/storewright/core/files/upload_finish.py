"""Finishes an upload: checks what has arrived, and registers it."""

import base64
import time
from contextlib import suppress
from dataclasses import replace
from typing import cast

from storewright.api.contracts import files
from storewright.api.contracts.files import FinishUploadBody, UploadedFile, WithBundle
from storewright.api.contracts.route import StoreBody
from storewright.content.documents.limits import MAX_TEXT_BYTES
from storewright.content.documents.paths import DocPath
from storewright.content.files.names import BYTES
from storewright.content.files.records import FileRecord
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.receipts import Receipt
from storewright.core.files.bundles import unpack
from storewright.core.files.intake import IncomingFile, incoming_image
from storewright.core.files.records import blob_name, store_file
from storewright.core.files.upload_start import STAGING, UPLOADS, UploadRecord, authorise_upload
from storewright.core.journal.change_set import ChangeSet
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.media.budgets import stored_bytes
from storewright.media.sniffing import HEAD_BYTES, MAX_IMAGE_BYTES, NotAnImage, image_kind
from storewright.storage.blobs import BlobFacts, BlobRemoved
from storewright.storage.records import Put, get

_ANSWER_SECONDS = 30 * 24 * 3600
# TIFF and BMP are converted only for a field. Otherwise they are originals, such as a camera's raw files.
_WEB_IMAGES = ("jpeg", "png", "gif", "webp", "avif", "heic", "svg")


async def find_upload(call: Call, upload_id: object) -> UploadRecord:
    """Finds an upload for whoever started it, and for nobody else."""
    not_found = ApiError("not_found", 'You have no upload with this "uploadId". Start one.')
    if not (isinstance(upload_id, str) and 0 < len(upload_id) <= 100 and upload_id.isascii()):
        raise not_found
    if (record := await get(call.documents, UPLOADS.key(upload_id))) is None:
        raise not_found
    upload = cast(UploadRecord, record.data)
    if upload["subject"] != call.caller.subject or call.caller.store_id not in (None, upload["storeId"]):
        raise not_found
    if upload["expires"] < time.time():
        raise ApiError("not_found", "This upload has expired. Start it again.")
    return upload


@implements(files.FINISH_UPLOAD)
async def finish(call: Call, body: FinishUploadBody) -> UploadedFile:
    receipt = Receipt.of(call.caller, body)
    if (earlier := await receipt.earlier_answer(call.view(body), UploadedFile)) is not None:
        return earlier
    upload = await _upload_here(call, body, body.upload_id)
    if "answer" not in upload:
        try:
            with suppress(BlobRemoved):
                return await _register(call, body, upload, receipt)
            # The same bytes were being removed just then. This time they are stored anew.
            return await _register(call, body, upload, receipt)
        except FileNotFoundError:
            # Either the bytes are not all there, or a twin of this request has just taken them.
            upload = await find_upload(call, body.upload_id)
    if "answer" not in upload:
        raise _incomplete(upload)
    return upload["answer"].copy()


async def taken_in(call: Call, body: StoreBody, upload_id: str, md5: str | None) -> IncomingFile:
    """Saves the blobs of an upload that has arrived, for a caller who registers it in a commit of its own."""
    upload = await _upload_here(call, body, upload_id)
    if upload["private"] or upload["bundle"] or upload["field"]:
        raise ApiError("invalid", "An upload that is private, a bundle or for a field is finished by itself.")
    staged = f"{STAGING}/{upload_id}"
    if (facts := await call.blobs.facts(staged)) is None or facts.size != upload["size"]:
        raise _incomplete(upload)
    _verify_checksum("MD5", md5, facts.md5)
    incoming = await _incoming(call, upload_id, upload, facts)
    await call.blobs.delete(staged)
    return incoming


async def _upload_here(call: Call, body: StoreBody, upload_id: str) -> UploadRecord:
    upload = await find_upload(call, upload_id)
    if (upload["storeId"], upload["env"]) != (body.store_id, body.env):
        raise ApiError("invalid", f'This upload is for {upload["env"]} of the store "{upload["storeId"]}".')
    authorise_upload(call, body.env, upload["bundle"])
    return upload


def _incomplete(upload: UploadRecord) -> ApiError:
    return ApiError(
        "conflict", f"Not all {upload['size']} bytes have arrived. Send the rest, then finish again."
    )


async def _register(
    call: Call, body: FinishUploadBody, upload: UploadRecord, receipt: Receipt
) -> UploadedFile:
    staged = f"{STAGING}/{body.upload_id}"
    if (facts := await call.blobs.facts(staged)) is None:
        raise FileNotFoundError(staged)
    _verify(facts, upload["size"], body)
    change = replace(ChangeSet.of(call.caller, body), id=body.change_id or upload["changeId"])
    outcome: UploadedFile | IncomingFile
    if upload["bundle"]:
        async with stored_bytes.reserve(facts.size):
            outcome = await unpack(call, change, upload["name"], await _read(call, staged, facts.size))
    else:
        outcome = await _incoming(call, body.upload_id, upload, facts)

    async def plan(draft: Draft) -> UploadedFile:
        key = UPLOADS.key(body.upload_id)
        record = await draft.record(key)
        if record and "answer" in record.data:
            return cast(UploadRecord, record.data)["answer"]
        answer: UploadedFile
        if isinstance(outcome, IncomingFile):
            saved = await outcome.stage(draft, upload["private"], body.alt)
            no_bundle: WithBundle = {}
            answer = {**saved, **no_bundle}
        else:
            answer = outcome
        done: UploadRecord = {**upload, "answer": answer, "expires": time.time() + _ANSWER_SECONDS}
        draft.also.append(Put(key, dict(done), record, expires=done["expires"]))
        return answer

    answer = await commit(call, change, plan, receipt=receipt, queue="files")
    await call.blobs.delete(staged)
    return answer


def _verify(facts: BlobFacts, size: int, body: FinishUploadBody) -> None:
    if facts.size != size:
        raise ApiError("invalid", f"{facts.size} bytes arrived instead of {size}. Upload the file again.")
    _verify_checksum("MD5", body.md5, facts.md5)
    _verify_checksum("CRC32C", body.crc32c, facts.crc32c)


def _verify_checksum(name: str, claimed: str | None, actual: str) -> None:
    in_base64 = base64.b64encode(bytes.fromhex(actual)).decode()
    if claimed and claimed.lower() != actual and claimed != in_base64:
        raise ApiError(
            "invalid", f"The checksum differs: what arrived has the {name} {actual}. Upload it again."
        )


async def _incoming(call: Call, upload_id: str, upload: UploadRecord, facts: BlobFacts) -> IncomingFile:
    staged = f"{STAGING}/{upload_id}"
    store_id = upload["storeId"]
    path = DocPath("files", upload["name"])
    content_type = upload["contentType"]
    warnings: list[str] = []
    is_image = image_kind(await _read(call, staged, min(facts.size, HEAD_BYTES))) in _WEB_IMAGES
    if is_image and facts.size > MAX_IMAGE_BYTES:
        warnings.append(
            f"It is over {MAX_IMAGE_BYTES // 2**20} MiB, so it is kept as it is, with its metadata."
        )
    elif is_image or upload["field"]:
        try:
            async with stored_bytes.reserve(facts.size):
                content = await _read(call, staged, facts.size)
                return await incoming_image(call.blobs, store_id, path, content, upload["field"] or {})
        except NotAnImage:
            if upload["field"]:
                raise
    if not warnings and content_type.removeprefix("image/") in _WEB_IMAGES:
        content_type = BYTES
        warnings.append("Its bytes are not an image's, whatever its name, so it is served as a download.")
    if content_type == "text/css" and facts.size <= MAX_TEXT_BYTES:
        # Read, to learn which files it needs when it is published.
        content = await _read(call, staged, facts.size)
        return IncomingFile(path, await store_file(call.blobs, store_id, path.id, content, content_type))
    identity = digest(facts.size, facts.md5, facts.crc32c)
    # Named by its checksums, so that uploading a file again does not store it twice.
    file: FileRecord = {"blob": identity, "size": facts.size, "contentType": content_type, "md5": facts.md5}
    await call.blobs.copy(staged, blob_name(store_id, file))
    return IncomingFile(path, file, warnings=warnings)


async def _read(call: Call, blob: str, length: int) -> bytes:
    return b"".join([piece async for piece in call.blobs.stream(blob, 0, length)])
