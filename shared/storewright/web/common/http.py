"""What the API functions share: JSON in and out, one error shape, CORS and `/health`."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp

from storewright import __version__
from storewright.api.contracts.health import HEALTH, Health
from storewright.content.documents.limits import MAX_VALUES, JsonParser
from storewright.errors import ApiError, ErrorCode
from storewright.jsontext import encode
from storewright.memory import MemoryBudget
from storewright.resources import rules_digest
from storewright.web.settings import Settings

MAX_REQUEST_BYTES = 4 * 1024 * 1024
MAX_CHAT_BYTES = 24 * 1024 * 1024
STREAM_HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
_SMALL_BYTES = 256 * 1024
_ARRIVAL_SECONDS = 180
# Has room for the largest chat message beside a few other large requests.
_large_bodies = MemoryBudget(32 * 1024 * 1024)


def json_response(body: Mapping[str, object], status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(encode(body), status, headers, "application/json")


def bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def read_body(request: Request, limit: int = MAX_REQUEST_BYTES) -> bytes:
    return b"".join([chunk async for chunk in _chunks(request, limit)])


async def read_json(request: Request, limit: int = MAX_REQUEST_BYTES) -> Any:
    return _parsed(await read_body(request, limit), MAX_VALUES)


@asynccontextmanager
async def queued_json(
    request: Request, limit: int = MAX_REQUEST_BYTES, max_values: int = MAX_VALUES
) -> AsyncIterator[Any]:
    """Reads a known caller's body that may be large, and is held while its request waits for other work.

    Large bodies take turns. The rest of one that waits stays with its sender.
    """
    async with AsyncExitStack() as stack:
        body = bytearray()
        chunks = _chunks(request, limit)
        async for chunk in chunks:
            body += chunk
            if len(body) > _SMALL_BYTES:
                await stack.enter_async_context(_large_bodies.reserve(_declared_size(request) or limit))
                await _read_rest(chunks, body)
        parsed = _parsed(bytes(body), max_values)
        del body
        yield parsed


async def _read_rest(chunks: AsyncIterator[bytes], body: bytearray) -> None:
    """The reading has a deadline, since other large bodies wait for it."""
    try:
        async with asyncio.timeout(_ARRIVAL_SECONDS):
            async for chunk in chunks:
                body += chunk
    except TimeoutError:
        raise ApiError("unavailable", f"The request did not arrive within {_ARRIVAL_SECONDS} s.") from None


async def _chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    size = f"{limit // 2**20} MiB" if limit >= 2**20 else f"{limit // 2**10} KiB"
    too_large = ApiError("too_large", f"A request is at most {size}.")
    if _declared_size(request) > limit:
        raise too_large
    received = 0
    async for chunk in request.stream():
        received += len(chunk)
        if received > limit:
            raise too_large
        yield chunk


def _declared_size(request: Request) -> int:
    return int(request.headers.get("content-length") or 0)


def _parsed(body: bytes, max_values: int) -> Any:
    try:
        return JsonParser(max_values).parse(body or b"{}")
    except ValueError as error:
        raise ApiError("invalid", f"The body is not JSON: {error}.") from None


async def health(request: Request) -> Response:
    answer: Health = {"ok": True, "version": __version__, "rules": rules_digest()}
    return json_response(answer)


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def allowed_origins(settings: Settings) -> list[str]:
    return [origin.rstrip("/").lower() for origin in settings.items("STOREWRIGHT_ALLOWED_ORIGINS")]


def api_app(settings: Settings, routes: Sequence[BaseRoute]) -> ASGIApp:
    handlers: Any = {ApiError: _refused, HTTPException: _unrouted, Exception: _failed}
    app = Starlette(routes=[Route(HEALTH.path, health), *routes], exception_handlers=handlers)
    # A redirect built behind a proxy would name the wrong scheme.
    app.router.redirect_slashes = False
    # Outermost, so that every error carries the headers too.
    return CORSMiddleware(
        app,
        allow_origins=allowed_origins(settings),
        allow_methods=["GET", "POST", "PUT", "DELETE"],
        allow_headers=["*"],
        expose_headers=["Range", "WWW-Authenticate"],
    )


async def _refused(request: Request, error: ApiError) -> Response:
    return json_response(error.body(), error.status)


async def _unrouted(request: Request, error: HTTPException) -> Response:
    code: ErrorCode = "method_not_allowed" if error.status_code == 405 else "not_found"
    response = await _refused(
        request, ApiError(code, f"There is no route {request.method} {request.url.path}.")
    )
    response.headers.update(error.headers or {})
    return response


async def _failed(request: Request, error: Exception) -> Response:
    return await _refused(
        request, ApiError("internal", "The server failed unexpectedly; its log has the cause.")
    )
