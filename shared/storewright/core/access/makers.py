"""A token, an invitation or a signed link works only while whoever made it still could."""

import math
import time
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from storewright.api.rights import ROLES, Caller, Capability, Maker
from storewright.core.access.entitlements import rights_of
from storewright.core.access.records import Grant, Member, StoredMaker, member_in, member_key
from storewright.core.space import STORES
from storewright.storage.records import DocumentStore, Key, Record

_LONGEST_LINK_SECONDS = 24 * 3600


class LinkClaims(TypedDict):
    """What every signed link says of its origin."""

    store: str
    # Its maker, or None for the operator. A link that names nobody allows nothing.
    by: NotRequired[StoredMaker | None]
    # When it was made. An older link says only when it expires.
    at: NotRequired[float]
    exp: NotRequired[float]


def makers_of(grant: Grant) -> list[Maker]:
    """Who made a token or an invitation, after whoever made their token. The operator is never listed."""
    return [Maker(*each) for each in grant.get("makers", ())]


def makers_to_keep(caller: Caller) -> list[StoredMaker]:
    """The `makers` of a token or an invitation that the caller makes."""
    now = time.time()
    makers: list[StoredMaker] = []
    for maker in caller.makers:
        # An expired token loses its id, so that the list does not grow as a token is renewed with itself.
        has_ended = maker.expires and maker.expires < now
        makers.append(Maker(maker.subject, maker.since) if has_ended else maker)
    return list(dict.fromkeys(makers))


def maker_keys(grant: Grant) -> list[Key]:
    return [member_key(grant["storeId"], maker.subject) for maker in makers_of(grant)]


def makers_stand(grant: Grant, members: Sequence[Record | None]) -> bool:
    """Whether the grant's makers could still make it. `members` are the records at `maker_keys`."""
    for maker, record in zip(makers_of(grant), members, strict=True):
        if record is None or not _stands(maker, member_in(record)):
            return False
        # What people make for themselves is bounded by their own membership.
        if maker.subject != grant["subject"] and "members.manage" not in rights_of(member_in(record)):
            return False
    return True


def link_claims(caller: Caller, store_id: str) -> LinkClaims:
    """What to sign in a link that the caller makes."""
    return {"store": store_id, "by": caller.makers[-1] if caller.makers else None, "at": time.time()}


async def link_rights(documents: DocumentStore, claims: LinkClaims) -> frozenset[Capability]:
    """What the maker of a link with these claims may do now."""
    if "by" not in claims:
        return frozenset()
    maker = Maker(*claims["by"]) if claims["by"] else None
    keys = [STORES.key(claims["store"]), *([member_key(claims["store"], maker.subject)] if maker else [])]
    store, *members = await documents.get_many(keys)
    # A store that has a deleted one's id does not have its links.
    made = claims.get("at") or claims.get("exp", 0) - _LONGEST_LINK_SECONDS
    if store is None or store.data.get("created", math.inf) > made:
        return frozenset()
    if maker is None:
        return ROLES["owner"]
    (member,) = members
    if member is None or not _stands(maker, member_in(member)):
        return frozenset()
    return rights_of(member_in(member))


async def link_allows(documents: DocumentStore, claims: LinkClaims, right: Capability) -> bool:
    return right in await link_rights(documents, claims)


def _stands(maker: Maker, member: Member) -> bool:
    # Someone who was removed and has joined again is a new member.
    return member["since"] == maker.since and maker.token_id not in member.get("revoked", ())
