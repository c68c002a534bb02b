"""What a member, a token or an invitation allows."""

import time

from storewright.api.rights import OPERATOR, ROLES, Caller, Capability, Role
from storewright.core.access.records import Allowance, Invitation, Token
from storewright.errors import ApiError


def rank(role: Role) -> int:
    return list(ROLES).index(role)


def rights_of(allowance: Allowance) -> frozenset[Capability]:
    rights = ROLES[allowance["role"]]
    if allowance["publish"]:
        rights = rights.union(["publish"])
    narrowed_to = allowance.get("capabilities")
    return rights if narrowed_to is None else rights.intersection(narrowed_to)


def narrow(allowance: Allowance, bound: Allowance) -> None:
    """Leaves the allowance no higher role than `bound` has, and `publish` only if both have it."""
    allowance["publish"] = "publish" in rights_of(allowance) & rights_of(bound)
    allowance["role"] = min(allowance["role"], bound["role"], key=rank)


def has_expired(grant: Token | Invitation) -> bool:
    return bool(grant["expires"] and grant["expires"] <= time.time())


def require_may_grant(caller: Caller, subject: str, allowance: Allowance) -> None:
    caller.require_all(rights_of(allowance))
    if subject == OPERATOR.subject and caller.store_id is not None:
        raise ApiError("forbidden", f'The subject "{OPERATOR.subject}" is the operator\'s. Choose another.')
