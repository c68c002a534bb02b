"""The routes that list, invite, change and remove a store's members."""

import secrets
import time
from typing import cast

from storewright.api.contracts import access
from storewright.api.contracts.access import (
    AlsoRevoked,
    ChangedMember,
    InviteBody,
    MemberBody,
    MemberList,
    MemberSummary,
    NewInvitation,
    RemovedMember,
    RoleBody,
    WithdrawInvitationBody,
    WithdrawnInvitation,
)
from storewright.api.contracts.route import StoreBody
from storewright.api.contracts.sign_in_pages import INVITATION_PAGE
from storewright.api.rights import Role
from storewright.clock import iso_time
from storewright.core.access import invites
from storewright.core.access.entitlements import require_may_grant, rights_of
from storewright.core.access.makers import makers_to_keep
from storewright.core.access.members import admission, saved_member, stored_subject
from storewright.core.access.records import (
    INVITES,
    Grant,
    Invitation,
    Member,
    find_listed,
    invitation_in,
    invitation_put,
    member_in,
    member_key,
    membership_key,
)
from storewright.core.access.withdrawal import Withdrawal, open_invitations
from storewright.core.calls import Call, implements
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.storage.guarded import guarding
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


async def asked_grant(call: Call, body: RoleBody) -> Grant:
    """What the body asks to give, and to whom, in a store that exists."""
    await call.view(body).root()
    subject = await stored_subject(call.documents, body.store_id, body.subject)
    return {"storeId": body.store_id, "subject": subject, "role": body.role, "publish": body.publish}


@implements(access.LIST_MEMBERS)
async def list_members(call: Call, body: StoreBody) -> MemberList:
    await call.view(body).root()
    records = scan(call.documents, Query(Shelf("members", body.store_id)))
    members = [_summary(record.key.id, member_in(record)) async for record in records]
    invitations = await open_invitations(call.documents, body.store_id)
    return {"members": members, "invites": [invites.summary(invitation_in(each)) for each in invitations]}


@implements(access.INVITE)
async def invite(call: Call, body: InviteBody) -> NewInvitation:
    asked = await asked_grant(call, body)
    code = invites.PREFIX + secrets.token_urlsafe(32)

    async def attempt(documents: DocumentStore) -> NewInvitation:
        member, _ = await admission(documents, asked)
        # The link opens all that its subject may do, which can be more than it names.
        require_may_grant(call.caller, asked["subject"], member)
        if old := await get(documents, member_key(body.store_id, asked["subject"])):
            call.caller.require_all(rights_of(member_in(old)))
        invitation: Invitation = {
            "storeId": body.store_id,
            "subject": asked["subject"],
            "role": member["role"],
            "publish": member["publish"],
            "inviteId": new_id("inv"),
            "invitedBy": call.caller.subject,
            "makers": makers_to_keep(call.caller),
            "expires": time.time() + body.expires_in,
        }
        await documents.commit([invitation_put(digest(code), invitation)])
        # In the fragment, the code reaches no server's log.
        return {"path": f"{INVITATION_PAGE.path}#{code}", **invites.summary(invitation)}

    return await guarding(call.documents, attempt)


@implements(access.WITHDRAW_INVITATION)
async def withdraw_invitation(call: Call, body: WithdrawInvitationBody) -> WithdrawnInvitation:
    async def attempt() -> WithdrawnInvitation:
        record = await find_listed(call.documents, INVITES, body.store_id, body.invite_id)
        if record is None:
            raise ApiError("not_found", f'This store has no open invitation with the id "{body.invite_id}".')
        await call.documents.commit([Delete(record)])
        return {"withdrawn": body.invite_id}

    return await retrying(attempt)


@implements(access.SET_ROLE)
async def set_role(call: Call, body: RoleBody) -> ChangedMember:
    grant = await asked_grant(call, body)
    subject = grant["subject"]
    require_may_grant(call.caller, subject, grant)

    async def attempt() -> ChangedMember:
        old = await get(call.documents, member_key(body.store_id, subject))
        member, writes = saved_member(grant, old)
        revoked = await _save_change(call, body.store_id, subject, old, body.role, writes)
        return {**_summary(subject, member), **revoked}

    return await retrying(attempt)


@implements(access.REMOVE_MEMBER)
async def remove_member(call: Call, body: MemberBody) -> RemovedMember:
    subject = await stored_subject(call.documents, body.store_id, body.subject)

    async def attempt() -> RemovedMember:
        keys = [member_key(body.store_id, subject), membership_key(body.store_id, subject)]
        old, membership = await call.documents.get_many(keys)
        if old is None:
            raise ApiError("not_found", f'"{subject}" is not a member of this store.')
        deletes: list[Write] = [Delete(record) for record in (old, membership) if record]
        revoked = await _save_change(call, body.store_id, subject, old, None, deletes)
        return {"removed": subject, **revoked}

    return await retrying(attempt)


async def _save_change(
    call: Call, store_id: str, subject: str, old: Record | None, role: Role | None, writes: list[Write]
) -> AlsoRevoked:
    """Saves a member's change, and withdraws what would undo it."""
    if old:
        call.caller.require_all(rights_of(member_in(old)))
    withdrawal = await Withdrawal.begin(call, store_id)
    withdrawal.writes.update({each.key: each for each in writes})
    for record in withdrawal.invites:
        invitation = invitation_in(record)
        is_from_them = invitation["invitedBy"] == subject
        if invitation["subject"] == subject or (is_from_them and role != "owner"):
            withdrawal.end(record)
    if old and member_in(old)["role"] == "owner" and role != "owner":
        withdrawal.end_what_was_made(lambda maker: maker.subject == subject, but_for=subject)
        await withdrawal.update_members()
        if call.caller.store_id is not None:
            await _keep_an_owner(withdrawal, old)
    await withdrawal.commit()
    revoked = [token["tokenId"] for token in withdrawal.ended_tokens]
    return {"alsoRevoked": revoked} if revoked else {}


async def _keep_an_owner(withdrawal: Withdrawal, leaving: Record) -> None:
    async for other in scan(withdrawal.call.documents, Query(leaving.key.shelf)):
        # Rewritten even if it is unchanged, so that two owners cannot each remove the other.
        write = withdrawal.writes.get(other.key) or Put(other.key, other.data, other)
        if isinstance(write, Put) and cast(Member, write.data)["role"] == "owner":
            withdrawal.writes[other.key] = write
            return
    raise ApiError("conflict", "The store would lose its last owner. Invite someone else as an owner first.")


def _summary(subject: str, member: Member) -> MemberSummary:
    summary: MemberSummary = {
        "subject": subject,
        "role": member["role"],
        "publish": "publish" in rights_of(member),
        "since": iso_time(member["since"]),
    }
    if member.get("tokensOnly"):
        summary["tokensOnly"] = True
    return summary
