"""`CoreApi` over HTTP, against the admin function."""

from typing import Any, Self, cast

import httpx

from storewright.api.contracts.operation import A, Operation
from storewright.errors import ApiError
from storewright.jsontext import Json, encode


class HttpCoreApi:
    def __init__(self, url: str, token: str) -> None:
        self.http = httpx.AsyncClient(
            base_url=url,
            headers={"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
            timeout=httpx.Timeout(300, connect=10),
        )

    async def __call__(self, route: str, body: Json) -> Json:
        return await self.request("POST", route, body)

    async def perform(
        self, operation: Operation[Any, Any, A], body: Json | None = None, **parameters: str
    ) -> A:
        """Calls one of this function's own operations. `parameters` fill in its path."""
        return cast(A, await self.request(operation.method, operation.url(**parameters), body))

    async def request(self, method: str, url: str, body: Json | None = None) -> Json:
        try:
            response = await self.http.request(method, url, content=None if body is None else encode(body))
        except httpx.TransportError as error:
            raise unreachable(error) from error
        return answer_of(response)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self.http.aclose()


def unreachable(error: httpx.TransportError) -> ApiError:
    return ApiError("unavailable", f"No answer from {error.request.url}: {error or type(error).__name__}")


def answer_of(response: httpx.Response) -> Json:
    """The JSON of a success; any other answer raises."""
    try:
        body = response.json()
    except ValueError:
        body = None
    if isinstance(body, dict) and response.is_success:
        return body
    if isinstance(body, dict) and isinstance(body.get("error"), str) and "message" in body:
        raise ApiError(body.pop("error"), body.pop("message"), **body)
    raise ApiError(
        "unavailable", f"{response.url} answered {response.status_code}, and not as Storewright does."
    )
