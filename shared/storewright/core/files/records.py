"""A file is a document under `files/` that points at an immutable blob.

The site lets browsers keep a `permanent` file for ever, so its address is never given other bytes.
"""

import asyncio
import hashlib
from collections.abc import Mapping
from pathlib import PurePosixPath

from storewright.api.rights import Caller
from storewright.content.documents.paths import DocPath
from storewright.content.files.names import BUNDLES, BYTES, content_type_of, file_url, files_used_by
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import require_file_rights
from storewright.core.journal import revision_key
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.blobs import BlobStore

_SHOWN = ("size", "contentType", "md5", "private", "image")


def blob_name(store_id: str, values: Json) -> str:
    return f"{store_id}/{values['blob']}"


async def store_file(
    blobs: BlobStore, store_id: str, name: str, content: bytes, content_type: str | None = None
) -> Json:
    """Save the bytes, and return the values of the document that will point at them."""

    def describe() -> Json:
        values: Json = {
            "blob": hashlib.sha256(content).hexdigest(),
            "size": len(content),
            "contentType": content_type or content_type_of(name) or BYTES,
            "md5": hashlib.md5(content, usedforsecurity=False).hexdigest(),
        }
        uses = files_used_by(DocPath("files", name), content) if values["contentType"] == "text/css" else []
        return values | ({"uses": uses} if uses else {})

    values = await asyncio.to_thread(describe)
    await blobs.put(blob_name(store_id, values), content)
    return values


def shown(path: DocPath, values: Json) -> Json:
    return {"path": str(path), "url": file_url(path), **{key: values[key] for key in _SHOWN if key in values}}


def authorise_file(caller: Caller, path: DocPath, content_type: str) -> None:
    """Refuses a name that the caller may not write, before any bytes are taken in."""
    if path.id.partition("/")[0] == BUNDLES:
        raise ApiError("invalid", f'"{BUNDLES}/" holds template bundles only. Choose another folder.')
    require_file_rights(caller, path, content_type)


def with_suffix(path: DocPath, addition: str = "", extension: str | None = None) -> DocPath:
    old = PurePosixPath(path.id).suffix
    return DocPath("files", path.id.removesuffix(old) + addition + (old if extension is None else extension))


async def last_live(view: View, path: DocPath) -> Json | None:
    """What the site serves at this address or, if that was deleted, served last."""
    prod = View(view.documents, Space(view.space.store_id, "prod"))
    record, grave = await prod.fetch([prod.space.document(path), prod.space.grave(path)])
    if grave:
        record = await prod.record(revision_key(prod.space, path, grave.data["rev"] - 1))
    return record.data["values"] if record else None


async def stage_if_free(draft: Draft, files: Mapping[DocPath, Json]) -> bool:
    """Stage them all, unless one of their names belongs, or has belonged on the site, to another file."""
    await draft.prepare(files)
    demo = draft if draft.space.env == "demo" else View(draft.documents, Space(draft.space.store_id, "demo"))
    for path, values in files.items():
        for holder in (await demo.stored(path), await draft.stored(path), await last_live(draft, path)):
            if holder and any(holder.get(key) != values.get(key) for key in ("identity", "private")):
                return False
    for path, values in files.items():
        await draft.stage(path, await draft.stored(path) or values)
    return True
