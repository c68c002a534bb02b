"""The tool with which a model sees a page, and tries it."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.api.contracts.look_shapes import Action
from storewright.api.shapes import Shape
from storewright.jsontext import Json


class LookAtPage(Shape):
    address: str = "/"
    width: int = Field(default=1280, ge=280, le=1920, description="390 is a phone.")
    color_scheme: Literal["light", "dark"] = "light"
    live: bool = Field(default=False, description="The published site.")
    actions: list[Action] = Field(default_factory=list)
    element: str | None = Field(default=None, description="Only this CSS selector.")
    part: int | None = None


@tool("lookAtPage", "read", subject=("address",))
async def look_at_page(ctx: ToolContext, args: LookAtPage) -> Result:
    """See a page in a browser: a picture, and findings (overflow, cut text, contrast, script errors and more)
    with their node and template. A long page has parts. actions try it first; nothing is ordered or sent."""
    options = args.model_dump(by_alias=True, exclude={"live"})
    return await look(ctx, options, is_live=args.live)


async def look(ctx: ToolContext, options: Json, *, is_live: bool = False) -> Result:
    from storewright.api.contracts import looks

    checked = looks.LookOptions.parse(options)
    store = replace(ctx.store, env="prod") if is_live else ctx.store
    seen = await store.call(looks.LOOK, **checked.model_dump(exclude_defaults=True))
    if seen["status"] in (404, 500) and not is_live:
        return {**seen, "note": "renderPage says why this address fails."}
    return {**seen}
