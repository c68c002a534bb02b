"""Due work: the tick that does it, and what the operator is told of it."""

from typing_extensions import TypedDict

from storewright.api.contracts.route import Route
from storewright.api.shapes import Shape


class FailingWork(TypedDict):
    kind: str
    storeId: str
    name: str
    attempts: int
    error: str
    givenUp: bool


class DueStatus(TypedDict):
    """The tick leaves its mark every five minutes. `late` counts work that is five minutes overdue."""

    tickSeenAt: str | None
    isTicking: bool
    late: int
    failing: list[FailingWork]


class RetriedWork(TypedDict):
    retried: int


READ_STATUS = Route(
    "/admin/due/status",
    "Read whether the tick runs, and up to 50 pieces of due work that fail or were given up.",
    Shape,
    DueStatus,
    needs=None,
    operator_only=True,
)
RETRY = Route(
    "/admin/due/retry",
    "Have the next tick try again up to 200 pieces of due work that fail or were given up.",
    Shape,
    RetriedWork,
    needs=None,
    operator_only=True,
)
