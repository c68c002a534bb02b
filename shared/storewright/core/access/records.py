"""Members, tokens and invitations as they are stored, and where."""

from typing import NotRequired, TypedDict, cast

from storewright.api.rights import Capability, Role
from storewright.ids import digest
from storewright.storage.records import DocumentStore, Key, Put, Query, Record, Shelf

# A token is keyed by its hash, and is itself never stored. An OAuth grant, whose secrets rotate, is
# keyed by its id, which each of those secrets carries.
TOKENS = Shelf("tokens")
# Keyed by a hash of the invitation's code.
INVITES = Shelf("invites")

# The fields of a `Maker`, which JSON keeps as an array.
StoredMaker = tuple[str, float, str | None, float | None]


class Entitlement(TypedDict):
    """What a member, a token or an invitation allows."""

    role: Role
    publish: bool
    # Narrows a token to these rights.
    capabilities: NotRequired[list[Capability] | None]


class Member(Entitlement):
    since: float
    # The ids of their latest revoked tokens, which ends the links that were made with those.
    revoked: NotRequired[list[str]]
    # No ID token admits them, and they go when the last of their tokens is revoked.
    tokensOnly: NotRequired[bool]


class Membership(TypedDict):
    """Leads from a person to one of their stores."""

    storeId: str
    subject: str


class Grant(Entitlement, Membership):
    """What a token or an invitation gives, and to whom."""

    makers: NotRequired[list[StoredMaker]]


class Invitation(Grant):
    inviteId: str
    invitedBy: str
    expires: float


class Token(Grant):
    tokenId: str
    created: float
    expires: float | None
    # Up to ten minutes early.
    lastUsed: NotRequired[float | None]


class AppGrant(Token):
    """What one person let one app do through OAuth. Its secrets are kept as hashes."""

    app: str
    clientId: str
    # The MCP server that its tokens are good for.
    audience: str
    toolsets: list[str]
    redirectUri: str
    challenge: str
    # The token that the person signed in with; None for an ID token.
    parent: str | None
    byOperator: bool
    # The one code or refresh token that can be exchanged now, and those that have been.
    next: str
    spent: list[str]
    # Its access tokens, and when each ends.
    access: dict[str, float]
    # Until then, the last refresh may be repeated.
    retryUntil: NotRequired[float]


def member_in(record: Record) -> Member:
    return cast(Member, record.data)


def invitation_in(record: Record) -> Invitation:
    return cast(Invitation, record.data)


def token_in(record: Record) -> Token:
    return cast(Token, record.data)


def app_grant_in(record: Record) -> AppGrant:
    return cast(AppGrant, record.data)


def as_app_grant(token: Token) -> AppGrant | None:
    return cast(AppGrant, token) if "audience" in token else None


def member_key(store_id: str, subject: str) -> Key:
    return Shelf("members", store_id).key(subject)


def memberships_of(subject: str) -> Shelf:
    """The shelf lists the stores that one person belongs to. An email address's case does not count."""
    is_email = "@" in subject and subject.isascii() and not subject.startswith("oidc:")
    return Shelf("memberships", digest(subject.lower() if is_email else subject))


def membership_key(store_id: str, subject: str) -> Key:
    return memberships_of(subject).key(digest(store_id, subject))


def token_put(record_id: str, token: Token, over: Record | None = None) -> Put:
    listed_as = {"listed": f"{token['storeId']}/{token['tokenId']}"}
    return Put(TOKENS.key(record_id), dict(token), over, listed_as, expires=token["expires"])


def invitation_put(record_id: str, invitation: Invitation, over: Record | None = None) -> Put:
    listed_as = {"listed": f"{invitation['storeId']}/{invitation['inviteId']}"}
    return Put(INVITES.key(record_id), dict(invitation), over, listed_as, expires=invitation["expires"])


async def find_listed(documents: DocumentStore, shelf: Shelf, store_id: str, listed_id: str) -> Record | None:
    """The store's token or invitation that lists show under this id."""
    listed = f"{store_id}/{listed_id}"
    records = await documents.query(Query(shelf, "listed", listed, listed))
    return records[0] if records else None
