"""The OAuth endpoints that programs call: register, token and revoke."""

import base64
from collections.abc import Awaitable, Callable
from functools import wraps
from urllib.parse import parse_qsl, unquote_plus

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from storewright.core.sign_in.oauth import clients, grants
from storewright.errors import ApiError
from storewright.web.backend import Backend
from storewright.web.common.http import json_response, read_body, read_json
from storewright.web.mcp.discovery import store_named_by

# Anyone may call these, so they read little.
_MAX_BYTES = 64 * 1024

_Endpoint = Callable[[Request], Awaitable[Response]]


def parameters(text: str) -> dict[str, str]:
    """An empty parameter is absent, and none may be repeated (RFC 6749, 3.1)."""
    pairs = parse_qsl(text)
    if len(dict(pairs)) < len(pairs):
        raise ApiError("invalid_request", "A parameter is given more than once.")
    return dict(pairs)


def required(given: dict[str, str], name: str) -> str:
    if name not in given:
        raise ApiError("invalid_request", f"The parameter {name} is missing.")
    return given[name]


def routes(backend: Backend) -> list[Route]:
    core = backend.core

    async def client_request(request: Request) -> tuple[str, dict[str, str]]:
        form = parameters((await read_body(request, _MAX_BYTES)).decode("latin-1"))
        client_id, secret = _basic(request) or (form.get("client_id", ""), form.get("client_secret", ""))
        await clients.authenticate(core.documents, client_id, secret)
        return client_id, form

    @_with_oauth_errors
    async def register(request: Request) -> Response:
        """Register an OAuth client (RFC 7591)."""
        return json_response(
            await clients.register(core.documents, await read_json(request, _MAX_BYTES)), 201
        )

    @_with_oauth_errors
    async def token(request: Request) -> Response:
        """Exchange an authorization code or a refresh token. The body is a form."""
        client_id, form = await client_request(request)
        store_named_by(backend.settings, form.get("resource"))
        kind = required(form, "grant_type")
        if kind == "refresh_token":
            return json_response(await grants.refresh(core, client_id, required(form, "refresh_token")))
        if kind != "authorization_code":
            raise ApiError("unsupported_grant_type", f"Use {' or '.join(clients.GRANT_TYPES)}.")
        code, verifier = required(form, "code"), required(form, "code_verifier")
        return json_response(
            await grants.exchange_code(core, client_id, code, verifier, form.get("redirect_uri"))
        )

    @_with_oauth_errors
    async def revoke(request: Request) -> Response:
        """End the grant that a token belongs to (RFC 7009). The body is a form."""
        client_id, form = await client_request(request)
        await grants.revoke(core, client_id, required(form, "token"))
        return json_response({})

    return [
        Route("/register", register, methods=["POST"]),
        Route("/token", token, methods=["POST"]),
        Route("/revoke", revoke, methods=["POST"]),
    ]


def _basic(request: Request) -> tuple[str, str] | None:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return None
    try:
        client_id, _, secret = base64.b64decode(encoded).decode().partition(":")
    except ValueError:
        raise ApiError("invalid_client", "The Basic credentials are not base64.") from None
    return unquote_plus(client_id), unquote_plus(secret)


def _with_oauth_errors(endpoint: _Endpoint) -> _Endpoint:
    @wraps(endpoint)
    async def answer(request: Request) -> Response:
        try:
            return await endpoint(request)
        except ApiError as error:
            code = "invalid_request" if error.code in ("invalid", "too_large") else error.code
            body = {"error": code, "error_description": error.message, "message": error.message}
            response = json_response(body, 401 if code == "invalid_client" else error.status)
            if code == "invalid_client":
                response.headers["WWW-Authenticate"] = 'Basic realm="Storewright"'
            return response

    return answer
