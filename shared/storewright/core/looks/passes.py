"""A pass lets the browser function read one view of one store's site, for the time of one look."""

from typing import NotRequired, TypedDict, cast

from storewright.content.documents.paths import Env
from storewright.core.space import Space
from storewright.crypto import Signer

_PURPOSE = "look"
# It covers a cold start, the wait for a free browser, and the look itself.
_SECONDS = 120


class PassClaims(TypedDict):
    store: str
    env: Env
    # The release or the client's link whose changes are shown over the live site.
    proposed: NotRequired[str]


def make_pass(signer: Signer, space: Space, proposed: str | None = None) -> str:
    claims = PassClaims(store=space.store_id, env=space.env)
    if proposed:
        claims["proposed"] = proposed
    return signer.sign(_PURPOSE, claims, _SECONDS)


def read_pass(signer: Signer, site_pass: str) -> PassClaims | None:
    return cast(PassClaims | None, signer.verify(_PURPOSE, site_pass))
