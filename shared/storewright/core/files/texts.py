"""Stages a text file: its new text, or only whether it is private."""

from collections.abc import Sequence

from storewright.content.documents.edits import apply_edits
from storewright.content.documents.limits import MAX_TEXT_BYTES
from storewright.content.documents.paths import DocPath
from storewright.content.files.names import content_type_of, file_path, is_text_type
from storewright.content.files.records import FileRecord
from storewright.core.calls import Call
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import authorise
from storewright.core.files.records import authorise_file, blob_name, last_live, store_file, stored_file
from storewright.errors import ApiError


async def stage_text(
    call: Call,
    draft: Draft,
    path: DocPath,
    content: str | None,
    edits: Sequence[tuple[str, str]] = (),
    private: bool | None = None,
) -> FileRecord:
    """Stages the file, and gives its record. Where `private` is None, it stays as it was."""
    content_type = content_type_of(path.id) or "text/plain"
    authorise_file(call.caller, path, content_type)
    await draft.root()
    authorise(draft.change, path)
    before = await stored_file(draft, path)
    if content is not None:
        await _check_writable(draft, path, content_type)
        file = await store_file(call.blobs, draft.space.store_id, path.id, _encoded(content), content_type)
    elif before is None:
        raise missing_file(path)
    elif edits:
        await _check_writable(draft, path, content_type)
        text = await _edited(call, draft, before, edits)
        file = await store_file(call.blobs, draft.space.store_id, path.id, _encoded(text), content_type)
    else:
        file = before
    if private is None:
        private = before is not None and before.get("private", False)
    file = _with_privacy(file, private)
    await draft.stage(path, dict(file))
    for variant_path in _variant_paths(draft.space.store_id, file):
        if variant_path != path and (variant := await stored_file(draft, variant_path)):
            await draft.stage(variant_path, dict(_with_privacy(variant, private)))
    return file


def _variant_paths(store_id: str, file: FileRecord) -> list[DocPath]:
    """Gives the files that an image's value names. Its `srcset`, which has spaces, only repeats them."""
    return [
        file_path(url, store_id)
        for url in file.get("image", {}).values()
        if isinstance(url, str) and url.startswith("/files/") and " " not in url
    ]


async def _check_writable(draft: Draft, path: DocPath, content_type: str) -> None:
    if not is_text_type(content_type):
        raise ApiError("invalid", f"{path} would be {content_type}, which is not text. Upload it instead.")
    before = await stored_file(draft, path)
    if any(each and each.get("permanent") for each in (before, await last_live(draft, path))):
        raise ApiError(
            "conflict",
            f"{path} was uploaded, and browsers keep an uploaded file for ever. "
            "Write under another name, and link to that.",
        )


async def _edited(call: Call, draft: Draft, before: FileRecord, edits: Sequence[tuple[str, str]]) -> str:
    if before["size"] > MAX_TEXT_BYTES:
        raise _too_large()
    try:
        old = (await content_of(call, draft.space.store_id, before)).decode()
    except UnicodeDecodeError:
        raise ApiError("invalid", 'This file is not UTF-8. Write it whole, with "content".') from None
    return apply_edits({"content": old}, list(edits))["content"]


def _encoded(text: str) -> bytes:
    content = text.encode()
    if len(content) > MAX_TEXT_BYTES:
        raise _too_large()
    return content


def _too_large() -> ApiError:
    return ApiError("too_large", f"A text file is at most {MAX_TEXT_BYTES // 2**20} MiB. Upload it.")


async def content_of(call: Call, store_id: str, file: FileRecord) -> bytes:
    if (content := await call.blobs.get(blob_name(store_id, file))) is None:
        raise ApiError("not_found", "This file's bytes are missing from storage. Upload it again.")
    return content


def _with_privacy(file: FileRecord, private: bool) -> FileRecord:
    marked = file.copy()
    marked.pop("private", None)
    if private:
        marked["private"] = True
    return marked


def missing_file(path: DocPath) -> ApiError:
    return ApiError(
        "not_found", f"There is no {path}. listStoreFiles shows what there is.", missing=str(path)
    )
