"""A store's wallet, and what its members have used."""

from datetime import date
from decimal import Decimal
from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody, WriteBody

Dimension = Literal["day", "user", "agent", "model"]


class TopUpBody(WriteBody):
    amount_usd: Decimal = Field(
        ge=-(10**6), le=10**6, decimal_places=9, description="A negative amount corrects a mistake."
    )


class UsageBody(StoreBody):
    by: list[Dimension] = Field(default_factory=list)
    since: date | None = Field(default=None, description="The first day, in UTC.")
    until: date | None = Field(default=None, description="The last day, in UTC.")


class Balance(TypedDict):
    storeId: str
    balanceUsd: float


class UsageRow(TypedDict):
    """The totals of one group, which has a key for each dimension in `by`."""

    day: NotRequired[str]
    user: NotRequired[str]
    agent: NotRequired[str]
    model: NotRequired[str]
    calls: int
    unpricedCalls: int
    input: int
    output: int
    cached: int
    cacheWrite: int
    costUsd: float
    chargedUsd: float


class UsageReport(TypedDict):
    usage: list[UsageRow]


READ_WALLET = Route("/project/wallet/read", "Read the balance.", StoreBody, Balance, needs="store.read")
TOP_UP = Route(
    "/project/wallet/topup",
    "Add credit. A repeat with the same idempotency key adds nothing.",
    TopUpBody,
    Balance,
    needs="settings.write",
    operator_only=True,
)
LIST_USAGE = Route(
    "/project/usage",
    "List tokens and cost: everyone's for an owner, and their own for anyone else.",
    UsageBody,
    UsageReport,
    needs="store.read",
)
