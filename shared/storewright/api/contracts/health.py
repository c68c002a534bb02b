"""What `storewright doctor` asks of each function."""

from typing import NotRequired, get_args

from typing_extensions import TypedDict

from storewright.api.contracts.operation import Function, Operation, Stream

_FUNCTIONS: tuple[Function, ...] = get_args(Function)


class Health(TypedDict):
    ok: bool
    version: str
    rules: str


class CheckupTicket(TypedDict):
    ticket: str
    siteDomain: str | None
    siteIp: str | None
    certificateRecord: str | None


class CheckupReport(TypedDict):
    """`faults` has each trial by name, with null where it passed. Only the agent function names a model."""

    faults: dict[str, str | None]
    model: NotRequired[str]
    noModel: NotRequired[str]


HEALTH = Operation(
    "GET",
    "/health",
    "The version, and a digest of the rules.",
    functions=_FUNCTIONS,
    admits="anyone",
    answer=Health,
)
GET_TICKET = Operation(
    "POST",
    "/admin/checkup",
    "Get a ticket to every function's check, and what DNS must point at.",
    functions=("admin",),
    admits="operator",
    answer=CheckupTicket,
)
CHECKS = {
    function: Operation(
        "GET",
        f"/health/{function}",
        "With a ticket: try this function's database and storage.",
        functions=(function,),
        admits="signature",
        answer=CheckupReport,
    )
    for function in _FUNCTIONS
}
CHECK_STREAM = Operation(
    "GET",
    "/health/stream",
    "With a ticket: three events, half a second apart, to show whether a proxy holds them back.",
    functions=("agent",),
    admits="signature",
    stream=Stream("text/event-stream", int, is_resumable=False),
)
