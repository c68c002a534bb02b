"""Stock counts, which are outside documents, publishing and undo."""

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.shapes import Shape
from storewright.content.commerce.products import variants_by_sku
from storewright.content.documents.readings import UNCOUNTED, WHOLE
from storewright.content.documents.spelling import composed
from storewright.errors import ApiError
from storewright.jsontext import Json


class Product(Shape):
    product: str = Field(description="A product's id.")


class SetStock(Product):
    sku: str
    count: int | None = Field(
        default=None, description="Left out, the variant is not counted and never runs out."
    )


def _reading_of(args: Product) -> str:
    return f"stock/{composed(args.product)}"


def _reasons(ctx: ToolContext, args: SetStock) -> list[str]:
    return ["It changes the live stock, which cannot be undone."] if ctx.store.env == "prod" else []


@tool("readStock", "read", toolset="commerce")
async def read_stock(ctx: ToolContext, args: Product) -> Json:
    """How many of each counted variant are left in this environment."""
    answer = await ctx.store.ask("/project/stock/read", product=args.product)
    ctx.store.shown.whole(_reading_of(args), UNCOUNTED)
    for sku, count in answer["stock"].items():
        ctx.store.shown.keys(_reading_of(args), count, [composed(sku)])
    return answer


@tool(
    "setStock", "write", "content.write", toolset="commerce", outside_effects=True, outside_reasons=_reasons
)
async def set_stock(ctx: ToolContext, args: SetStock) -> Json:
    """Set a variant's stock in this environment. It is never published or undone."""
    locale = (await ctx.store.root())["locales"][0]
    product = await ctx.store.read(f"{locale}/products/{args.product}", fields=["variants"])
    skus = variants_by_sku(product["values"])
    if (variant := skus.get(composed(args.sku))) is None:
        raise ApiError("not_found", f"This product's SKUs are: {', '.join(skus)}.")
    before = (await ctx.store.ask("/project/stock/read", product=args.product))["stock"].get(variant["sku"])
    read = ctx.store.ticket.read.get(_reading_of(args), {})
    was = read.get(composed(args.sku), read.get(WHOLE))
    await ctx.store.ask("/project/stock/set", counts=[args.model_dump() | {"was": was}])
    if read:
        ctx.store.shown.keys(
            _reading_of(args), UNCOUNTED if args.count is None else args.count, [composed(args.sku)]
        )
    return {"before": before, "count": args.count}


TOOLS = (read_stock, set_stock)
