"""Invitations: a link that makes a member, once, and gives them a token of their own."""

import secrets
import time

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.core.access.makers import made_by, maker_keys, makers_stand
from storewright.core.access.members import (
    RoleBody,
    admission,
    as_member,
    described_invite,
    require_may_grant,
)
from storewright.core.access.membership import INVITES, has_expired, member_key, rights_of
from storewright.core.access.tokens import find_listed, new_token
from storewright.core.calls import Call, Route, Routes
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.jsontext import Json
from storewright.storage.guarded import guarding
from storewright.storage.records import Delete, DocumentStore, Put, Record, get, retrying

PREFIX = "swi_"
_DAY = 24 * 3600
_TOKEN_SECONDS = 365 * _DAY


class InviteBody(RoleBody):
    expires_in: int = Field(default=7 * _DAY, ge=1, le=30 * _DAY)


class WithdrawBody(StoreBody):
    invite_id: str = Field(max_length=100)


async def invite(call: Call, body: InviteBody) -> Json:
    """Make a single-use link. For someone who is a member already, it is a new way to sign in."""
    await call.view(body).root()
    body = await as_member(call, body)
    asked = body.model_dump(by_alias=True, include={"store_id", "subject", "role", "publish"})
    code = PREFIX + secrets.token_urlsafe(32)

    async def attempt(documents: DocumentStore) -> Json:
        member, _ = await admission(documents, asked)
        # The link opens all that its subject may do, which can be more than it names.
        grant = asked | {"role": member["role"], "publish": member["publish"]}
        require_may_grant(call.caller, body.subject, grant)
        if old := await get(documents, member_key(body.store_id, body.subject)):
            call.caller.require_all(rights_of(old.data))
        grant |= {"inviteId": new_id("inv"), "invitedBy": call.caller.subject} | made_by(call.caller)
        grant["expires"] = time.time() + body.expires_in
        listed_as = {"listed": f"{body.store_id}/{grant['inviteId']}"}
        await documents.commit([Put(INVITES.key(digest(code)), grant, None, listed_as, (), grant["expires"])])
        # In the fragment, the code reaches no server's log.
        return {"path": f"/invite#{code}", **described_invite(grant)}

    return await guarding(call.documents, attempt)


async def withdraw(call: Call, body: WithdrawBody) -> Json:
    """Withdraw an invitation."""

    async def attempt() -> Json:
        record = await find_listed(call.documents, INVITES, f"{body.store_id}/{body.invite_id}")
        if record is None:
            raise ApiError("not_found", f'This store has no open invitation with the id "{body.invite_id}".')
        await call.documents.commit([Delete(record)])
        return {"withdrawn": body.invite_id}

    return await retrying(attempt)


async def find(documents: DocumentStore, code: str) -> Record:
    record = await get(documents, INVITES.key(digest(code)))
    makers = await documents.get_many(maker_keys(record.data)) if record else []
    if record is None or has_expired(record.data) or not makers_stand(record.data, makers):
        raise ApiError(
            "unauthorized",
            "This invitation was used, has expired or was withdrawn. Ask an owner for another.",
        )
    return record


async def accept(documents: DocumentStore, code: str) -> str:
    """Spends the invitation, and returns the member's token."""

    async def attempt(guarded: DocumentStore) -> str:
        record = await find(guarded, code)
        member, writes = await admission(guarded, record.data)
        # Bounded by the membership alone, so that it follows a promotion too.
        grant = {key: record.data[key] for key in ("storeId", "subject")} | {"role": "owner", "publish": True}
        token, issued = new_token(grant, member, _TOKEN_SECONDS)
        await guarded.commit([Delete(record), *writes, issued])
        return token

    return await guarding(documents, attempt)


ROUTES: Routes = {
    "/admin/members/invite": Route(InviteBody, "members.manage", invite),
    "/admin/members/withdraw": Route(WithdrawBody, "members.manage", withdraw),
}
