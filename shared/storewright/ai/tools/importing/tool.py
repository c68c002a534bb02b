"""The tool that brings a whole shop or blog in."""

import time
from dataclasses import replace

from pydantic import Field

from storewright.ai.tools.importing.options import ImportOptions
from storewright.ai.tools.importing.report import ImportReport, Told
from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.cursors import Cursors
from storewright.api.shapes import Shape
from storewright.content.comparison.titles import title_of_import
from storewright.content.documents.keys import list_index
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
    """Import an export of Shopify, WooCommerce, WordPress, Squarespace, Ghost or Webflow, or any CSV or xlsx,
    with images, as one change. Upload it as a private file first. While a result has a cursor, call again
    with it. Tell the person what is skipped, leftOut or changed."""
    from storewright.ai.tools.importing.job import ImportJob
    from storewright.ai.tools.importing.source import stored_source

    deadline = time.monotonic() + _SECONDS_PER_CALL
    content = await stored_source(ctx.store, args.path, make_private=not args.dry_run)
    cursors = Cursors("import", digest(len(content), args.model_dump(exclude={"cursor"})))
    nonce = None
    told = Told()
    if args.cursor:
        nonce, *counts = cursors.place(args.cursor, 1 + len(told))
        told = Told(*(list_index(count) or 0 for count in counts))
    titled = ctx.store.with_ticket(title=ctx.store.ticket.title or title_of_import(args.path))
    job = await ImportJob.open(replace(ctx, store=titled), content, args, args.path, nonce)
    await job.run(deadline)
    report = await job.report(_LISTED, told if args.cursor else None)
    if job.is_running:
        report["cursor"] = cursors.at(job.nonce, *map(str, told.after(report)))
    return report
