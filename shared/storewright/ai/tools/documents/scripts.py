"""The tool that runs a program over the store, in place of many calls."""

from typing import TYPE_CHECKING

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.progress import watching
from storewright.api.shapes import Shape
from storewright.ids import digest
from storewright.jsontext import Json

if TYPE_CHECKING:
    from storewright.api.contracts.scripts import ScriptRun


class RunScript(Shape):
    code: str
    input: Json = Field(default_factory=dict)
    dry_run: bool = False
    review_id: str | None = Field(default=None, description="Saves exactly that dry run.")


@tool("runScript", "destructive", rehearsable=True, may_only_read=True, written_in="changes")
async def run_script(ctx: ToolContext, args: RunScript) -> "ScriptRun":
    """Count or change many documents, as one change; any error saves nothing. code: export default async
    function (store, input) { for await (const {path, values} of store.list("en/products", {where}))
    await store.update(path, {key: value}); return result }. Also store.read(path), unset(path, keys),
    remove(path). No network. Rule: scripts."""
    from storewright.api.contracts.scripts import RUN_SCRIPT

    # A turn adds the `reviewId` itself, and looks for an interrupted call's receipt without it.
    store = ctx.store.with_ticket(
        fingerprint=ctx.store.ticket.key and digest("runScript", args.code, args.input)
    )
    async with watching(store, "script", ctx.progress):
        return await store.call(
            RUN_SCRIPT,
            code=args.code,
            input=args.input,
            dry_run=args.dry_run,
            review_id=args.review_id,
            read_only=ctx.read_only and not args.dry_run,
        )
