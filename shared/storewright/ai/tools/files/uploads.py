"""The ways in which a model gets a person's own files into a store. No tool's arguments carry the bytes."""

import asyncio
import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from storewright.ai.tools.files.images import ForField
from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.api.shapes import Shape
from storewright.errors import ApiError

if TYPE_CHECKING:
    from storewright.api.contracts.files import IssuedUploadLink, UploadedFile


class UploadArguments(ForField):
    private: bool = Field(default=False, description="Never served on the site.")
    bundle: bool = Field(default=False, description="Unpack this zip as a template bundle.")


class UploadLocal(UploadArguments):
    path: str = Field(description="A local file, inside the upload root.")
    name: str | None = Field(default=None, description="Its name in the store.")


class StartUpload(UploadArguments):
    name: str
    size: int = Field(ge=0, description="Exactly, in bytes.")


class FinishUpload(Shape):
    upload_id: str
    md5: str | None = Field(default=None, description="From md5sum, to verify the bytes.")


class RequestUpload(UploadArguments):
    folder: str | None = None


@tool(
    "uploadStoreFile",
    "write",
    "files.write",
    toolset="files",
    only_on=("stdio",),
    subject=("schemaId", "name"),
    paths_in="path",
)
async def upload_local(ctx: ToolContext, args: UploadLocal) -> "UploadedFile":
    """Upload one local file of any kind, up to 1 GiB. It never replaces another."""
    from storewright.api.clients.uploading import open_file, upload_file

    if ctx.facilities.upload_root is None:
        raise ApiError("forbidden", "This server has no upload root. Use requestUpload.")
    path = await asyncio.to_thread(_inside_root, ctx.facilities.upload_root, args.path)
    with await asyncio.to_thread(open_file, path) as source:
        return await upload_file(
            ctx.store,
            args.name or Path(args.path).name,
            source,
            private=args.private,
            bundle=args.bundle,
            schema_id=args.schema_id,
            field=args.field,
        )


@tool("startUpload", "write", "files.write", toolset="files", only_on=("mcp",), subject=("schemaId", "name"))
async def start_upload(ctx: ToolContext, args: StartUpload) -> Result:
    """Upload a file that your shell can reach, up to 1 GiB: run the returned curl command,
    then call finishUpload."""
    from storewright.api.contracts import files

    started = await ctx.store.call(
        files.START_UPLOAD,
        name=args.name,
        size=args.size,
        private=args.private,
        bundle=args.bundle,
        schema_id=args.schema_id,
        field=args.field,
    )
    url = shlex.quote(started["uploadUrl"])
    return {
        "uploadId": started["uploadId"],
        "command": f"curl --fail-with-body -sS -T FILE {url}",
        "note": "Put the file's path in place of FILE. If it is cut off, run it again.",
    }


@tool("finishUpload", "write", "files.write", toolset="files", only_on=("mcp",))
async def finish_upload(ctx: ToolContext, args: FinishUpload) -> "UploadedFile":
    """Register a file once startUpload's command has succeeded. Safe to repeat."""
    from storewright.api.contracts import files

    return await ctx.store.call(files.FINISH_UPLOAD, upload_id=args.upload_id, md5=args.md5)


@tool("requestUpload", "write", "files.write", toolset="files", subject=("schemaId",))
async def request_upload(ctx: ToolContext, args: RequestUpload) -> "IssuedUploadLink":
    """Get a link to a page where the person drops files. Show it to them whole; once they say that
    they are done, list the returned folder."""
    from storewright.api.contracts import files

    if ctx.store.ticket.replay_only:
        raise ApiError("not_run", "This call was interrupted. Repeat it if still needed.")
    return await ctx.store.call(
        files.MAKE_UPLOAD_LINK,
        folder=args.folder,
        private=args.private,
        bundle=args.bundle,
        schema_id=args.schema_id,
        field=args.field,
    )


def _inside_root(root: Path, text: str) -> Path:
    """Gives the real path. It is judged as written and after symlinks, whether or not the file exists."""
    if "\0" in text:
        raise ApiError("invalid", "This is not a path.")
    real_root = root.resolve()
    written = Path(os.path.normpath(root.absolute() / text))
    real = Path(os.path.realpath(root.absolute() / text))
    if not real.is_relative_to(real_root):
        raise ApiError("forbidden", f"Only files inside {real_root} can be uploaded, after following links.")
    parts = list(real.relative_to(real_root).parts)
    for base in (root.absolute(), real_root):
        if written.is_relative_to(base):
            parts.extend(written.relative_to(base).parts)
    if any(part.startswith(".") for part in parts):
        raise ApiError("forbidden", "A hidden file, or one in a hidden folder, is never uploaded.")
    return real
