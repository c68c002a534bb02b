"""Where a store answers: what is at an address, redirects, and the store's own domains."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody, WriteBody, Written
from storewright.api.contracts.routing_shapes import Redirect, Url
from storewright.api.shapes import Shape

MAX_REDIRECTS = 200
MAX_DOMAINS = 20


class ResolveAddressBody(StoreBody):
    address: Url


class SetRedirectsBody(WriteBody):
    redirects: list[Redirect] = Field(min_length=1, max_length=MAX_REDIRECTS)


class RetireAddressBody(WriteBody):
    address: Url


class WriteDomainsBody(StoreBody):
    domains: list[str] = Field(max_length=MAX_DOMAINS)
    grant: list[str] | None = Field(
        default=None,
        max_length=MAX_DOMAINS,
        description="For the operator: those of `domains` to serve with no proof. Default: all of them.",
    )


class RevokeDomainBody(Shape):
    domain: str = Field(max_length=300)
    store_id: str | None = Field(default=None, description="Take it back only from this store.")


# A class cannot declare a key named "from".
_FromRule = TypedDict("_FromRule", {"from": NotRequired[str]})
_FromSource = TypedDict("_FromSource", {"from": str})


class AddressAnswer(_FromRule):
    """What the site answers at one address. `from` names the redirect that applies there."""

    address: str
    kind: Literal["page", "alias", "moved", "redirect", "none"]
    status: int
    location: NotRequired[str]
    path: NotRequired[str]
    category: NotRequired[str]
    reason: NotRequired[str]


class ResolvedAddress(TypedDict):
    locales: dict[str, AddressAnswer]


class RedirectResult(_FromSource):
    """A redirect that is accepted has a `path`. One that is refused has an `error` and a `message`."""

    ok: bool
    path: NotRequired[str]
    # Only for a redirect that was sent alone.
    locales: NotRequired[dict[str, AddressAnswer]]
    warning: NotRequired[str]
    error: NotRequired[Literal["invalid", "conflict", "not_found"]]
    message: NotRequired[str]


class RedirectResults(Written):
    results: list[RedirectResult]
    changeId: NotRequired[str]


class RetiredAddress(Written):
    address: str
    ledTo: str | None
    path: str
    changeId: str


class ProofRecord(TypedDict):
    """The DNS record that proves a domain."""

    type: Literal["TXT"]
    name: str
    value: str


class PendingDomain(TypedDict):
    domain: str
    record: ProofRecord
    problem: NotRequired[str]


class StoreDomains(TypedDict):
    """`domains` are served, the canonical one first. The last three keys come while any is pending."""

    domains: list[str]
    url: str | None
    wanted: NotRequired[list[str]]
    pending: NotRequired[list[PendingDomain]]
    warning: NotRequired[str]


class RevokedDomain(TypedDict):
    revoked: str
    storeId: str


RESOLVE_ADDRESS = Route(
    "/public/slug",
    "Tell what the site answers at an address, in each of its locales.",
    ResolveAddressBody,
    ResolvedAddress,
    needs="store.read",
)
SET_REDIRECTS = Route(
    "/project/redirects/set",
    "Set or clear redirects. One commit holds every one that is accepted.",
    SetRedirectsBody,
    RedirectResults,
    needs="content.write",
    also_needs=("store.read",),
    action="Changing redirects",
    changes_env=True,
)
RETIRE_ADDRESS = Route(
    "/project/redirects/retire",
    "Stop a former address from leading to its page.",
    RetireAddressBody,
    RetiredAddress,
    needs="content.write",
    also_needs=("store.read",),
    action="Changing redirects",
    changes_env=True,
)
READ_DOMAINS = Route(
    "/project/domains/read",
    "List the domains that are served, and those that are pending with the DNS records that prove them.",
    StoreBody,
    StoreDomains,
    needs="store.read",
)
WRITE_DOMAINS = Route(
    "/project/domains/write",
    "Set all the domains that a store wants. A new one is pending, unless the operator grants it.",
    WriteDomainsBody,
    StoreDomains,
    needs="settings.write",
    also_needs=("publish",),
    action="Changing the live site's domains",
    further_rights="To name any domain in `grant` takes the operator's token.",
)
VERIFY_DOMAINS = Route(
    "/project/domains/verify",
    "Look for each pending domain's DNS record, and serve those that have it.",
    StoreBody,
    StoreDomains,
    needs="settings.write",
    also_needs=("publish",),
    action="Changing the live site's domains",
)
REVOKE_DOMAIN = Route(
    "/project/domains/revoke",
    "Take a domain back from the store that is served there.",
    RevokeDomainBody,
    RevokedDomain,
    needs="settings.write",
    operator_only=True,
)
