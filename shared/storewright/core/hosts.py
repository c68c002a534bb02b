"""Which store and environment a host name shows, and the reverse."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import NotRequired, TypedDict, cast
from urllib.parse import urlencode, urlsplit

from storewright.api.contracts.site import ENTER_PREVIEW
from storewright.content.documents.paths import STORE_ID
from storewright.core.space import Space
from storewright.crypto import Signer
from storewright.frozen import frozen
from storewright.storage.records import DocumentStore, Key, Record, Shelf, get

PREVIEW_SECONDS = 24 * 3600
# It holds a preview link's key or a client's, whichever was opened last.
PREVIEW_COOKIE = "sw_preview"
CLIENT_LINK_PURPOSE = "client link"
_DEMO = "--demo"
_MAX_HOST = 253


def preview_url(signer: Signer, origin: str, claims: Mapping[str, object], address: str) -> str:
    """The link opens the demo at this address to whoever has it. `claims` name the store and its maker."""
    key = signer.sign("preview", {**claims, "to": address}, PREVIEW_SECONDS)
    return f"{origin}{ENTER_PREVIEW.path}?{urlencode({'key': key})}"


class DomainsRecord(TypedDict):
    """A store's domains. An old record has only `domains`, which are those that are served."""

    domains: list[str]
    wanted: NotRequired[list[str]]
    pending: NotRequired[dict[str, str]]


class DomainClaim(TypedDict):
    """The store that is served at a domain, and on what grounds. An old claim gives none."""

    storeId: str
    proof: NotRequired[str]
    granted: NotRequired[bool]


def domains_in(record: Record) -> DomainsRecord:
    return cast(DomainsRecord, record.data)


def domain_claim_in(record: Record) -> DomainClaim:
    return cast(DomainClaim, record.data)


def domain_key(domain: str) -> Key:
    """Names the one store that has this domain."""
    return Shelf("domains").key(domain)


def domains_key(store_id: str) -> Key:
    """Lists a store's domains, the canonical one first."""
    return Shelf("storeDomains").key(store_id)


@frozen
class DomainChecks:
    """What a claim to a domain is checked against."""

    function_hosts: frozenset[str]
    # Gives a name's TXT records.
    txt: Callable[[str], Awaitable[list[str]]]


@frozen
class Hosts:
    # The site function's own address, which shows the default store.
    site_url: str
    default_store: str
    # Made on first use, since only the admin function has the settings for it.
    domain_checks: Callable[[], DomainChecks]
    # Stores are its subdomains: {storeId}.{domain} and {storeId}--demo.{domain}.
    domain: str | None = None
    # The address of a second deployment of the site function, which shows the default store's demo.
    demo_url: str = ""

    async def space_at(self, documents: DocumentStore, hostname: str) -> Space:
        """`hostname` is in lower case, with no final dot."""
        label, _, parent = hostname.partition(".")
        store_id = label.removesuffix(_DEMO)
        if parent == self.domain and STORE_ID.fullmatch(store_id):
            return Space(store_id, "demo" if label.endswith(_DEMO) else "prod")
        claim = await get(documents, domain_key(hostname)) if self.may_be_claimed(hostname) else None
        return Space(domain_claim_in(claim)["storeId"] if claim else self.default_store, "prod")

    def may_be_claimed(self, hostname: str) -> bool:
        is_own = hostname == urlsplit(self.site_url).hostname or self.is_in_site_domain(hostname)
        return "." in hostname and len(hostname) <= _MAX_HOST and not is_own

    def is_in_site_domain(self, hostname: str) -> bool:
        return bool(self.domain) and f".{hostname}".endswith(f".{self.domain}")

    def outside(self, domains: Iterable[str]) -> list[str]:
        """The domains that are not in the site domain, which is never a store's own, whatever is stored."""
        return [domain for domain in domains if not self.is_in_site_domain(domain)]

    def origin_of(self, space: Space, domains: Sequence[str] = ()) -> str | None:
        """The canonical origin, given the store's own `domains`. None if that site has no address."""
        if space.env == "prod" and domains:
            return f"https://{domains[0]}"
        own = self.site_url if space.env == "prod" else self.demo_url
        if space.store_id == self.default_store and own:
            return own
        if not self.domain:
            return None
        site = urlsplit(self.site_url)
        label = space.store_id + (_DEMO if space.env == "demo" else "")
        port = f":{site.port}" if site.port else ""
        return f"{site.scheme or 'https'}://{label}.{self.domain}{port}"
