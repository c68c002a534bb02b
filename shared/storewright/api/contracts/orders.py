"""The owners' routes that find an order, show it, ship it and refund it."""

from datetime import date
from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.commerce import MAX_CODE, ChangedOrder, Order, OrderStatus, PlainName
from storewright.api.contracts.route import Route, StoreBody
from storewright.content.documents.limits import MAX_BATCH
from storewright.content.documents.paths import Env
from storewright.jsontext import Json

AMOUNT = r"^[0-9]{1,15}(\.[0-9]{1,4})?$"


class OrdersBody(StoreBody):
    env: Env = Field(default="prod", init=False)


class ListOrdersBody(OrdersBody):
    search: str = Field(
        default="",
        max_length=254,
        description="An order's number, an e-mail address, or words of its customer, items, code or payment.",
    )
    show: OrderStatus | Literal["toShip", "shipped", "attention"] | None = Field(default=None)
    since: date | None = Field(default=None, description="The first day, in the store's time zone.")
    until: date | None = Field(default=None, description="The last day.")
    limit: int = Field(default=25, ge=1, le=MAX_BATCH)
    cursor: str | None = Field(default=None)


class OneOrderBody(OrdersBody):
    id: PlainName


class ShipOrderBody(OneOrderBody):
    carrier: str = Field(default="", max_length=100)
    tracking_url: str = Field(default="", max_length=2000, description="An http or https address.")


class RefundOrderBody(OneOrderBody):
    key: str = Field(pattern=r"^[A-Za-z0-9_-]{8,64}$", description="Random. A repeat refunds nothing more.")
    amount: str | None = Field(default=None, pattern=AMOUNT, description="Left out: all that is left.")
    restock: bool = Field(default=False, description="Return the goods to stock. Only with a whole refund.")
    by_hand: bool = Field(default=False, description="You have sent the money yourself: only record it.")


class FoundOrders(TypedDict):
    orders: list[Order]
    # A search may give one with few orders, or none: it has older ones still to look through.
    cursor: NotRequired[str]


class ShownOrder(TypedDict):
    order: Order
    # The buyer's page. None while the site has no address.
    url: str | None
    # What can still be refunded.
    refundable: str


class Invoice(TypedDict):
    title: str
    html: str


class OrderTemplate(TypedDict):
    """A store template's values. Save them at `templates/store/{id}` to make it the store's own."""

    id: str
    name: str
    subject: str
    data: str
    sample: Json
    isBuiltIn: bool


class OrderTemplates(TypedDict):
    templates: list[OrderTemplate]


class CodeUsesBody(OrdersBody):
    codes: list[Annotated[str, Field(max_length=MAX_CODE)]] = Field(max_length=MAX_BATCH)


class CodeUses(TypedDict):
    # In the order of `codes`.
    uses: list[int]


COUNT_CODE_USES = Route(
    "/project/orders/codes",
    "Say how many orders count against each discount code's `maxUses`.",
    CodeUsesBody,
    CodeUses,
    needs="reports.read",
)
LIST_ORDERS = Route(
    "/project/orders/list",
    "Search and filter the orders, newest first.",
    ListOrdersBody,
    FoundOrders,
    needs="settings.write",
)
READ_ORDER = Route(
    "/project/orders/read", "Read one order.", OneOrderBody, ShownOrder, needs="settings.write"
)
READ_INVOICE = Route(
    "/project/orders/invoice",
    "Render an order's invoice, as its buyer sees it.",
    OneOrderBody,
    Invoice,
    needs="settings.write",
)
SHIP_ORDER = Route(
    "/project/orders/ship",
    "Mark an order as shipped, or correct its tracking link, and tell the buyer.",
    ShipOrderBody,
    ChangedOrder,
    needs="settings.write",
)
REFUND_ORDER = Route(
    "/project/orders/refund",
    "Send all or part of an order's money back the way that it came, and tell the buyer.",
    RefundOrderBody,
    ChangedOrder,
    needs="settings.write",
)
DISMISS_PROBLEM = Route(
    "/project/orders/dismiss",
    "Say that an order's `paymentProblem` has been dealt with.",
    OneOrderBody,
    ChangedOrder,
    needs="settings.write",
)
LIST_ORDER_TEMPLATES = Route(
    "/project/orders/templates",
    "List the templates of the invoice and of an order's mails: the store's own, or else the built-in ones.",
    StoreBody,
    OrderTemplates,
    needs="store.read",
)
