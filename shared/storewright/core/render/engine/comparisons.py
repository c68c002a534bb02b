"""The helpers that compare two values. Times compare as moments, in the site's time zone."""

import operator
from collections.abc import Awaitable, Callable
from typing import Any

from storewright.content.documents.moments import comparable_times
from storewright.content.documents.spelling import composed
from storewright.content.fields.selection import are_equal
from storewright.core.render.engine.invocation import Invocation
from storewright.jsontext import is_number

Comparison = Callable[[Invocation], Awaitable[bool]]


async def _equal(call: Invocation) -> bool:
    """Compares as `===` does: lists and maps equal only themselves."""
    left, right = call.arguments
    if isinstance(left, list | dict) or isinstance(right, list | dict):
        return left is right
    return are_equal(left, right, call.page.site.time_zone)


async def _unequal(call: Invocation) -> bool:
    return not await _equal(call)


def _ordering(holds: Callable[[Any, Any], bool]) -> Comparison:
    async def compare(call: Invocation) -> bool:
        left, right = call.arguments
        if isinstance(left, str) and isinstance(right, str):
            times = comparable_times(left, right, call.page.site.time_zone)
            return holds(*times) if times else holds(composed(left), composed(right))
        return is_number(left) and is_number(right) and holds(left, right)

    return compare


COMPARISONS: dict[str, Comparison] = {
    "eq": _equal,
    "ne": _unequal,
    "lt": _ordering(operator.lt),
    "lte": _ordering(operator.le),
    "gt": _ordering(operator.gt),
    "gte": _ordering(operator.ge),
}
