"""The calls that make the admin function do due work. The site makes one, and starts without pydantic."""

from typing_extensions import TypedDict

from storewright.api.contracts.operation import Operation


class Ticked(TypedDict):
    done: int
    failed: int


TICK = Operation(
    "POST",
    "/admin/tick",
    "Do the work that is due, for about 45 seconds at most. Call it each minute; a repeat is harmless.",
    functions=("admin",),
    admits="scheduler",
    answer=Ticked,
)
HURRY = Operation(
    "POST",
    "/admin/tick/hurry",
    "With a ticket from the site: do the due work that it names, such as an order's mail, at once.",
    functions=("admin",),
    admits="signature",
    answer=Ticked,
)
