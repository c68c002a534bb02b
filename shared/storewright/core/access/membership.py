"""Where members, tokens and invitations are kept, and what each of them allows."""

import time

from storewright.api.rights import ROLES
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.storage.records import Key, Shelf

# A token is keyed by its hash, and is itself never stored. An OAuth grant, whose secrets rotate, is
# keyed by its id, which each of those secrets carries.
TOKENS = Shelf("tokens")
# Keyed by a hash of the invitation's code.
INVITES = Shelf("invites")


def member_key(store_id: str, subject: str) -> Key:
    return Shelf("members", store_id).key(subject)


def places_of(subject: str) -> Shelf:
    """The shelf lists the stores that one person belongs to. An email address's case does not count."""
    is_email = "@" in subject and subject.isascii() and not subject.startswith("oidc:")
    return Shelf("memberships", digest(subject.lower() if is_email else subject))


def place_key(store_id: str, subject: str) -> Key:
    return places_of(subject).key(digest(store_id, subject))


def rank(role: str) -> int:
    return list(ROLES).index(role)


def rights_of(grant: Json) -> frozenset[str]:
    """What a member, token or invitation allows."""
    rights = ROLES[grant["role"]] | ({"publish"} if grant["publish"] else set())
    return rights if grant.get("capabilities") is None else rights & set(grant["capabilities"])


def within(grant: Json, bound: Json) -> Json:
    """The grant, with no higher role than `bound` has, and `publish` only if both have it."""
    role = min(grant["role"], bound["role"], key=rank)
    return grant | {"role": role, "publish": "publish" in rights_of(grant) & rights_of(bound)}


def has_expired(grant: Json) -> bool:
    return bool(grant["expires"] and grant["expires"] <= time.time())
