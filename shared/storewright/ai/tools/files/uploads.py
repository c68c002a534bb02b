"""The ways in which a model gets a person's own files into a store. No tool's arguments carry the bytes."""

import asyncio
import os
import shlex
from pathlib import Path

from pydantic import Field

from storewright.ai.tools.files.images import ForField
from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.clients.uploading import open_file, upload_file
from storewright.api.shapes import Shape
from storewright.errors import ApiError
from storewright.jsontext import Json

_OPTIONS = {"schema_id", "field", "private", "bundle"}


class UploadOptions(ForField):
    private: bool = Field(default=False, description="Never served on the site.")
    bundle: bool = Field(default=False, description="Unpack this zip as a template bundle.")

    def options(self) -> Json:
        return self.model_dump(by_alias=True, include=_OPTIONS)


class UploadLocal(UploadOptions):
    path: str = Field(description="A local file, inside the upload root.")
    name: str | None = Field(default=None, description="Its name in the store.")


class StartUpload(UploadOptions):
    name: str
    size: int = Field(ge=0, description="Exactly, in bytes.")


class FinishUpload(Shape):
    upload_id: str
    md5: str | None = Field(default=None, description="From md5sum, to verify the bytes.")


class RequestUpload(UploadOptions):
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
async def upload_local(ctx: ToolContext, args: UploadLocal) -> Json:
    """Upload one local file of any kind, up to 1 GiB. It never replaces another."""
    if ctx.facilities.upload_root is None:
        raise ApiError("forbidden", "This server has no upload root. Use requestUpload.")
    path = await asyncio.to_thread(_fenced, ctx.facilities.upload_root, args.path)
    with await asyncio.to_thread(open_file, path) as source:
        return await upload_file(ctx.store, args.name or Path(args.path).name, source, **args.options())


@tool("startUpload", "write", "files.write", toolset="files", only_on=("mcp",), subject=("schemaId", "name"))
async def start_upload(ctx: ToolContext, args: StartUpload) -> Json:
    """Upload a file that your shell can reach, up to 1 GiB: run the returned curl command,
    then call finishUpload."""
    started = await ctx.store.ask("/project/uploads/start", name=args.name, size=args.size, **args.options())
    url = shlex.quote(started["uploadUrl"])
    return {
        "uploadId": started["uploadId"],
        "command": f"curl --fail-with-body -sS -T FILE {url}",
        "note": "Put the file's path in place of FILE. If it is cut off, run it again.",
    }


@tool("finishUpload", "write", "files.write", toolset="files", only_on=("mcp",))
async def finish_upload(ctx: ToolContext, args: FinishUpload) -> Json:
    """Register a file once startUpload's command has succeeded. Safe to repeat."""
    return await ctx.store.change("/project/uploads/finish", uploadId=args.upload_id, md5=args.md5)


@tool("requestUpload", "write", "files.write", toolset="files", subject=("schemaId",))
async def request_upload(ctx: ToolContext, args: RequestUpload) -> Json:
    """Get a link to a page where the person drops files. Show it to them whole; once they say that
    they are done, list the returned folder."""
    if ctx.store.ticket.replay_only:
        raise ApiError("not_run", "This call was interrupted. Repeat it if still needed.")
    return await ctx.store.ask("/project/uploads/link", folder=args.folder, **args.options())


def _fenced(root: Path, text: str) -> Path:
    """Judged both as written and after symlinks, and before it is known whether the file exists."""
    if "\0" in text:
        raise ApiError("invalid", "This is not a path.")
    real_root = root.resolve()
    written = Path(os.path.normpath(root.absolute() / text))
    real = Path(os.path.realpath(root.absolute() / text))
    if not real.is_relative_to(real_root):
        raise ApiError("forbidden", f"Only files inside {real_root} can be uploaded, after following links.")
    parts = [*real.relative_to(real_root).parts]
    for base in (root.absolute(), real_root):
        parts += written.relative_to(base).parts if written.is_relative_to(base) else ()
    if any(part.startswith(".") for part in parts):
        raise ApiError("forbidden", "A hidden file, or one in a hidden folder, is never uploaded.")
    return real
