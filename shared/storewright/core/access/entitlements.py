"""What a member, a token or an invitation allows."""

import time

from storewright.api.rights import OPERATOR, PARTS_OF_SETTINGS, ROLES, Caller, Capability, Role
from storewright.core.access.records import Entitlement, Invitation, Token
from storewright.errors import ApiError


def rank(role: Role) -> int:
    return list(ROLES).index(role)


def rights_of(entitlement: Entitlement) -> frozenset[Capability]:
    rights = ROLES[entitlement["role"]]
    if entitlement["publish"]:
        rights = rights.union(["publish"])
    narrowed_to = entitlement.get("capabilities")
    if narrowed_to is None:
        return rights
    rights = (rights | PARTS_OF_SETTINGS).intersection(narrowed_to)
    return rights | PARTS_OF_SETTINGS if "settings.write" in rights else rights


def narrow(entitlement: Entitlement, bound: Entitlement) -> None:
    """Leaves the entitlement no higher role than `bound` has, and `publish` only if both have it."""
    entitlement["publish"] = "publish" in rights_of(entitlement) & rights_of(bound)
    entitlement["role"] = min(entitlement["role"], bound["role"], key=rank)


def has_expired(grant: Token | Invitation) -> bool:
    return bool(grant["expires"] and grant["expires"] <= time.time())


def require_may_grant(caller: Caller, subject: str, entitlement: Entitlement) -> None:
    caller.require_all(rights_of(entitlement))
    if subject == OPERATOR.subject and caller.store_id is not None:
        raise ApiError("forbidden", f'The subject "{OPERATOR.subject}" is the operator\'s. Choose another.')
