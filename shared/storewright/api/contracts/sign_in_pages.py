"""How a browser signs in, for the console, the consent page and invitations."""

from typing import Literal

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.operation import ANY_FILE, HTML, Function, Operation
from storewright.api.contracts.sign_in import InvitationPreview, SignedIn
from storewright.api.shapes import Shape

_BOTH: tuple[Function, ...] = ("admin", "mcp")


class CredentialBody(Shape):
    credential: str = Field(
        min_length=1,
        description="A token, an ID token, or the link or code of an invitation or a sign-in mail.",
    )


class SignInBody(CredentialBody):
    session: bool = Field(
        default=False, description="Answer with a session's token, which /sign-in/end can end."
    )


class SignInLinkBody(Shape):
    email: str = Field(max_length=300)
    page: Literal["console", "consent"] = Field(default="console", description="Where the person signs in.")


class AskedForLink(TypedDict):
    """The answer has no keys, whether or not the address is a member's."""


class SignedOut(TypedDict):
    ended: bool


class SingleSignOn(TypedDict):
    endpoint: str
    clientId: str


class SignInOptions(TypedDict):
    sso: SingleSignOn | None
    # Whether a member can ask for a link by e-mail.
    mail: bool


SIGN_IN = Operation(
    "POST",
    "/sign-in",
    "Learn who a credential belongs to, and their stores. An invitation is spent, and gives a token.",
    functions=_BOTH,
    admits="anyone",
    body=SignInBody,
    answer=SignedIn,
)
ASK_FOR_LINK = Operation(
    "POST",
    "/sign-in/link",
    "Mail a link that signs in, if the address is a member's. It works once, for 15 minutes.",
    functions=_BOTH,
    admits="anyone",
    body=SignInLinkBody,
    answer=AskedForLink,
)
SIGN_OUT = Operation(
    "POST",
    "/sign-in/end",
    "End the session whose token is the `credential`. What it was begun with still signs in.",
    functions=_BOTH,
    admits="anyone",
    body=CredentialBody,
    answer=SignedOut,
)
PREVIEW_INVITATION = Operation(
    "POST",
    "/sign-in/invitation",
    "Read what an invitation offers, without spending it.",
    functions=_BOTH,
    admits="anyone",
    body=CredentialBody,
    answer=InvitationPreview,
)
READ_OPTIONS = Operation(
    "GET",
    "/sign-in/options",
    "Read how a browser can sign in: with an identity provider, or by a mailed link.",
    functions=_BOTH,
    admits="anyone",
    answer=SignInOptions,
)
RETURN_PAGE = Operation(
    "GET",
    "/sign-in",
    "The page that a mailed link opens, and that the identity provider sends a browser back to.",
    functions=_BOTH,
    admits="anyone",
    sends=HTML,
)
INVITATION_PAGE = Operation(
    "GET",
    "/invite",
    "The page that an invitation's link opens.",
    functions=_BOTH,
    admits="anyone",
    sends=HTML,
)
CONSOLE_ASSET = Operation(
    "GET",
    "/console/{name:path}",
    "A script, style sheet or image of the console.",
    functions=_BOTH,
    admits="anyone",
    sends=ANY_FILE,
)
