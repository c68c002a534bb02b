"""What signing in answers, to a person and to an app."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from storewright.api.rights import Capability, Role

AuthMethod = Literal["none", "client_secret_post", "client_secret_basic"]


class SignedInStore(TypedDict):
    storeId: str
    name: str
    # What to send with the requests to this store.
    token: str
    role: Role
    capabilities: list[Capability]


class SignedIn(TypedDict):
    token: str
    subject: str
    operator: bool
    stores: list[SignedInStore]
    # The member's own token, which an invitation gives once.
    accessToken: NotRequired[str]


class InvitationSummary(TypedDict):
    inviteId: str
    subject: str
    role: Role
    invitedBy: str
    publish: bool
    expiresAt: str


class InvitationPreview(InvitationSummary):
    storeId: str
    storeName: str


class AppMetadata(TypedDict):
    """An OAuth client, in the words of RFC 7591."""

    client_id: str
    client_id_issued_at: int
    client_name: str
    redirect_uris: list[str]
    token_endpoint_auth_method: AuthMethod
    grant_types: list[str]
    response_types: list[str]


class AppSecret(TypedDict):
    client_secret: NotRequired[str]
    client_secret_expires_at: NotRequired[int]


class RegisteredApp(AppMetadata, AppSecret):
    """A new client, with its secret unless its method is "none"."""


class OAuthTokens(TypedDict):
    access_token: str
    token_type: Literal["Bearer"]
    expires_in: int
    refresh_token: str
    scope: str
