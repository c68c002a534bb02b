"""A store's members. Whatever a person signs in with, their membership bounds what they may do."""

import time
from collections.abc import AsyncIterator
from typing import Annotated

from pydantic import Field

from storewright.api.rights import OPERATOR, ROLES, Caller, Role
from storewright.clock import iso_time
from storewright.core.calls import Call, Route, Routes, StoreBody
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.storage.records import (
    Delete,
    DocumentStore,
    Key,
    Put,
    Query,
    Record,
    Shelf,
    Write,
    get,
    retrying,
    scan,
)

Subject = Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,200}$")]
# Keyed by a hash of the invitation's code.
INVITES = Shelf("invites")


class MemberBody(StoreBody):
    subject: Subject


class RoleBody(MemberBody):
    role: Role
    publish: bool = False


def member_key(store_id: str, subject: str) -> Key:
    return Shelf("members", store_id).key(subject)


def rights_of(grant: Json) -> frozenset[str]:
    """What a member, token or invitation allows."""
    rights = ROLES[grant["role"]] | ({"publish"} if grant["publish"] else set())
    return rights if grant.get("capabilities") is None else rights & set(grant["capabilities"])


def has_expired(grant: Json) -> bool:
    return bool(grant["expires"] and grant["expires"] <= time.time())


def moment(seconds: float | None) -> str | None:
    return iso_time(seconds) if seconds else None


def require_may_grant(caller: Caller, subject: str, grant: Json) -> None:
    caller.require_all(rights_of(grant))
    if subject == OPERATOR.subject and caller.store_id is not None:
        raise ApiError("forbidden", f'The subject "{OPERATOR.subject}" is the operator\'s. Choose another.')


async def admission(documents: DocumentStore, grant: Json) -> tuple[Json, list[Write]]:
    """The grant's subject as a member with at least its role, and the writes that make them one."""
    store_id, subject = grant["storeId"], grant["subject"]
    old = await get(documents, member_key(store_id, subject))
    before = old.data if old else grant
    role = max(before["role"], grant["role"], key=list(ROLES).index)
    return _saved(store_id, subject, old, role, before["publish"] or grant["publish"])


async def identities(documents: DocumentStore, subjects: list[str], store_id: str | None) -> list[Caller]:
    """A person's memberships, the oldest first: joining another store never changes their default."""
    places = [record.data async for record in _places(documents, subjects)]
    places = [place for place in places if store_id in (None, place["storeId"])]
    records = await documents.get_many([member_key(place["storeId"], place["subject"]) for place in places])
    found = [(place, record.data) for place, record in zip(places, records, strict=True) if record]
    if not found:
        where = f'the store "{store_id}"' if store_id else "any store"
        raise ApiError("forbidden", f"{subjects[0]} is not a member of {where}. Ask an owner to add you.")
    callers: dict[str, Caller] = {}
    for place, member in sorted(found, key=lambda pair: pair[1]["since"]):
        caller = Caller(place["subject"], member["role"], rights_of(member), place["storeId"])
        callers.setdefault(place["storeId"], caller)
    return list(callers.values())


async def open_invites(documents: DocumentStore, store_id: str) -> list[Record]:
    records = scan(documents, Query(INVITES, "listed").starting_with(f"{store_id}/"))
    return [record async for record in records if not has_expired(record.data)]


def described_invite(invite: Json) -> Json:
    shown = {key: invite[key] for key in ("inviteId", "subject", "role", "invitedBy")}
    return shown | {"publish": "publish" in rights_of(invite), "expiresAt": moment(invite["expires"])}


async def list_members(call: Call, body: StoreBody) -> Json:
    """List the members and the open invitations."""
    await call.view(body).root()
    records = scan(call.documents, Query(Shelf("members", body.store_id)))
    return {
        "members": [_described(record.key.id, record.data) async for record in records],
        "invites": [
            described_invite(each.data) for each in await open_invites(call.documents, body.store_id)
        ],
    }


async def set_role(call: Call, body: RoleBody) -> Json:
    """Change a member's role, or add someone who signs in with an ID token."""
    await call.view(body).root()
    require_may_grant(call.caller, body.subject, body.model_dump())

    async def attempt() -> Json:
        old = await get(call.documents, member_key(body.store_id, body.subject))
        member, writes = _saved(body.store_id, body.subject, old, body.role, body.publish)
        await call.documents.commit([*writes, *await _consequences(call, body, old, body.role)])
        return _described(body.subject, member)

    return await retrying(attempt)


async def remove(call: Call, body: MemberBody) -> Json:
    """Remove a member. Their tokens, connected apps and invitations stop working."""

    async def attempt() -> Json:
        keys = [member_key(body.store_id, body.subject), _place_key(body.store_id, body.subject)]
        old, place = await call.documents.get_many(keys)
        if old is None:
            raise ApiError("not_found", f'"{body.subject}" is not a member of this store.')
        deletes = [Delete(record) for record in (old, place) if record]
        await call.documents.commit([*deletes, *await _consequences(call, body, old, None)])
        return {"removed": body.subject}

    return await retrying(attempt)


async def _consequences(call: Call, body: MemberBody, old: Record | None, role: Role | None) -> list[Write]:
    """Refuses to leave a store with no owner, and withdraws the invitations that would undo the change."""
    writes: list[Write] = [
        Delete(invite)
        for invite in await open_invites(call.documents, body.store_id)
        if invite.data["subject"] == body.subject
        or (invite.data["invitedBy"] == body.subject and role != "owner")
    ]
    if old:
        call.caller.require_all(rights_of(old.data))
    if not old or old.data["role"] != "owner" or role == "owner" or call.caller.store_id is None:
        return writes
    async for other in scan(call.documents, Query(old.key.shelf)):
        if other.data["role"] == "owner" and other.key != old.key:
            # Rewritten as it is, so that two owners cannot each remove the other.
            return [*writes, Put(other.key, other.data, other)]
    raise ApiError("conflict", "This is the store's last owner. Make someone else an owner first.")


def _saved(
    store_id: str, subject: str, old: Record | None, role: str, publish: bool
) -> tuple[Json, list[Write]]:
    member = {"role": role, "publish": publish, "since": old.data["since"] if old else time.time()}
    writes: list[Write] = [Put(member_key(store_id, subject), member, old)]
    if old is None:
        writes.append(membership_put(store_id, subject))
    return member, writes


def membership_put(store_id: str, subject: str) -> Put:
    return Put(_place_key(store_id, subject), {"storeId": store_id, "subject": subject})


def _person(subject: str) -> Shelf:
    """Lists the stores that one person belongs to. An email address's case does not count."""
    is_email = "@" in subject and subject.isascii() and not subject.startswith("oidc:")
    return Shelf("memberships", digest(subject.lower() if is_email else subject))


def _place_key(store_id: str, subject: str) -> Key:
    return _person(subject).key(digest(store_id, subject))


async def _places(documents: DocumentStore, subjects: list[str]) -> AsyncIterator[Record]:
    for subject in subjects:
        async for record in scan(documents, Query(_person(subject))):
            yield record


def _described(subject: str, member: Json) -> Json:
    publish = "publish" in rights_of(member)
    return {"subject": subject, "role": member["role"], "publish": publish, "since": moment(member["since"])}


ROUTES: Routes = {
    "/admin/members": Route(StoreBody, "members.manage", list_members),
    "/admin/members/set": Route(RoleBody, "members.manage", set_role),
    "/admin/members/remove": Route(MemberBody, "members.manage", remove),
}
