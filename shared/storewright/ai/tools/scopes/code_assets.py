"""The Site scope's tools for scripts and style sheets: store files, each with the pages that load it."""

import hashlib
from typing import Annotated, Literal, NamedTuple, TypedDict

from pydantic import Field

from storewright.ai.tools.kit.parts import split_text
from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.documents import TEMPLATES, open_document
from storewright.ai.tools.scopes.scope_tool import scope_tool
from storewright.ai.tools.scopes.site_reads import MaybeDocument, paged
from storewright.ai.tools.scopes.snapshots import SiteSnapshot
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_TEXT_BYTES
from storewright.content.documents.readings import ABSENT
from storewright.content.files.code_assets import CODE_ASSETS, Runtime, assets_on
from storewright.content.files.names import content_type_of, file_path, file_url
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json

_WEB = "setup/web"
_TYPES = {"script": "text/javascript", "style": "text/css"}
Kind = Literal["script", "style"]


class ByType(Shape):
    type: Kind | None = None


class NamedAsset(Shape):
    file_id: str | None = None
    path: str | None = None


class ReadCodeAsset(NamedAsset):
    part: int | None = Field(default=None, ge=1)
    max_chars: Annotated[int, Field(ge=100, le=100_000)] = 12_000


class WriteCodeAsset(Shape):
    path: str = Field(description='Such as "scripts/menu.js".')
    type: Kind
    content: str
    runtime: Runtime | None = Field(default=None, description="What is left out stays as it is.")
    dependencies: Json = Field(default_factory=dict, description="Not available: import by URL.")


# No `SpanEdit`: it matches bytes, as the hash does, and may replace every occurrence.
class CodeReplacement(Shape):
    old_text: str = Field(min_length=1)
    new_text: str
    replace_all: bool = False


class PatchCodeAsset(NamedAsset):
    expected_hash: str
    replacements: list[CodeReplacement] = Field(min_length=1, max_length=100)


class _StoredAsset(TypedDict):
    """A `CodeAsset`, as setup/web holds it."""

    url: str
    type: Kind
    runtime: dict[str, object]


class _File(NamedTuple):
    path: str
    rev: int
    content: str


async def _assets(buffer: DocumentBuffer) -> dict[str, _StoredAsset]:
    return dict((await buffer.values(_WEB)).get(CODE_ASSETS) or {})


def _id_of(buffer: DocumentBuffer, path: str) -> str:
    return f"asset_{digest(file_path(path, buffer.ctx.store.store_id).id)[:12]}"


async def _found(buffer: DocumentBuffer, named: NamedAsset) -> tuple[str, _StoredAsset, _File]:
    name = named.file_id or _id_of(buffer, named.path or "")
    assets = await _assets(buffer)
    if name not in assets:
        raise ApiError("not_found", "There is no such code asset. site_list_code_assets shows them.")
    file = await _file_of(buffer, assets[name])
    if not file.rev:
        raise ApiError(
            "not_found",
            f"This asset's file, {file.path}, is gone. Write it again with site_write_code_asset.",
            missing=file.path,
        )
    return name, assets[name], file


async def _file_of(buffer: DocumentBuffer, asset: _StoredAsset) -> _File:
    from storewright.api.contracts import files

    try:
        file = await buffer.ctx.store.call(files.READ_FILE, path=asset["url"])
    except ApiError as error:
        if error.code != "not_found":
            raise
        return _File(str(file_path(asset["url"], buffer.ctx.store.store_id)), ABSENT, "")
    return _File(file["path"], file["rev"], file.get("content", ""))


def _described(name: str, asset: _StoredAsset, file: _File) -> Result:
    encoded = file.content.encode()
    sizes = {"contentChars": len(file.content), "bytes": len(encoded)}
    return _named(name, asset, file) | sizes | {"hash": hashlib.sha256(encoded).hexdigest()}


def _named(name: str, asset: _StoredAsset, file: _File) -> Result:
    return {"fileId": name, "path": file.path.removeprefix("files/"), **asset}


@scope_tool("site_list_code_assets", "read")
async def list_assets(buffer: DocumentBuffer, args: ByType) -> Result:
    """The site's scripts and style sheets, and where each is loaded. One whose file is gone is `missing`."""
    listed = []
    for name, asset in (await _assets(buffer)).items():
        if args.type in (None, asset["type"]):
            file = await _file_of(buffer, asset)
            await buffer.show(_WEB, [f"{CODE_ASSETS}.{name}"])
            if file.rev:
                buffer.ctx.store.shown.part(file.path, file.rev)
                listed.append(_described(name, asset, file))
            else:
                buffer.ctx.store.shown.whole(file.path, ABSENT)
                listed.append(_named(name, asset, file) | {"missing": True})
    return {"assets": listed}


@scope_tool("site_read_code_asset", "read", paths_in="path")
async def read_asset(buffer: DocumentBuffer, args: ReadCodeAsset) -> Result:
    """Read a script or style sheet, by fileId or path. hash is that of the whole file."""
    name, asset, file = await _found(buffer, args)
    await buffer.show(_WEB, [f"{CODE_ASSETS}.{name}"])
    buffer.ctx.store.shown.whole(file.path, file.rev)
    pieces: list[Result] = [
        {"content": piece} for piece in split_text(file.content, min(args.max_chars, 50_000))
    ]
    return _described(name, asset, file) | paged(pieces, args.part)


@scope_tool("site_inspect_code_runtime", "read")
async def inspect_runtime(buffer: DocumentBuffer, args: MaybeDocument) -> Result:
    """Which scripts and style sheets a page or template loads, in order."""
    ref = args.document or SiteSnapshot.parse(buffer.ctx.editor).current
    if ref.type == "visualComponent":
        raise ApiError("invalid", "A component loads no assets. Ask about a page that places it.")
    document = await open_document(buffer, ref)
    page_id = ref.id if ref.type == "page" else None
    template = document.path.removeprefix(f"{TEMPLATES}/") if await buffer.find(document.path) else "pages"
    loaded = assets_on(await buffer.values(_WEB), page_id, {template, "layout"})
    result: Result = {"pageId": page_id, "document": ref.model_dump()}
    for kind in _TYPES:
        result[f"{kind}s"] = [
            {"fileId": name, "url": asset.url} for name, asset in loaded if asset.type == kind
        ]
    return result


@scope_tool("site_write_code_asset", "write", "scripts.write", paths_in="path")
async def write_asset(buffer: DocumentBuffer, args: WriteCodeAsset) -> Result:
    """Create or replace a script (.js) or style sheet (.css), and say which pages load it."""
    if args.dependencies:
        raise ApiError(
            "invalid", "Nothing is installed or bundled. Import a library by its URL, or upload it."
        )
    path = file_path(args.path, buffer.ctx.store.store_id)
    name = _id_of(buffer, args.path)
    if content_type_of(path.id) != _TYPES[args.type]:
        raise ApiError("invalid", "A script's path ends in .js or .mjs, and a style sheet's in .css.")
    assets = await _assets(buffer)
    given = args.runtime.model_dump(by_alias=True, exclude_unset=True) if args.runtime else {}
    stored = assets[name]["runtime"] if name in assets else {}
    runtime = Runtime.model_validate(stored | given).model_dump(by_alias=True)
    asset: _StoredAsset = {"url": file_url(path), "type": args.type, "runtime": runtime}
    await buffer.put(_WEB, (await buffer.values(_WEB)) | {CODE_ASSETS: assets | {name: asset}})
    file = _File(str(path), await buffer.rev(str(path)), args.content)
    buffer.put_text(file.path, file.rev, file.content)
    return _described(name, asset, file) | {"action": "updated" if name in assets else "created"}


@scope_tool("site_patch_code_asset", "write", "scripts.write", paths_in="path")
async def patch_asset(buffer: DocumentBuffer, args: PatchCodeAsset) -> Result:
    """Replace spans of a script or style sheet, all or none. expectedHash is the hash that you read."""
    name, asset, file = await _found(buffer, args)
    if _described(name, asset, file)["hash"] != args.expected_hash:
        raise ApiError("conflict", "This file has changed since you read it. Read it again.")
    content = file.content
    total = 0
    for each in args.replacements:
        count = content.count(each.old_text)
        if count == 0 or (count > 1 and not each.replace_all):
            raise ApiError("invalid", f'"{each.old_text[:80]}" is there {count} times. Nothing was changed.')
        # Replacing all can multiply the text, again and again.
        if len(content) + count * (len(each.new_text) - len(each.old_text)) > MAX_TEXT_BYTES:
            raise ApiError("too_large", f"A text file is at most {MAX_TEXT_BYTES // 2**20} MiB.")
        content = content.replace(each.old_text, each.new_text)
        total += count
    patched = file._replace(content=content)
    # The commit holds the file to the rev that was hashed. If that has moved, all of this runs again.
    buffer.put_text(file.path, file.rev, content)
    return _described(name, asset, patched) | {"replacements": total}
