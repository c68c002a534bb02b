"""The counts of a product's variants."""

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_BATCH
from storewright.content.documents.readings import UNCOUNTED


class StockCount(Shape):
    product: str = Field(pattern=r"^\w[\w.-]{0,127}$")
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
SET_STOCK = Route(
    "/project/stock/set",
    "Set the counts of variants, all or none. They are never published or undone.",
    SetStockBody,
    StockChanged,
    needs="content.write",
    changes_env=True,
    live_change="Changing the live stock",
)
