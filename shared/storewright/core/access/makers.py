"""A token, an invitation or a signed link works only while whoever made it still could."""

import time
from collections.abc import Sequence

from storewright.api.rights import ROLES, Caller, Capability, Maker
from storewright.core.access.membership import member_key, rights_of
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Key, Record, get


def makers_of(grant: Json) -> list[Maker]:
    """Who made a token or an invitation, after whoever made their token. The operator is never listed."""
    return [Maker(*each) for each in grant.get("makers", ())]


def made_by(caller: Caller) -> Json:
    """What to keep in a token or an invitation that the caller makes."""
    now = time.time()
    # Expired ones lose their ids, so that the list does not grow as a token is renewed with itself.
    makers = (
        maker._replace(token_id=None, expires=None) if maker.expires and maker.expires < now else maker
        for maker in caller.makers
    )
    return {"makers": [list(maker) for maker in dict.fromkeys(makers)]}


def maker_keys(grant: Json) -> list[Key]:
    return [member_key(grant["storeId"], maker.subject) for maker in makers_of(grant)]


def makers_stand(grant: Json, members: Sequence[Record | None]) -> bool:
    """`members` are the records at `maker_keys`."""
    for maker, member in zip(makers_of(grant), members, strict=True):
        if member is None or not _stands(maker, member.data):
            return False
        # What people make for themselves is bounded by their own membership.
        if maker.subject != grant["subject"] and "members.manage" not in rights_of(member.data):
            return False
    return True


def link_claims(caller: Caller, store_id: str) -> Json:
    """What to sign in a link that the caller makes."""
    return {"store": store_id, "by": list(caller.makers[-1]) if caller.makers else None}


async def link_rights(documents: DocumentStore, claims: Json) -> frozenset[str]:
    """What the maker of a link with these claims may do now."""
    if "by" not in claims:
        return frozenset()
    if claims["by"] is None:
        return ROLES["owner"]
    maker = Maker(*claims["by"])
    member = await get(documents, member_key(claims["store"], maker.subject))
    if member is None or not _stands(maker, member.data):
        return frozenset()
    return rights_of(member.data)


async def link_allows(documents: DocumentStore, claims: Json, right: Capability) -> bool:
    return right in await link_rights(documents, claims)


def _stands(maker: Maker, member: Json) -> bool:
    # Someone who was removed and has joined again is a new member.
    return member["since"] == maker.since and maker.token_id not in member.get("revoked", ())
