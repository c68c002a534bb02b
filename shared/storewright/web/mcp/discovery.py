"""How a client finds the OAuth server. Every address comes from the settings, never from the request."""

import re
from typing import get_args
from urllib.parse import quote, urlsplit

from starlette.requests import Request
from starlette.routing import Route

from storewright.api.contracts import oauth
from storewright.api.contracts.oauth import EmptyKeySet, OpenIdMetadata, ResourceMetadata, ServerMetadata
from storewright.api.contracts.sign_in import AuthMethod
from storewright.content.documents.paths import STORE_ID
from storewright.core.sign_in.oauth.clients import GRANT_TYPES
from storewright.errors import ApiError
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.settings import Settings

_ENDPOINT = re.compile(r"(?:/mcp(?:/(?P<store>[^/?#]+))?)?/?(?:\?[^#]*)?")


def public_url(settings: Settings) -> str:
    """The function's address. It is also the OAuth issuer, and the audience of its tokens."""
    return settings.required("STOREWRIGHT_MCP_URL", "this function's public address").rstrip("/")


def challenge(settings: Settings, request: Request, had_token: bool) -> str:
    """Points below the function's own address: a shared host may not route the root's well-known paths."""
    metadata = public_url(settings) + oauth.RESOURCE_METADATA.path + _as_spelt(request, request.scope["path"])
    if had_token:
        return f'Bearer error="invalid_token", resource_metadata="{metadata}"'
    return f'Bearer resource_metadata="{metadata}"'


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
    bindings = Bindings(backend)

    @bindings.serves(oauth.RESOURCE_METADATA, oauth.RESOURCE_METADATA_BY_PATH)
    async def resource(request: ApiRequest) -> ResourceMetadata:
        base = public_url(settings)
        path = "/" + request.path_params.get("resource", "mcp")
        # A host that routes the root's well-known paths here leaves the function's prefix in them.
        prefix = urlsplit(base).path
        if path.startswith(f"{prefix}/mcp"):
            path = path.removeprefix(prefix)
        if not _ENDPOINT.fullmatch(path):
            raise ApiError("not_found", f"The MCP endpoint is {base}/mcp.")
        return {
            "resource": base + _as_spelt(request, path),
            "resource_name": "Storewright",
            "authorization_servers": [base],
            "bearer_methods_supported": ["header"],
        }

    @bindings.serves(oauth.SERVER_METADATA, oauth.SERVER_METADATA_BY_PATH)
    async def server(request: ApiRequest) -> ServerMetadata:
        return _server_metadata(public_url(settings))

    @bindings.serves(oauth.OPENID_METADATA)
    async def openid(request: ApiRequest) -> OpenIdMetadata:
        base = public_url(settings)
        return {
            **_server_metadata(base),
            "jwks_uri": base + oauth.KEY_SET.path,
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["RS256"],
        }

    @bindings.serves(oauth.KEY_SET)
    async def no_keys(request: ApiRequest) -> EmptyKeySet:
        return {"keys": ()}

    return bindings.routes()


def _as_spelt(request: Request, path: str) -> str:
    query = quote(request.scope["query_string"], safe="=&,%+")
    return quote(path) + (f"?{query}" if query else "")


def _server_metadata(base: str) -> ServerMetadata:
    return {
        "issuer": base,
        "authorization_endpoint": base + oauth.CONSENT_PAGE.path,
        "token_endpoint": base + oauth.TOKEN.path,
        "registration_endpoint": base + oauth.REGISTER.path,
        "revocation_endpoint": base + oauth.REVOKE.path,
        "response_types_supported": ["code"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": list(get_args(AuthMethod)),
        "revocation_endpoint_auth_methods_supported": list(get_args(AuthMethod)),
        "authorization_response_iss_parameter_supported": True,
    }
