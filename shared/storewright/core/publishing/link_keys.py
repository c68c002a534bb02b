"""The signed address of a client's link, or of a release's preview."""

from storewright.api.contracts.site import CLIENT_LINK
from storewright.core.access.makers import LinkClaims
from storewright.core.calls import Call
from storewright.core.hosts import CLIENT_LINK_PURPOSE
from storewright.core.space import Space
from storewright.errors import ApiError


class KeyClaims(LinkClaims):
    # The link or the release whose pins it shows.
    of: str


def link_url(call: Call, claims: LinkClaims, owner_id: str, seconds: float) -> str:
    """It is at the working copy's origin, where a store's scripts may run and nothing is cached."""
    origin = call.hosts.origin_of(Space(claims["store"], "demo"))
    if origin is None:
        raise ApiError(
            "unavailable",
            "This store's previews have no address yet. The operator sets STOREWRIGHT_SITE_DOMAIN or, for "
            "one store, STOREWRIGHT_DEMO_URL.",
        )
    key = call.signer.sign(CLIENT_LINK_PURPOSE, {**claims, "of": owner_id}, seconds)
    return origin + CLIENT_LINK.url(key=key)
