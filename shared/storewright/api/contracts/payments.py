"""What an order holds of its payment, refunds and shipment, and the routes that connect Stripe."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody
from storewright.content.documents.paths import Env

PaidVia = Literal["stripe", "service", "owner"]
RefundStatus = Literal["pending", "succeeded", "failed"]


class Payment(TypedDict):
    # "owner": marked paid by hand.
    via: PaidVia
    amount: str
    # It was made with Stripe's test keys, so no money has moved.
    isTest: NotRequired[bool]


class Refund(TypedDict):
    # The provider's, or else the key.
    id: str
    amount: str
    status: RefundStatus
    at: str
    # That of the request which made it, if it was made here.
    key: NotRequired[str]


class Shipment(TypedDict):
    at: str
    carrier: NotRequired[str]
    trackingUrl: NotRequired[str]


class StripeSession(TypedDict):
    id: str
    url: str
    # In seconds since 1970.
    expiresAt: int
    isTest: NotRequired[bool]


class Dispute(TypedDict):
    id: str
    # "open", or the provider's word for how it ended, such as "won" or "lost".
    status: str


class OrderProgress(TypedDict):
    """What has become of an order, as its buyer and its shop both see it."""

    payment: NotRequired[Payment]
    # A payment that takes days, such as a bank debit, is on its way.
    isProcessing: NotRequired[bool]
    refunds: NotRequired[list[Refund]]
    # The sum of the refunds that have not failed.
    refunded: NotRequired[str]
    shipment: NotRequired[Shipment]


class PaymentNotes(TypedDict):
    """What only the shop sees of an order's payment."""

    stripeSession: NotRequired[StripeSession]
    # The references of delayed payments that failed, since older news of them may still come.
    failedPayments: NotRequired[list[str]]
    # What the owner should look into, until they dismiss it.
    paymentProblem: NotRequired[str]
    dispute: NotRequired[Dispute]


class StripeBody(StoreBody):
    env: Env = Field(default="prod", init=False)


class ConnectStripeBody(StripeBody):
    secret_key: str = Field(max_length=500, description="Starts with sk_ or rk_.")
    webhook_secret: str = Field(max_length=500, description="Starts with whsec_.")


class StripeConnection(TypedDict):
    connected: bool
    # Whether `payment.provider` is "stripe" in this environment.
    inUse: bool
    # What to register with Stripe. None while the site has no address.
    webhookUrl: str | None
    events: list[str]
    apiVersion: str
    mode: NotRequired[Literal["live", "test"]]
    at: NotRequired[str]
    by: NotRequired[str]


READ_STRIPE = Route(
    "/project/payments/stripe/read",
    "Say whether Stripe is connected, and which webhook to register there. The secrets are never shown.",
    StripeBody,
    StripeConnection,
    needs="settings.write",
)
CONNECT_STRIPE = Route(
    "/project/payments/stripe/connect",
    "Check the secret key with Stripe, and keep both secrets, sealed. Demo takes only a test key.",
    ConnectStripeBody,
    StripeConnection,
    needs="settings.write",
)
DISCONNECT_STRIPE = Route(
    "/project/payments/stripe/disconnect",
    "Delete both of Stripe's secrets.",
    StripeBody,
    StripeConnection,
    needs="settings.write",
)
