"""The files that an import copies. Their bytes are kept one by one, and their records saved together."""

from typing import cast

from storewright.api.contracts import importing as routes
from storewright.api.contracts.importing import (
    FindFilesBody,
    FoundFiles,
    KeepFileBody,
    KeptFile,
    SavedCopy,
    SavedFiles,
    SaveFilesBody,
)
from storewright.content.documents.paths import DocPath
from storewright.content.files.names import named_file
from storewright.content.files.records import FileRecord
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.files.images import decoded
from storewright.core.files.intake import IncomingFile, incoming_image
from storewright.core.files.records import authorise_file, summary_of
from storewright.core.files.upload_finish import taken_in
from storewright.core.importing.records import IMPORT, RunningImport, asked_of, progress_of
from storewright.core.journal.change_set import ChangeSet
from storewright.core.lookahead import looking_ahead
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.media.budgets import stored_bytes
from storewright.storage.records import DocumentStore

# A picture is given the extension of what its bytes turn out to be.
_EXTENSIONS = ("", ".jpg", ".png", ".gif", ".webp", ".avif", ".svg")
_KEPT_SECONDS = 3600


@implements(routes.FIND_FILES)
async def find_files(call: Call, body: FindFilesBody) -> FoundFiles:
    view = call.view(body)
    names = {named_file(name + extension): name for name in body.names for extension in _EXTENSIONS}
    await view.fetch(map(view.space.document, names))
    values = {}
    for path, name in names.items():
        if file := await view.stored(path):
            summary = summary_of(path, cast(FileRecord, file))
            values[name] = _value_of(summary["url"], summary.get("image"))
    return {"values": values}


@implements(routes.KEEP_FILE)
async def keep_file(call: Call, body: KeepFileBody) -> KeptFile:
    if body.upload_id:
        incoming = await taken_in(call, body, body.upload_id, body.md5)
    else:
        path = named_file(body.name)
        authorise_file(call.caller, path, "image/*")
        async with stored_bytes.reserve(len(body.data)):
            incoming = await incoming_image(call.blobs, body.store_id, path, decoded(body.data), {})
    claims = {
        "name": incoming.path.id,
        "file": incoming.file,
        "isImage": incoming.is_image,
        "size": incoming.size,
    }
    return {"kept": call.signer.sign(_purpose(body.store_id), claims, _KEPT_SECONDS)}


@implements(routes.SAVE_FILES)
async def save_files(call: Call, body: SaveFilesBody) -> SavedFiles:
    files = [_kept_file(call, body.store_id, kept) for kept in body.kept]

    async def plan(draft: Draft) -> SavedFiles:
        running = await RunningImport.of(draft, body)
        if running.job["status"] != "running" or asked_of(running.job)["isDry"]:
            return {**progress_of(running.job), "copies": []}

        async def stage_all(documents: DocumentStore) -> tuple[Draft, list[SavedCopy]]:
            trial = draft.over(documents)
            return trial, [await _staged_copy(trial, file) for file in files]

        trial, copies = await looking_ahead(draft, stage_all)
        draft.changed = trial.changed
        return {**running.advance(0, {"filesCopied": len(draft.changed)}), "copies": copies}

    return await commit(call, ChangeSet.of(call.caller, body), plan, queue=IMPORT)


async def _staged_copy(draft: Draft, file: IncomingFile) -> SavedCopy:
    try:
        saved = await file.stage(draft)
    except ApiError as error:
        if error.status >= 500:
            raise
        return {"fault": error.message}
    return {"value": _value_of(saved["url"], saved.get("image"))}


def _value_of(url: str, image: Json | None) -> Json:
    return {key: value for key, value in image.items() if key != "alt"} if image else {"src": url}


def _purpose(store_id: str) -> str:
    return f"imported file of {store_id}"


def _kept_file(call: Call, store_id: str, kept: str) -> IncomingFile:
    if (claims := call.signer.verify(_purpose(store_id), kept)) is None:
        raise ApiError(
            "invalid", "This file was not kept for this store within the last hour. Send it again."
        )
    size = tuple(claims["size"]) if claims["size"] else None
    return IncomingFile(DocPath("files", claims["name"]), claims["file"], claims["isImage"], size)
