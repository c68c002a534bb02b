"""The counts of a product's variants."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_BATCH
from storewright.content.documents.readings import UNCOUNTED

_PRODUCT = r"^\w[\w.-]{0,127}$"


class StockCount(Shape):
    product: str = Field(pattern=_PRODUCT)
    sku: str = Field(max_length=200)
    count: int | None = Field(
        default=None, ge=0, le=10**9, description="Left out, the variant is no longer counted."
    )
    was: int | None = Field(
        default=None,
        ge=UNCOUNTED,
        description="The count that you read, or -1 for none. Any other is a conflict.",
    )


class SetStockBody(StoreBody):
    counts: list[StockCount] = Field(max_length=MAX_BATCH)
    only_new: bool = Field(default=False, description="Leave alone each counter that exists.")


class ReadStockBody(StoreBody):
    product: str = Field(max_length=128)


class StockTotalsBody(StoreBody):
    products: list[Annotated[str, Field(pattern=_PRODUCT)]] = Field(max_length=50)


class StockTotals(TypedDict):
    # By product, for those that exist. Null if one of its variants is not counted.
    left: dict[str, int | None]


class StockLeft(TypedDict):
    # By SKU.
    stock: dict[str, int]


class StockChanged(TypedDict):
    changed: int


READ_STOCK = Route(
    "/project/stock/read",
    "Read what is left of one product's counted variants, by SKU.",
    ReadStockBody,
    StockLeft,
    needs="store.read",
)
STOCK_TOTALS = Route(
    "/project/stock/totals",
    "Read how many are left of each of these products, over all of its variants.",
    StockTotalsBody,
    StockTotals,
    needs="store.read",
)
SET_STOCK = Route(
    "/project/stock/set",
    "Set the counts of variants, all or none. They are never published or undone.",
    SetStockBody,
    StockChanged,
    needs="content.write",
    changes_env=True,
    live_change="Changing the live stock",
)
