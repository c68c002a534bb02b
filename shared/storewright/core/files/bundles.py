"""Unpacks a template bundle: the private file bundles/{name}.zip becomes the files themes/{name}/…"""

import asyncio
import re
from functools import partial
from pathlib import PurePosixPath

from storewright.api.contracts.files import UploadedFile
from storewright.api.contracts.route import Written
from storewright.content.documents.paths import DocPath
from storewright.content.files.names import BUNDLES, THEMES, file_url, named_file
from storewright.content.files.records import FileRecord
from storewright.core.calls import Call
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.files.intake import IncomingFile
from storewright.core.files.records import stage_missing, store_file
from storewright.core.journal.change_set import ChangeSet
from storewright.errors import ApiError
from storewright.media.bundles import Bundle

_PER_COMMIT = 100
_AT_ONCE = 8
# Two bundles of one name are told apart by a suffix of up to this length.
_SUFFIX = "-" * 17


async def unpack(call: Call, change: ChangeSet, name: str, content: bytes) -> UploadedFile:
    """Saves the zip and its entries, if every entry is sound. A repeat adds only what is missing."""
    store_id = change.space.store_id
    wanted = re.sub(r"[^\w-]+", "-", PurePosixPath(name).stem).strip("-")[:40] or "theme"
    bundle = await asyncio.to_thread(Bundle, content)
    for entry in bundle.names:
        try:
            named_file(f"{THEMES}/{wanted}{_SUFFIX}/{entry}")
        except ApiError as error:
            raise ApiError("invalid", f'"{entry[:200]}" cannot be unpacked. {error.message}') from None
    await asyncio.to_thread(bundle.check)

    zip_path = named_file(f"{BUNDLES}/{wanted}.zip")
    zip_file = IncomingFile(zip_path, await store_file(call.blobs, store_id, zip_path.id, content))
    answer = await commit(call, change, partial(zip_file.stage, private=True), queue="files")
    theme = PurePosixPath(answer["path"]).stem
    slots = asyncio.Semaphore(_AT_ONCE)

    async def saved(entry: str) -> tuple[DocPath, FileRecord]:
        path = named_file(f"{THEMES}/{theme}/{entry}")
        async with slots:
            unpacked = await asyncio.to_thread(bundle.read, entry)
            return path, await store_file(call.blobs, store_id, path.id, unpacked)

    for start in range(0, len(bundle.names), _PER_COMMIT):
        entries = bundle.names[start : start + _PER_COMMIT]
        files = dict(await asyncio.gather(*map(saved, entries)))
        await commit(call, change, partial(_stage_entries, files), queue="files")
    root = file_url(DocPath("files", f"{THEMES}/{theme}/"))
    return {**answer, "bundle": {"name": theme, "url": root, "files": len(bundle.names)}}


async def _stage_entries(files: dict[DocPath, FileRecord], draft: Draft) -> Written:
    await stage_missing(draft, files)
    return {}
