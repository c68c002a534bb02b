"""The tool that brings a whole shop or blog in."""

import base64
import time
from dataclasses import replace

from pydantic import Field

from storewright.ai.tools.importing.options import MAX_SOURCE_BYTES, ImportOptions
from storewright.ai.tools.importing.report import ImportReport
from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.cursors import Cursors
from storewright.api.seam import WriteTicket
from storewright.api.shapes import Shape
from storewright.errors import ApiError
from storewright.ids import digest

# Well within a function's deadline, and an MCP client's patience.
_SECONDS_PER_CALL = 40.0
_LISTED = 100


class _ImportSource(Shape):
    path: str = Field(description="A file in the store. It is made private.")
    cursor: str | None = None


class ImportContent(ImportOptions, _ImportSource):
    pass


@tool(
    "importContent",
    "write",
    "content.write",
    reads_outside=True,
    starts_live_stock=True,
    toolset="import",
    paths_in="path",
)
async def import_content(ctx: ToolContext, args: ImportContent) -> ImportReport:
    """Import a Shopify product CSV, a WordPress export XML, or any CSV or xlsx, with images, as one change.
    Upload it as a private file first. While a result has a cursor, call again with it."""
    from storewright.ai.tools.importing.job import ImportJob

    deadline = time.monotonic() + _SECONDS_PER_CALL
    content = await _source(ctx, args.path, args.dry_run)
    cursors = Cursors("import", digest(len(content), args.model_dump(exclude={"cursor"})))
    start = 0
    if args.cursor:
        place, change_id = cursors.place(args.cursor, 2)
        ctx = replace(ctx, store=ctx.store.with_ticket(change_id=change_id))
        start = int(place) if place.isdecimal() else 0
    job = await ImportJob.read(ctx, content, args)
    done = await job.run(start, lambda done: time.monotonic() < deadline)
    report = job.report(done, _LISTED)
    if done < job.total:
        report["cursor"] = cursors.at(str(done), ctx.store.ticket.change_id or "")
    return report


async def _source(ctx: ToolContext, path: str, is_dry: bool) -> bytes:
    from storewright.api.contracts import files

    content = bytearray()
    while True:
        piece = await ctx.store.call(files.READ_BYTES, path=path, offset=len(content))
        if not piece.get("private") and not is_dry:
            # A change of its own, so that undoing the import does not make the file public again.
            separately = replace(ctx.store, ticket=WriteTicket(via=ctx.store.ticket.via))
            await separately.call(files.WRITE_FILE, path=path, private=True)
        if piece["size"] > MAX_SOURCE_BYTES:
            raise ApiError("too_large", "An import's file is at most 50 MiB. Split it.")
        content += base64.b64decode(piece["data"])
        if len(content) >= piece["size"] or not piece["data"]:
            return bytes(content)
