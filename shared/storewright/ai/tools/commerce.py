"""Stock counts, which are outside documents, publishing and undo."""

from typing import TYPE_CHECKING, TypedDict

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.shapes import Shape
from storewright.content.commerce.products import variants_by_sku
from storewright.content.documents.readings import UNCOUNTED, WHOLE
from storewright.content.documents.spelling import composed
from storewright.errors import ApiError
from storewright.jsontext import Json

if TYPE_CHECKING:
    from storewright.api.contracts.stock import StockLeft


class ReadStock(Shape):
    product: str = Field(description="A product's id.")


class SetStock(ReadStock):
    sku: str
    count: int | None = Field(
        default=None, description="Left out, the variant is not counted and never runs out."
    )


class StockSet(TypedDict):
    before: int | None
    count: int | None


def _reading_of(args: ReadStock) -> str:
    return f"stock/{composed(args.product)}"


def _reasons(ctx: ToolContext, args: SetStock) -> list[str]:
    return ["It changes the live stock, which cannot be undone."] if ctx.store.env == "prod" else []


async def _variants(ctx: ToolContext, product: str) -> dict[str, Json]:
    """The product's variants by SKU. Raises `not_found` if there is no such product."""
    locale = (await ctx.store.root())["locales"][0]
    document = await ctx.store.read(f"{locale}/products/{product}", fields=["variants"])
    return variants_by_sku(document["values"])


@tool("readStock", "read", toolset="commerce")
async def read_stock(ctx: ToolContext, args: ReadStock) -> "StockLeft":
    """How many of each counted variant are left in this environment."""
    from storewright.api.contracts.stock import READ_STOCK

    answer = await ctx.store.call(READ_STOCK, product=args.product)
    if not answer["stock"]:
        # No counts means that it never runs out, which must not be said of a misspelt id.
        await _variants(ctx, args.product)
    ctx.store.shown.whole(_reading_of(args), UNCOUNTED)
    for sku, count in answer["stock"].items():
        ctx.store.shown.keys(_reading_of(args), count, [composed(sku)])
    return answer


@tool(
    "setStock", "write", "content.write", toolset="commerce", outside_effects=True, outside_reasons=_reasons
)
async def set_stock(ctx: ToolContext, args: SetStock) -> StockSet:
    """Set a variant's stock in this environment. It is never published or undone."""
    from storewright.api.contracts.stock import READ_STOCK, SET_STOCK, StockCount

    skus = await _variants(ctx, args.product)
    if (variant := skus.get(composed(args.sku))) is None:
        raise ApiError("not_found", f"This product's SKUs are: {', '.join(skus)}.")
    left = await ctx.store.call(READ_STOCK, product=args.product)
    read = ctx.store.ticket.read.get(_reading_of(args), {})
    was = read.get(composed(args.sku), read.get(WHOLE))
    # Core validates the count, and words the refusal.
    wanted = StockCount.model_construct(product=args.product, sku=args.sku, count=args.count, was=was)
    await ctx.store.call(SET_STOCK, counts=[wanted])
    if read:
        now = UNCOUNTED if args.count is None else args.count
        ctx.store.shown.keys(_reading_of(args), now, [composed(args.sku)])
    return {"before": left["stock"].get(variant["sku"]), "count": args.count}
