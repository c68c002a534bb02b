"""`POST /mcp/{storeId}`: Streamable HTTP. Nothing outlives a request, so any instance serves any."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from storewright.ai.tools import toolsets
from storewright.api.contracts.mcp import EXCHANGE, OTHER_SPELLINGS, McpMessage, McpQuery
from storewright.api.contracts.route import StoreBody
from storewright.api.rights import Caller
from storewright.api.seam import WriteTicket
from storewright.content.documents.limits import MAX_BATCH_VALUES, JsonParser
from storewright.core.access.loopback import is_loopback
from storewright.errors import ApiError
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.http import allowed_origins, bearer_token, json_response, origin_of, read_body
from storewright.web.common.tool_access import Access
from storewright.web.mcp.discovery import challenge, public_url
from storewright.web.mcp.toolbox import LocalTools
from storewright.web.settings import Settings


def routes(backend: Backend) -> list[Route]:
    core = backend.core
    settings = backend.settings
    bindings = Bindings(backend)

    @bindings.serves(EXCHANGE, *OTHER_SPELLINGS)
    async def mcp(request: ApiRequest[McpMessage, McpQuery]) -> ASGIApp:
        _check_origin(settings, request.headers.get("origin"))
        token = bearer_token(request)
        try:
            caller = await core.authenticate(token, public_url(settings))
        except ApiError as error:
            return _refusal(settings, request, error)
        store_id = request.path_params.get("storeId") or caller.store_id or backend.hosts.default_store
        caller.require_store(store_id)
        place = StoreBody.parse({"storeId": store_id, "env": request.read_query().get("env")})
        access = Access(backend, caller, core.api(token, caller))
        context = access.context(place.store_id, place.env, WriteTicket(via="mcp"))
        asked = ",".join(request.query_params.getlist("toolsets"))
        tools = LocalTools(context, "mcp", _toolsets(caller, asked))
        body = await read_body(request)
        JsonParser(MAX_BATCH_VALUES).count(body)
        # The SDK takes a second to import, which signing in need not wait for.
        from storewright.web.mcp.transports import http_exchange

        return http_exchange(tools, body)

    return bindings.routes()


def _toolsets(caller: Caller, asked: str) -> tuple[str, ...] | None:
    """An address can narrow what a person consented to, but not widen it."""
    chosen = toolsets.chosen(asked)
    if caller.toolsets is None:
        return chosen
    return tuple(name for name in chosen or caller.toolsets if name in caller.toolsets)


def _refusal(settings: Settings, request: Request, error: ApiError) -> Response:
    response = json_response(error.body(), error.status)
    if error.status == 401:
        response.headers["WWW-Authenticate"] = challenge(settings, request, bool(bearer_token(request)))
    return response


def _check_origin(settings: Settings, origin: str | None) -> None:
    """Stops DNS rebinding: a browser names the page behind every POST. Host is no guide behind a proxy."""
    own = public_url(settings).lower()
    allowed = [origin_of(own), *allowed_origins(settings)]
    if origin is None or origin.lower() in allowed or "*" in allowed:
        return
    if not (is_loopback(origin) and is_loopback(own)):
        raise ApiError("forbidden", "This page's origin is not in STOREWRIGHT_ALLOWED_ORIGINS.")
