"""A store's members, their invitations and their tokens."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody
from storewright.api.contracts.sign_in import InvitationSummary
from storewright.api.rights import Capability, Role

_DAY = 24 * 3600

Subject = Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,200}$")]


class MemberBody(StoreBody):
    subject: Subject


class RoleBody(MemberBody):
    role: Role
    publish: bool = Field(default=False)


class InviteBody(RoleBody):
    expires_in: int = Field(default=7 * _DAY, ge=1, le=30 * _DAY)


class WithdrawInvitationBody(StoreBody):
    invite_id: str = Field(max_length=100)


class NewTokenBody(RoleBody):
    capabilities: list[Capability] | None = Field(
        default=None, description="Narrows the token to these of its role's rights."
    )
    expires_in: int | None = Field(default=None, ge=1, le=10 * 365 * _DAY)


class RevokeTokenBody(StoreBody):
    token_id: str = Field(max_length=100)


class MemberSummary(TypedDict):
    subject: str
    role: Role
    publish: bool
    since: str
    # Only their tokens admit them, and no ID token or mailed link does.
    tokensOnly: NotRequired[Literal[True]]


class MemberList(TypedDict):
    members: list[MemberSummary]
    invites: list[InvitationSummary]


class AlsoRevoked(TypedDict):
    # The ids of the tokens that ended with this change.
    alsoRevoked: NotRequired[list[str]]


class ChangedMember(MemberSummary, AlsoRevoked):
    """The member as they are now."""


class RemovedMember(AlsoRevoked):
    removed: str


class NewInvitation(InvitationSummary):
    # The link, below the admin function's address.
    path: str


class WithdrawnInvitation(TypedDict):
    withdrawn: str


class TokenSummary(TypedDict):
    """A token, or with `app` and `toolsets` a connected app."""

    tokenId: str
    subject: str
    role: Role
    capabilities: list[Capability]
    expiresAt: str | None
    createdAt: str
    # Up to ten minutes early. Absent if no use has been noted.
    lastUsedAt: NotRequired[str]
    # This request was made with it.
    isCurrent: NotRequired[Literal[True]]
    madeBy: NotRequired[str]
    app: NotRequired[str]
    toolsets: NotRequired[list[str]]


class TokenSecret(TypedDict):
    token: str
    # Names the rights that were asked for, and that the subject's membership lacks.
    warning: NotRequired[str]


class NewToken(TokenSecret, TokenSummary):
    """A token, which is shown only this once."""


class TokenList(TypedDict):
    tokens: list[TokenSummary]


class RevokedToken(AlsoRevoked):
    revoked: str


LIST_MEMBERS = Route(
    "/admin/members",
    "List the members and the open invitations.",
    StoreBody,
    MemberList,
    needs="members.manage",
)
SET_ROLE = Route(
    "/admin/members/set",
    "Change a member's role, or add someone who signs in with an ID token. "
    "The caller needs every right that the member has or gets.",
    RoleBody,
    ChangedMember,
    needs="members.manage",
)
REMOVE_MEMBER = Route(
    "/admin/members/remove",
    "Remove a member. Their tokens and connected apps stop working, as does whatever they handed out. "
    "The caller needs every right that the member has.",
    MemberBody,
    RemovedMember,
    needs="members.manage",
)
INVITE = Route(
    "/admin/members/invite",
    "Make a single-use link. For someone who is a member already, it is a new way to sign in. "
    "The caller needs every right that the link opens.",
    InviteBody,
    NewInvitation,
    needs="members.manage",
)
WITHDRAW_INVITATION = Route(
    "/admin/members/withdraw",
    "Withdraw an invitation.",
    WithdrawInvitationBody,
    WithdrawnInvitation,
    needs="members.manage",
)
CREATE_TOKEN = Route(
    "/admin/tokens",
    "Make a token. It never has more than its subject's membership, which a new subject gets from it. "
    "The caller needs every right that is asked for.",
    NewTokenBody,
    NewToken,
    needs="members.manage",
)
LIST_TOKENS = Route(
    "/admin/tokens/list",
    "List the tokens and connected apps that work, with what each may do now.",
    StoreBody,
    TokenList,
    needs="members.manage",
)
REVOKE_TOKEN = Route(
    "/admin/tokens/revoke",
    "Revoke a token or disconnect an app. What was made with it ends too, but for the caller's own token.",
    RevokeTokenBody,
    RevokedToken,
    needs="members.manage",
)
LIST_OWN_TOKENS = Route(
    "/admin/connections/list",
    "List your own tokens and connected apps, with what each may do now and when it was last used.",
    StoreBody,
    TokenList,
    needs="store.read",
)
REVOKE_OWN_TOKEN = Route(
    "/admin/connections/revoke",
    "Revoke a token or disconnect an app of your own. The caller needs every right that it has.",
    RevokeTokenBody,
    RevokedToken,
    needs="store.read",
)
