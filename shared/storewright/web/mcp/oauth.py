"""The OAuth endpoints that programs call: register, token and revoke."""

import base64
from urllib.parse import parse_qsl, unquote_plus

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from storewright.api.contracts import oauth
from storewright.api.contracts.oauth import Registration, RevocationForm, RevokedGrant, TokenForm
from storewright.api.contracts.sign_in import OAuthTokens, RegisteredApp
from storewright.core.sign_in.oauth import clients, grants
from storewright.errors import ApiError
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.http import json_response, read_body, read_json
from storewright.web.mcp.discovery import store_named_by

# Anyone may call these, so they read little.
_MAX_BYTES = 64 * 1024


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
    bindings = Bindings(backend)

    async def client_request(request: Request) -> tuple[str, dict[str, str]]:
        form = parameters((await read_body(request, _MAX_BYTES)).decode("latin-1"))
        client_id, secret = _basic(request) or (form.get("client_id", ""), form.get("client_secret", ""))
        await clients.authenticate(core.documents, client_id, secret)
        return client_id, form

    @bindings.serves(oauth.REGISTER)
    async def register(request: ApiRequest[Registration]) -> RegisteredApp | Response:
        try:
            return await clients.register(core.documents, await read_json(request, _MAX_BYTES))
        except ApiError as error:
            return _refusal(error)

    async def tokens_for(client_id: str, form: dict[str, str]) -> OAuthTokens:
        store_named_by(backend.settings, form.get("resource"))
        kind = required(form, "grant_type")
        if kind == "refresh_token":
            return await grants.refresh(core, client_id, required(form, "refresh_token"))
        if kind != "authorization_code":
            raise ApiError("unsupported_grant_type", f"Use {' or '.join(clients.GRANT_TYPES)}.")
        code = required(form, "code")
        verifier = required(form, "code_verifier")
        return await grants.exchange_code(core, client_id, code, verifier, form.get("redirect_uri"))

    @bindings.serves(oauth.TOKEN)
    async def token(request: ApiRequest[TokenForm]) -> OAuthTokens | Response:
        try:
            client_id, form = await client_request(request)
            return await tokens_for(client_id, form)
        except ApiError as error:
            return _refusal(error)

    @bindings.serves(oauth.REVOKE)
    async def revoke(request: ApiRequest[RevocationForm]) -> RevokedGrant | Response:
        try:
            client_id, form = await client_request(request)
            await grants.revoke(core, client_id, required(form, "token"))
        except ApiError as error:
            return _refusal(error)
        return {}

    return bindings.routes()


def _basic(request: Request) -> tuple[str, str] | None:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return None
    try:
        client_id, _, secret = base64.b64decode(encoded).decode().partition(":")
    except ValueError:
        raise ApiError("invalid_client", "The Basic credentials are not base64.") from None
    return unquote_plus(client_id), unquote_plus(secret)


def _refusal(error: ApiError) -> Response:
    """The error in OAuth's own form (RFC 6749, 5.2)."""
    code = "invalid_request" if error.code in ("invalid", "too_large") else error.code
    body = {"error": code, "error_description": error.message, "message": error.message}
    if code != "invalid_client":
        return json_response(body, error.status)
    response = json_response(body, 401)
    response.headers["WWW-Authenticate"] = 'Basic realm="Storewright"'
    return response
