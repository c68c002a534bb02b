"""The OAuth server that lets an app in to MCP, and how a client discovers it."""

from dataclasses import replace
from typing import Literal, NotRequired

from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from storewright.api.contracts.operation import FORM, HTML, Operation
from storewright.api.contracts.route import StoreId
from storewright.api.contracts.sign_in import AuthMethod, OAuthTokens, RegisteredApp
from storewright.api.rights import Role
from storewright.api.shapes import Shape


class Registration(BaseModel, defer_build=True):
    """An app's description of itself, in the words of RFC 7591. Any other key is ignored."""

    redirect_uris: list[str] = Field(min_length=1, max_length=20)
    client_name: str | None = None
    token_endpoint_auth_method: AuthMethod | None = None


class ConsentBody(Shape):
    request: str = Field(max_length=10_000, description="The query string of the authorization request.")
    store_id: StoreId
    role: Role
    publish: bool = False
    also: list[Literal["brief.write", "reports.read"]] = Field(
        default_factory=list, max_length=2, description="Rights beyond the role's."
    )
    toolsets: list[str] = Field(min_length=1, max_length=100)


class AuthorizationQuery(TypedDict):
    client_id: str
    response_type: Literal["code"]
    code_challenge: str
    code_challenge_method: Literal["S256"]
    redirect_uri: NotRequired[str]
    resource: NotRequired[str]
    state: NotRequired[str]


class ClientForm(TypedDict, total=False):
    """A client may send these two as Basic credentials instead."""

    client_id: str
    client_secret: str


class TokenForm(ClientForm):
    """The grant `authorization_code` takes a `code` and its verifier, and the other a `refresh_token`."""

    grant_type: Literal["authorization_code", "refresh_token"]
    code: NotRequired[str]
    code_verifier: NotRequired[str]
    redirect_uri: NotRequired[str]
    refresh_token: NotRequired[str]
    resource: NotRequired[str]


class RevocationForm(ClientForm):
    token: str


class Consent(TypedDict):
    redirect: str


class RevokedGrant(TypedDict):
    """The answer has no keys, whether or not the token was known."""


class ResourceMetadata(TypedDict):
    resource: str
    resource_name: str
    authorization_servers: list[str]
    bearer_methods_supported: list[str]


class ServerMetadata(TypedDict):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    registration_endpoint: str
    revocation_endpoint: str
    response_types_supported: list[str]
    grant_types_supported: list[str]
    code_challenge_methods_supported: list[str]
    token_endpoint_auth_methods_supported: list[AuthMethod]
    revocation_endpoint_auth_methods_supported: list[AuthMethod]
    authorization_response_iss_parameter_supported: bool


class OpenIdMetadata(ServerMetadata):
    jwks_uri: str
    subject_types_supported: list[str]
    id_token_signing_alg_values_supported: list[str]


class EmptyKeySet(TypedDict):
    keys: tuple[()]


CONSENT_PAGE = Operation(
    "GET",
    "/authorize",
    "The consent page.",
    functions=("mcp",),
    admits="anyone",
    query=AuthorizationQuery,
    sends=HTML,
)
CONSENT = Operation(
    "POST",
    "/authorize",
    "Let an app in. The answer has the address that carries its code.",
    functions=("mcp",),
    admits="token",
    further_rights="It needs `store.read` in the store, and every right that the app is given.",
    body=ConsentBody,
    answer=Consent,
)
REGISTER = Operation(
    "POST",
    "/register",
    "Register an OAuth client (RFC 7591).",
    functions=("mcp",),
    admits="anyone",
    body=Registration,
    answer=RegisteredApp,
    status=201,
)
TOKEN = Operation(
    "POST",
    "/token",
    "Exchange an authorization code or a refresh token.",
    functions=("mcp",),
    admits="client",
    body=TokenForm,
    body_type=FORM,
    answer=OAuthTokens,
)
REVOKE = Operation(
    "POST",
    "/revoke",
    "End the grant that a token belongs to (RFC 7009).",
    functions=("mcp",),
    admits="client",
    body=RevocationForm,
    body_type=FORM,
    answer=RevokedGrant,
)
RESOURCE_METADATA = Operation(
    "GET",
    "/.well-known/oauth-protected-resource",
    "OAuth protected resource metadata (RFC 9728).",
    functions=("mcp",),
    admits="anyone",
    answer=ResourceMetadata,
)
RESOURCE_METADATA_BY_PATH = replace(RESOURCE_METADATA, path=RESOURCE_METADATA.path + "/{resource:path}")
SERVER_METADATA = Operation(
    "GET",
    "/.well-known/oauth-authorization-server",
    "OAuth authorization server metadata (RFC 8414).",
    functions=("mcp",),
    admits="anyone",
    answer=ServerMetadata,
)
SERVER_METADATA_BY_PATH = replace(SERVER_METADATA, path=SERVER_METADATA.path + "/{prefix:path}")
OPENID_METADATA = Operation(
    "GET",
    "/.well-known/openid-configuration",
    "The server's metadata, at the only address below a prefix that clients try. No ID tokens are issued.",
    functions=("mcp",),
    admits="anyone",
    answer=OpenIdMetadata,
)
KEY_SET = Operation(
    "GET",
    "/.well-known/jwks.json",
    "An empty key set: tokens are opaque.",
    functions=("mcp",),
    admits="anyone",
    answer=EmptyKeySet,
)
