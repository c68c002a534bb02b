"""A store's members. Whatever a person signs in with, their membership bounds what they may do."""

import time
from collections.abc import AsyncIterator
from typing import Annotated, TypeVar

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.api.rights import OPERATOR, Caller, Maker, Role
from storewright.clock import iso_time
from storewright.content.documents.spelling import composed, spellings
from storewright.core.access.membership import INVITES, member_key, place_key, places_of, rank, rights_of
from storewright.core.access.withdrawal import Withdrawal, open_grants
from storewright.core.calls import Call, Route, Routes
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import (
    Delete,
    DocumentStore,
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


class MemberBody(StoreBody):
    subject: Subject


class RoleBody(MemberBody):
    role: Role
    publish: bool = False


B = TypeVar("B", bound=MemberBody)


async def as_member(call: Call, body: B) -> B:
    """The body, with its subject in the Unicode form of the member whom it names, or else composed."""
    if len(forms := _forms_of(body.subject)) == 1:
        return body
    records = await call.documents.get_many([member_key(body.store_id, form) for form in forms])
    subject = next((record.key.id for record in records if record), composed(body.subject))
    return body.model_copy(update={"subject": subject})


def _forms_of(subject: str) -> list[str]:
    # A provider's id is not text: two that differ in form are two people.
    return [subject] if subject.startswith("oidc:") else spellings(subject)


def moment(seconds: float | None) -> str | None:
    return iso_time(seconds) if seconds else None


def require_may_grant(caller: Caller, subject: str, grant: Json) -> None:
    caller.require_all(rights_of(grant))
    if subject == OPERATOR.subject and caller.store_id is not None:
        raise ApiError("forbidden", f'The subject "{OPERATOR.subject}" is the operator\'s. Choose another.')


async def admission(documents: DocumentStore, grant: Json) -> tuple[Json, list[Write]]:
    """An invitation's subject as a member with at least its role, and the writes that make them one."""
    old = await get(documents, member_key(grant["storeId"], grant["subject"]))
    # What a token gave is not the person's to keep.
    before = old.data if old and not old.data.get("tokensOnly") else grant
    role = max(before["role"], grant["role"], key=rank)
    return saved_member(grant | {"role": role, "publish": before["publish"] or grant["publish"]}, old)


async def identities(documents: DocumentStore, subjects: list[str], store_id: str | None) -> list[Caller]:
    """A person's memberships, the oldest first: joining another store never changes their default."""
    places = [record.data async for record in _places(documents, subjects)]
    places = [place for place in places if store_id in (None, place["storeId"])]
    records = await documents.get_many([member_key(place["storeId"], place["subject"]) for place in places])
    found = [
        (place, record.data)
        for place, record in zip(places, records, strict=True)
        if record and not record.data.get("tokensOnly")
    ]
    if not found:
        where = f'the store "{store_id}"' if store_id else "any store"
        raise ApiError("forbidden", f"{subjects[0]} is not a member of {where}. Ask an owner to add you.")
    callers: dict[str, Caller] = {}
    for place, member in sorted(found, key=lambda pair: pair[1]["since"]):
        makers = (Maker(place["subject"], member["since"]),)
        caller = Caller(place["subject"], member["role"], rights_of(member), place["storeId"], makers=makers)
        callers.setdefault(place["storeId"], caller)
    return list(callers.values())


def described_invite(invite: Json) -> Json:
    shown = {key: invite[key] for key in ("inviteId", "subject", "role", "invitedBy")}
    return shown | {"publish": "publish" in rights_of(invite), "expiresAt": moment(invite["expires"])}


async def list_members(call: Call, body: StoreBody) -> Json:
    """List the members and the open invitations."""
    await call.view(body).root()
    records = scan(call.documents, Query(Shelf("members", body.store_id)))
    return {
        "members": [_described(record.key.id, record.data) async for record in records],
        "invites": [described_invite(each.data) for each in await open_grants(call, INVITES, body.store_id)],
    }


async def set_role(call: Call, body: RoleBody) -> Json:
    """Change a member's role, or add someone who signs in with an ID token."""
    await call.view(body).root()
    body = await as_member(call, body)
    grant = body.model_dump(by_alias=True)
    require_may_grant(call.caller, body.subject, grant)

    async def attempt() -> Json:
        old = await get(call.documents, member_key(body.store_id, body.subject))
        member, writes = saved_member(grant, old)
        return _described(body.subject, member) | await _commit(call, body, old, body.role, writes)

    return await retrying(attempt)


async def remove(call: Call, body: MemberBody) -> Json:
    """Remove a member. Their tokens and connected apps stop working, as does whatever they handed out."""
    body = await as_member(call, body)

    async def attempt() -> Json:
        keys = [member_key(body.store_id, body.subject), place_key(body.store_id, body.subject)]
        old, place = await call.documents.get_many(keys)
        if old is None:
            raise ApiError("not_found", f'"{body.subject}" is not a member of this store.')
        deletes: list[Write] = [Delete(record) for record in (old, place) if record]
        return {"removed": body.subject} | await _commit(call, body, old, None, deletes)

    return await retrying(attempt)


async def _commit(
    call: Call, body: MemberBody, old: Record | None, role: Role | None, writes: list[Write]
) -> Json:
    """Saves a member's change, and withdraws what would undo it. Answers with the tokens that went too."""
    if old:
        call.caller.require_all(rights_of(old.data))
    subject = body.subject
    withdrawal = await Withdrawal.begin(call, body.store_id)
    withdrawal.writes |= {each.key: each for each in writes}
    for invite in withdrawal.invites:
        if invite.data["subject"] == subject or (invite.data["invitedBy"] == subject and role != "owner"):
            withdrawal.end(invite)
    if old and old.data["role"] == "owner" and role != "owner":
        withdrawal.end_what_was_made(lambda maker: maker.subject == subject, but_for=subject)
        await withdrawal.update_members()
        if call.caller.store_id is not None:
            await _keep_an_owner(withdrawal, old)
    await call.documents.commit([*withdrawal.writes.values()])
    revoked = [token["tokenId"] for token in withdrawal.ended_tokens]
    return {"alsoRevoked": revoked} if revoked else {}


async def _keep_an_owner(withdrawal: Withdrawal, leaving: Record) -> None:
    async for other in scan(withdrawal.call.documents, Query(leaving.key.shelf)):
        # Rewritten even if it is unchanged, so that two owners cannot each remove the other.
        write = withdrawal.writes.get(other.key) or Put(other.key, other.data, other)
        if isinstance(write, Put) and write.data["role"] == "owner":
            withdrawal.writes[other.key] = write
            return
    raise ApiError(
        "conflict",
        "The store would lose its last owner. Invite someone else as an owner first.",
    )


def saved_member(grant: Json, old: Record | None, *, tokens_only: bool = False) -> tuple[Json, list[Write]]:
    """With `tokens_only` it admits no ID token, and goes when the last of its tokens is revoked."""
    store_id, subject = grant["storeId"], grant["subject"]
    kept = {key: old.data[key] for key in ("since", "revoked") if key in old.data} if old else {}
    member = {"role": grant["role"], "publish": grant["publish"], "since": time.time()} | kept
    member |= {"tokensOnly": True} if tokens_only else {}
    writes: list[Write] = [Put(member_key(store_id, subject), member, old)]
    if old is None:
        writes.append(membership_put(store_id, subject))
    return member, writes


def membership_put(store_id: str, subject: str) -> Put:
    return Put(place_key(store_id, subject), {"storeId": store_id, "subject": subject})


async def _places(documents: DocumentStore, subjects: list[str]) -> AsyncIterator[Record]:
    for form in (form for subject in subjects for form in _forms_of(subject)):
        async for record in scan(documents, Query(places_of(form))):
            yield record


def _described(subject: str, member: Json) -> Json:
    publish = "publish" in rights_of(member)
    shown = {"subject": subject, "role": member["role"], "publish": publish, "since": moment(member["since"])}
    return shown | ({"tokensOnly": True} if member.get("tokensOnly") else {})


ROUTES: Routes = {
    "/admin/members": Route(StoreBody, "members.manage", list_members),
    "/admin/members/set": Route(RoleBody, "members.manage", set_role),
    "/admin/members/remove": Route(MemberBody, "members.manage", remove),
}
