"""How something becomes callable from a service's code."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypeVar

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.content.documents.limits import check_json

# By name. One named "orders.markPaid" is `await env.orders.markPaid(…)` in the code.
Operations = dict[str, Callable[[list[Any]], Awaitable[Any]]]

Header = tuple[
    Annotated[str, Field(pattern=r"^[a-z0-9_!#$%&'*+.^`|~-]{1,100}$")],
    Annotated[str, Field(pattern=r"^[\t -~\x80-\xff]*$", max_length=8000)],
]

A = TypeVar("A", bound=Shape)


def operation(shape: type[A], run: Callable[[A], Awaitable[Any]]) -> Callable[[list[Any]], Awaitable[Any]]:
    """Makes `run` callable from code, with the shape's fields as its arguments, in order.

    An `ApiError` is thrown in the code.
    """

    async def perform(arguments: list[Any]) -> Any:
        names = [field.alias for field in shape.model_fields.values()]
        named = dict(zip(names, arguments, strict=False))
        check_json(named)
        return await run(shape.parse(named))

    return perform
