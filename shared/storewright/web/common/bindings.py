"""Binds handlers to the operations that `api/contracts` declares."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, Generic, cast

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp
from typing_extensions import TypeVar, is_typeddict

from storewright.api.contracts.operation import A, AnyOperation, Operation
from storewright.api.rights import Caller
from storewright.content.documents.limits import check_json
from storewright.web.backend import Backend
from storewright.web.common.http import MAX_REQUEST_BYTES, bearer_token, json_response, queued_json, read_json

if TYPE_CHECKING:
    # The site starts without pydantic.
    from storewright.api.shapes import Shape

B = TypeVar("B", covariant=True, default=object)
Q = TypeVar("Q", covariant=True, default=object)
S = TypeVar("S", bound="Shape")


def body_for(operation: Operation[S, object, Any], data: object) -> S:
    assert operation.body
    return operation.body.parse(data)


def response_for(operation: Operation[object, object, A], answer: A) -> Response:
    return json_response(answer, operation.status)


class ApiRequest(Request, Generic[B, Q]):
    """A request for one operation, which reads its body and its query as they are declared."""

    # Set where the operation admits a token or the operator.
    caller: Caller

    def __init__(self, request: Request, operation: Operation[B, Q, Any]) -> None:
        super().__init__(request.scope, request.receive)
        self._operation = operation

    def parse_body(self: "ApiRequest[S]", data: object) -> S:
        return body_for(self._operation, data)

    async def read_body(self: "ApiRequest[S]", limit: int = MAX_REQUEST_BYTES) -> S:
        return self.parse_body(await read_json(self, limit))

    @asynccontextmanager
    async def queued_body(self: "ApiRequest[S]", limit: int) -> AsyncIterator[S]:
        """Reads a body that may be large. It counts against the instance's memory until the block ends."""
        async with queued_json(self, limit) as data:
            check_json(data)
            yield self.parse_body(data)

    def read_query(self) -> Q:
        declared = self._operation.query
        given = dict(self.query_params)
        if is_typeddict(declared):
            return cast(Q, given)
        return cast(Q, cast("type[Shape]", declared).parse(given))


# It gives the declared answer, or else a response of its own: a page, a file or a stream.
OperationHandler = Callable[[ApiRequest[B, Q]], Awaitable[A | ASGIApp]]
_Bound = dict[str, tuple[AnyOperation, OperationHandler[Any, Any, Any]]]


class Bindings:
    """Collects handlers, and makes one route of all those that share a path."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        # By path, and then by method.
        self._bound: dict[str, _Bound] = {}

    def serves(self, *operations: Operation[B, Q, A]) -> Callable[[OperationHandler[B, Q, A]], None]:
        """Makes the function these operations' handler. mypy holds it to their body, query and answer."""

        def bind(handle: OperationHandler[B, Q, A]) -> None:
            for operation in operations:
                self._bound.setdefault(operation.path, {})[operation.method] = (operation, handle)

        return bind

    def routes(self) -> list[Route]:
        return [
            Route(path, self._endpoint(bound), methods=list(bound)) for path, bound in self._bound.items()
        ]

    def _endpoint(self, bound: _Bound) -> Callable[[Request], Awaitable[ASGIApp]]:
        async def endpoint(plain: Request) -> ASGIApp:
            operation, handle = bound["GET" if plain.method == "HEAD" else plain.method]
            request = ApiRequest(plain, operation)
            if operation.admits in ("token", "operator"):
                request.caller = await self._admit(operation, bearer_token(request))
            answer = await handle(request)
            return response_for(operation, answer) if isinstance(answer, Mapping) else answer

        return endpoint

    async def _admit(self, operation: AnyOperation, token: str) -> Caller:
        caller = await self._backend.core.authenticate(token)
        if operation.admits == "operator":
            caller.require_operator()
        if operation.needs:
            caller.require(operation.needs, operation.action)
        return caller
