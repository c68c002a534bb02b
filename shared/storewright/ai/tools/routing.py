"""Tools for addresses and redirects."""

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.contracts.redirects import Redirect, Url
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_BATCH
from storewright.content.routing.redirects import parse_source
from storewright.errors import ApiError
from storewright.jsontext import Json


class SetRedirects(Shape):
    redirects: list[Redirect] = Field(min_length=1, max_length=MAX_BATCH)


class AtAddress(Shape):
    address: Url = Field(description='Such as "/about" or "/fr/a-propos".')


async def _set(ctx: ToolContext, redirects: list[Redirect]) -> Json:
    wanted = [redirect.model_dump(by_alias=True) for redirect in redirects]
    return await ctx.store.change("/project/redirects/set", redirects=wanted)


@tool(
    "setRedirect", "write", "content.write", granted_with="setRedirects", toolset="routing", rehearsable=True
)
async def set_redirect(ctx: ToolContext, args: Redirect) -> Json:
    """Redirect an old address, or clear its redirect. A changed slug or route redirects by itself and needs
    none. Returns what each language now answers there."""
    answer = await _set(ctx, [args])
    result: Json = answer.pop("results")[0]
    if not result["ok"]:
        raise ApiError(result["error"], result["message"])
    return result | answer


@tool(
    "setRedirects",
    "write",
    "content.write",
    granted_with="setRedirect",
    written_in="results",
    toolset="routing",
    rehearsable=True,
)
async def set_redirects(ctx: ToolContext, args: SetRedirects) -> Json:
    """Set or clear up to 50 redirects, each as setRedirect takes it. One that is refused does not stop
    the others."""
    answer = await _set(ctx, args.redirects)
    if refused := [result for result in answer["results"] if not result["ok"]]:
        message = f"{len(refused)} of {len(args.redirects)} were refused; see results. The others are saved."
        return answer | {"ok": False, "error": refused[0]["error"], "message": message}
    return answer


@tool(
    "retireFormerUrl",
    "destructive",
    "content.write",
    toolset="routing",
    rehearsable=True,
    subject=("address",),
)
async def retire_former_url(ctx: ToolContext, args: AtAddress) -> Json:
    """Stop one former address, left by a changed slug or route, from redirecting. It becomes a 404."""
    return await ctx.store.change("/project/redirects/retire", address=args.address)


@tool("resolveAddress", "read", toolset="routing", subject=("address",))
async def resolve_address(ctx: ToolContext, args: AtAddress) -> Json:
    """What the site answers at an address in each language. kind is page, alias (another spelling), moved
    (a former address), redirect or none."""
    # Read first, so that the answer is no older than the rule's noted revision.
    await ctx.store.show(str(parse_source(args.address).rule_path))
    return await ctx.store.ask("/public/slug", address=args.address)
