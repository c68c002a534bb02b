"""A site's cart and checkout as JSON, and the owners' routes to orders and to what forms received."""

import re
from typing import Annotated, Literal, NotRequired

from pydantic import AwareDatetime, Field, StringConstraints, field_validator
from typing_extensions import TypedDict

from storewright.api.contracts.payments import OrderProgress, PaymentNotes
from storewright.api.contracts.route import Route, StoreBody
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_BATCH
from storewright.content.documents.paths import Env
from storewright.content.forms.definitions import EMAIL
from storewright.jsontext import Json

MAX_LINES = 25
MAX_QUANTITY = 999
MAX_CODE = 64
# As in the site's forms, but with the letters of any script.
_EMAIL = re.compile(EMAIL.pattern)

OrderStatus = Literal["pending", "invoiced", "paid", "cancelled", "lapsed", "refunded"]
Country = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2}$", to_upper=True)]
PlainName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class CartItem(Shape):
    product: str = Field(max_length=128)
    sku: str = Field(max_length=200)
    quantity: int = Field(default=1, ge=1, le=MAX_QUANTITY)


class Cart(Shape):
    items: list[CartItem] = Field(default_factory=list, max_length=MAX_LINES)
    locale: str | None = Field(default=None, max_length=30)
    code: str | None = Field(default=None, max_length=MAX_CODE, description="A discount code.")
    country: Country | None = Field(default=None, description="Where it goes. An address's own comes first.")
    shipping_method: str | None = Field(default=None, max_length=64, description="A method's `id`.")


class Address(Shape):
    line1: str = Field(pattern=r"\S", max_length=200)
    line2: str = Field(default="", max_length=200)
    postal_code: str = Field(default="", max_length=20)
    city: str = Field(pattern=r"\S", max_length=100)
    region: str = Field(default="", max_length=100)
    country: Country


class Customer(Shape):
    name: str = Field(pattern=r"\S", max_length=200)
    email: str = Field(max_length=254)
    address: Address | Annotated[str, Field(pattern=r"\S", max_length=1000)]
    note: str = Field(default="", max_length=2000)

    @field_validator("email")
    @classmethod
    def _is_address(cls, text: str) -> str:
        if not _EMAIL.fullmatch(text):
            raise ValueError("it must be an e-mail address, such as name@example.com")
        return text


class Checkout(Cart):
    key: str = Field(min_length=16, max_length=200, description="Random. A repeat gives the same order.")
    customer: Customer
    total: str | None = Field(default=None, max_length=30, description="What the buyer was shown.")


class CustomersBody(StoreBody):
    env: Env = Field(default="prod", init=False)
    kind: Literal["forms", "orders"] = Field(default="forms")


class ListCustomersBody(CustomersBody):
    form: PlainName | None = Field(default=None)
    since: AwareDatetime | None = Field(default=None)
    limit: int = Field(default=25, ge=1, le=MAX_BATCH)
    cursor: str | None = Field(default=None)


class DeleteCustomersBody(CustomersBody):
    ids: list[PlainName] = Field(min_length=1, max_length=MAX_BATCH)


class ResendMailBody(CustomersBody):
    id: PlainName


class OrderBody(CustomersBody):
    id: PlainName


class OrderStatusBody(OrderBody):
    status: Literal["paid", "cancelled"]


class ExportOrdersBody(CustomersBody):
    cursor: str | None = Field(default=None)


class CartLine(TypedDict):
    product: str
    sku: str
    quantity: int


class PricedLine(CartLine):
    title: str
    url: str | None
    options: Json
    price: str
    amount: str
    taxExempt: NotRequired[bool]
    # In a cart: the line cannot be had in full, as only so many are `left`.
    isShort: NotRequired[bool]
    left: NotRequired[int]
    # In an order: it took nothing out of stock, as its variant was not counted.
    uncounted: NotRequired[bool]


class ShippingMethod(TypedDict):
    id: str
    # In the buyer's language.
    name: str
    price: str


class PricedLines(TypedDict):
    """Lines and their sums. Amounts are text, so that no float rounds them.

    `total` is `subtotal` - `discount` + `shipping`, plus `tax` unless that is included.
    """

    currency: str
    lines: list[PricedLine]
    taxRate: float
    taxIncluded: bool
    subtotal: str
    # Absent in the orders of format 1.
    discount: NotRequired[str]
    # The discount code, as the shop spells it.
    code: NotRequired[str]
    # The country that shipping and tax are for.
    country: NotRequired[str]
    # Absent where the shop has one price for shipping.
    shippingMethod: NotRequired[ShippingMethod]
    shipping: str
    tax: str
    total: str
    locale: str


class PricedCart(PricedLines):
    # The items that are no longer sold.
    unavailable: list[CartLine]
    # Those that serve its country.
    shippingMethods: NotRequired[list[ShippingMethod]]
    # In the buyer's language: why its code gives nothing, and why it cannot be sent as asked.
    codeProblem: NotRequired[str]
    shippingProblem: NotRequired[str]


class PostalAddress(TypedDict):
    line1: str
    line2: str
    postalCode: str
    city: str
    region: str
    # A code of ISO 3166, such as "FR".
    country: str


class OrderCustomer(TypedDict):
    name: str
    email: str
    # As on an envelope, in several lines.
    address: str
    # Its parts, if it was given in parts.
    postalAddress: NotRequired[PostalAddress]
    note: str


class OrderDetails(PricedLines, OrderProgress):
    """What an order's buyer and its shop both see."""

    id: str
    number: int
    at: str
    # The day of `at` in the store's time zone.
    date: str
    customer: OrderCustomer
    status: OrderStatus
    # An unpaid order has its goods until then.
    reservedUntil: NotRequired[str]
    # Its goods have returned to stock, though it is an invoice that is still owed, or was refunded.
    released: NotRequired[bool]
    # The money came after the goods were gone.
    oversold: NotRequired[bool]
    paidAt: NotRequired[str]
    paidAfterCancel: NotRequired[bool]
    paymentReference: NotRequired[str]


class UnsentMail(TypedDict):
    """A mail that was given up."""

    to: Literal["buyer", "shop"]
    at: str
    problem: str
    # What sending it again needs.
    letter: Json


class Order(OrderDetails, PaymentNotes):
    """An order as it is stored, and as its shop's owners get it."""

    # A digest of the checkout, which tells a repeat from another order under the same key.
    asked: str
    # The units that count against the bounds on unpaid orders.
    heldUnits: NotRequired[int]
    paymentUrl: NotRequired[str]
    unsentMail: NotRequired[list[UnsentMail]]


class PlacedOrder(OrderDetails):
    """An order as its buyer gets it, with the address of its page."""

    path: str
    url: str
    paymentUrl: str | None


class FormEntry(TypedDict):
    id: str
    at: str
    form: str
    page: str
    locale: str
    values: Json
    # The keys of the values that the form offered, which reports may count. Absent in format 1.
    chosen: NotRequired[list[str]]
    unsentMail: NotRequired[list[UnsentMail]]


class ResentMail(TypedDict):
    to: list[Literal["buyer", "shop"]]


class CustomerEntries(TypedDict):
    entries: list[FormEntry | Order]
    total: int
    cursor: NotRequired[str]


class DeletedCustomerEntries(TypedDict):
    deleted: list[str]


class ChangedOrder(TypedDict):
    order: Order


class ExportedOrders(TypedDict):
    csv: str
    cursor: NotRequired[str]


LIST_CUSTOMERS = Route(
    "/project/customers/list",
    "List the forms' entries or the orders, newest first.",
    ListCustomersBody,
    CustomerEntries,
    needs="settings.write",
)
DELETE_CUSTOMERS = Route(
    "/project/customers/delete",
    "Delete forms' entries or orders, for good. An unpaid order's goods return to stock.",
    DeleteCustomersBody,
    DeletedCustomerEntries,
    needs="settings.write",
)
RESEND_MAIL = Route(
    "/project/customers/resend",
    "Have the next tick send an order's or an entry's `unsentMail` again.",
    ResendMailBody,
    ResentMail,
    needs="settings.write",
)
SET_ORDER_STATUS = Route(
    "/project/orders/status",
    "Mark an order as paid, or cancel it and return its goods to stock.",
    OrderStatusBody,
    ChangedOrder,
    needs="settings.write",
)
KEEP_ORDER = Route(
    "/project/orders/keep",
    "Let an unpaid invoice have its goods with no end, as when they have been sent.",
    OrderBody,
    ChangedOrder,
    needs="settings.write",
)
EXPORT_ORDERS = Route(
    "/project/orders/export",
    "Export the orders as `csv`, oldest first. Join the pages: only the first has the header.",
    ExportOrdersBody,
    ExportedOrders,
    needs="settings.write",
)
