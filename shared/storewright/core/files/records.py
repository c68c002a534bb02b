"""Saves a file's bytes, describes its record, and finds it a name that is free.

The site lets browsers keep a `permanent` file for ever, so its address is never given other bytes.
"""

import asyncio
import hashlib
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, cast

from storewright.api.rights import Caller
from storewright.content.documents.paths import DocPath
from storewright.content.files.names import BUNDLES, BYTES, content_type_of, file_url, files_used_by
from storewright.content.files.records import FileRecord
from storewright.core.commits.permissions import require_file_rights
from storewright.core.journal.reading import find_revision
from storewright.core.space import Space, View
from storewright.core.stored import deletion_in, document_in
from storewright.errors import ApiError
from storewright.storage.blobs import BlobStore

if TYPE_CHECKING:
    from storewright.api.contracts.files import FileChange, FileFacts, FileSummary, SavedFile
    from storewright.core.commits.draft import Draft

# Stands for a permanent file that has been purged. No upload is the same as it, so its address stays taken.
_PURGED = FileRecord(blob="", size=0, contentType=BYTES, md5="", permanent=True, identity="purged")


def blob_name(store_id: str, file: FileRecord) -> str:
    return f"{store_id}/{file['blob']}"


async def stored_file(view: View, path: DocPath) -> FileRecord | None:
    return cast(FileRecord | None, await view.stored(path))


async def store_file(
    blobs: BlobStore, store_id: str, name: str, content: bytes, content_type: str | None = None
) -> FileRecord:
    """Saves the bytes, and gives the record that will point at them."""

    def describe() -> FileRecord:
        file: FileRecord = {
            "blob": hashlib.sha256(content).hexdigest(),
            "size": len(content),
            "contentType": content_type or content_type_of(name) or BYTES,
            "md5": hashlib.md5(content, usedforsecurity=False).hexdigest(),
        }
        if file["contentType"] == "text/css" and (uses := files_used_by(DocPath("files", name), content)):
            file["uses"] = uses
        return file

    file = await asyncio.to_thread(describe)
    await blobs.put(blob_name(store_id, file), content)
    return file


def summary_of(path: DocPath, file: FileRecord) -> "FileSummary":
    summary: FileSummary = {
        "path": str(path),
        "url": file_url(path),
        "size": file["size"],
        "contentType": file["contentType"],
    }
    if "private" in file:
        summary["private"] = file["private"]
    if "image" in file:
        summary["image"] = file["image"]
    return summary


def facts_of(path: DocPath, file: FileRecord) -> "FileFacts":
    return {**summary_of(path, file), "md5": file["md5"]}


def saved_answer(draft: "Draft", path: DocPath, file: FileRecord) -> "SavedFile":
    change: FileChange = {"changeId": draft.change.id}
    if not draft.changed:
        change["unchanged"] = True
    return {**facts_of(path, file), **change}


def authorise_file(caller: Caller, path: DocPath, content_type: str) -> None:
    """Refuses a name that the caller may not write, before any bytes are taken in."""
    if path.id.partition("/")[0] == BUNDLES:
        raise ApiError("invalid", f'"{BUNDLES}/" holds template bundles only. Choose another folder.')
    require_file_rights(caller, path, content_type)


def with_suffix(path: DocPath, addition: str = "", extension: str | None = None) -> DocPath:
    """Adds to the end of a file's stem, and may replace its extension."""
    old_extension = PurePosixPath(path.id).suffix
    if extension is None:
        extension = old_extension
    return DocPath("files", path.id.removesuffix(old_extension) + addition + extension)


async def last_live(view: View, path: DocPath) -> FileRecord | None:
    """Gives the file that the site serves at this address or, if that was deleted, served last."""
    prod = View(view.documents, Space(view.space.store_id, "prod"))
    record, deletion = await prod.fetch([prod.space.document(path), prod.space.deletion(path)])
    if deletion is None:
        return cast(FileRecord, document_in(record)["values"]) if record else None
    last = await find_revision(prod, path, deletion_in(deletion)["rev"] - 1)
    if last and last.get("wasPermanent"):
        return _PURGED.copy()
    return cast(FileRecord | None, last["values"]) if last else None


async def stage_if_free(draft: "Draft", files: Mapping[DocPath, FileRecord]) -> bool:
    """Stages all the files, unless one's name belongs, or has belonged on the site, to another file."""
    await draft.prepare(files)
    demo = draft if draft.space.env == "demo" else View(draft.documents, Space(draft.space.store_id, "demo"))
    for path, file in files.items():
        holders = (
            await stored_file(demo, path),
            await stored_file(draft, path),
            await last_live(draft, path),
        )
        if any(holder and not _is_same_upload(holder, file) for holder in holders):
            return False
    await stage_missing(draft, files)
    return True


async def stage_missing(draft: "Draft", files: Mapping[DocPath, FileRecord]) -> None:
    """Stages each file that is not there. One that is there stays as it is."""
    await draft.prepare(files)
    for path, file in files.items():
        await draft.stage(path, await draft.stored(path) or dict(file))


def _is_same_upload(one: FileRecord, other: FileRecord) -> bool:
    return one.get("identity") == other.get("identity") and one.get("private") == other.get("private")
