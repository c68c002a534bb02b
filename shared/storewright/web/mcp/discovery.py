"""How a client finds the OAuth server. Every address comes from the settings, never from the request."""

import re
from typing import get_args
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from storewright.content.documents.paths import STORE_ID
from storewright.core.sign_in.oauth.clients import GRANT_TYPES, AuthMethod
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.web.backend import Backend
from storewright.web.common.http import json_response
from storewright.web.settings import Settings

_RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
_ENDPOINT = re.compile(r"(?:/mcp(?:/(?P<store>[^/?#]+))?)?/?(?:\?[^#]*)?")


def public_url(settings: Settings) -> str:
    """The function's address. It is also the OAuth issuer, and the audience of its tokens."""
    return settings.required("STOREWRIGHT_MCP_URL", "this function's public address").rstrip("/")


def challenge(settings: Settings, request: Request, had_token: bool) -> str:
    """Points below the function's own address: a shared host may not route the root's well-known paths."""
    metadata = public_url(settings) + _RESOURCE_METADATA + _as_spelt(request, request.scope["path"])
    return "Bearer " + ('error="invalid_token", ' if had_token else "") + f'resource_metadata="{metadata}"'


def store_named_by(settings: Settings, resource: str | None) -> str | None:
    """Checks a `resource` parameter (RFC 8707), in any spelling of this server's endpoint."""
    if resource is None:
        return None
    base = public_url(settings)
    is_ours = resource[: len(base)].lower() == base.lower()
    endpoint = _ENDPOINT.fullmatch(resource[len(base) :]) if is_ours else None
    if endpoint is None or not STORE_ID.fullmatch(endpoint["store"] or "any"):
        raise ApiError("invalid_target", f"Tokens are issued here for {base}/mcp only.")
    return endpoint["store"]


def routes(backend: Backend) -> list[Route]:
    settings = backend.settings

    async def resource(request: Request) -> Response:
        """OAuth protected resource metadata (RFC 9728)."""
        base, path = public_url(settings), "/" + request.path_params.get("resource", "mcp")
        # A host that routes the root's well-known paths here leaves the function's prefix in them.
        prefix = "/" + base.split("/", 3)[3] if base.count("/") > 2 else ""
        path = path.removeprefix(prefix) if path.startswith(f"{prefix}/mcp") else path
        if not _ENDPOINT.fullmatch(path):
            raise ApiError("not_found", f"The MCP endpoint is {base}/mcp.")
        return json_response(
            {
                "resource": base + _as_spelt(request, path),
                "resource_name": "Storewright",
                "authorization_servers": [base],
                "bearer_methods_supported": ["header"],
            }
        )

    async def server(request: Request) -> Response:
        """OAuth authorization server metadata (RFC 8414)."""
        return json_response(_server_metadata(public_url(settings)))

    async def openid(request: Request) -> Response:
        """The same, at the only address below a path prefix that clients try. No ID tokens are issued."""
        base = public_url(settings)
        required_of_openid = {
            "jwks_uri": f"{base}/.well-known/jwks.json",
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["RS256"],
        }
        return json_response(_server_metadata(base) | required_of_openid)

    async def no_keys(request: Request) -> Response:
        """An empty key set: tokens are opaque."""
        return json_response({"keys": []})

    return [
        Route(_RESOURCE_METADATA, resource),
        Route(_RESOURCE_METADATA + "/{resource:path}", resource),
        Route("/.well-known/oauth-authorization-server", server),
        Route("/.well-known/oauth-authorization-server/{prefix:path}", server),
        Route("/.well-known/openid-configuration", openid),
        Route("/.well-known/jwks.json", no_keys),
    ]


def _as_spelt(request: Request, path: str) -> str:
    query = quote(request.scope["query_string"], safe="=&,%+")
    return quote(path) + (f"?{query}" if query else "")


def _server_metadata(base: str) -> Json:
    return {
        "issuer": base,
        "authorization_endpoint": f"{base}/authorize",
        "token_endpoint": f"{base}/token",
        "registration_endpoint": f"{base}/register",
        "revocation_endpoint": f"{base}/revoke",
        "response_types_supported": ["code"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": get_args(AuthMethod),
        "revocation_endpoint_auth_methods_supported": get_args(AuthMethod),
        "authorization_response_iss_parameter_supported": True,
    }
