"""Tools for addresses and redirects."""

from typing import TYPE_CHECKING

from pydantic import Field

from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.api.contracts.routing_shapes import Redirect, Url
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_BATCH
from storewright.content.routing.redirects import parse_source
from storewright.errors import ApiError

if TYPE_CHECKING:
    from storewright.api.contracts.routing import ResolvedAddress, RetiredAddress


class SetRedirects(Shape):
    redirects: list[Redirect] = Field(min_length=1, max_length=MAX_BATCH)


class AtAddress(Shape):
    address: Url = Field(description='Such as "/about" or "/fr/a-propos".')


@tool(
    "setRedirect", "write", "content.write", granted_with="setRedirects", toolset="routing", rehearsable=True
)
async def set_redirect(ctx: ToolContext, args: Redirect) -> Result:
    """Redirect an old address, or clear its redirect. A changed slug or route redirects by itself and needs
    none. Returns what each language now answers there."""
    from storewright.api.contracts import routing

    answer = await ctx.store.call(routing.SET_REDIRECTS, redirects=[args])
    (result,) = answer["results"]
    if not result["ok"]:
        raise ApiError(result["error"], result["message"])
    shown: Result = {**result, **answer}
    del shown["results"]
    return shown


@tool(
    "setRedirects",
    "write",
    "content.write",
    granted_with="setRedirect",
    written_in="results",
    toolset="routing",
    rehearsable=True,
)
async def set_redirects(ctx: ToolContext, args: SetRedirects) -> Result:
    """Set or clear up to 50 redirects, each as setRedirect takes it. One that is refused does not stop
    the others."""
    from storewright.api.contracts import routing

    answer = await ctx.store.call(routing.SET_REDIRECTS, redirects=args.redirects)
    if refused := [result for result in answer["results"] if not result["ok"]]:
        message = f"{len(refused)} of {len(args.redirects)} were refused; see results. The others are saved."
        return {**answer, "ok": False, "error": refused[0]["error"], "message": message}
    return dict(answer)


@tool(
    "retireFormerUrl",
    "destructive",
    "content.write",
    toolset="routing",
    rehearsable=True,
    subject=("address",),
)
async def retire_former_url(ctx: ToolContext, args: AtAddress) -> "RetiredAddress":
    """Stop one former address, left by a changed slug or route, from redirecting. It becomes a 404."""
    from storewright.api.contracts import routing

    return await ctx.store.call(routing.RETIRE_ADDRESS, address=args.address)


@tool("resolveAddress", "read", toolset="routing", subject=("address",))
async def resolve_address(ctx: ToolContext, args: AtAddress) -> "ResolvedAddress":
    """What the site answers at an address in each language. kind is page, alias (another spelling), moved
    (a former address), redirect or none."""
    from storewright.api.contracts import routing

    # Read first, so that the answer is no older than the rule's noted revision.
    await ctx.store.show(str(parse_source(args.address).rule_path))
    return await ctx.store.call(routing.RESOLVE_ADDRESS, address=args.address)
