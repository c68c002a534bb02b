"""Tokens. A token may do what both it and its subject's membership allow."""

import hmac
import re
import secrets
import time
from dataclasses import replace

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.api.rights import OPERATOR, Caller, Capability, Maker
from storewright.core.access.makers import made_by, maker_keys, makers_of, makers_stand
from storewright.core.access.members import RoleBody, as_member, moment, require_may_grant, saved_member
from storewright.core.access.membership import TOKENS, has_expired, member_key, rank, rights_of, within
from storewright.core.access.withdrawal import Withdrawal, open_grants, token_put
from storewright.core.calls import Call, Route, Routes
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Put, Query, Record, Shelf, Write, get, retrying

_GRANT_SECRET = re.compile(r"sw[acr]_(tok_[0-9a-f]{20})_[\w-]{43}", re.ASCII)
_MAX_LIFETIME_SECONDS = 10 * 365 * 24 * 3600


class MintBody(RoleBody):
    # Narrows the token to these of its role's rights.
    capabilities: list[Capability] | None = None
    expires_in: int | None = Field(default=None, ge=1, le=_MAX_LIFETIME_SECONDS)


class RevokeBody(StoreBody):
    token_id: str = Field(max_length=100)


def is_operator(token: str, operator_token: str) -> bool:
    return bool(token) and hmac.compare_digest(digest(token), digest(operator_token))


async def authenticate(
    documents: DocumentStore, operator_token: str, token: str, audience: str | None
) -> Caller:
    if not token:
        raise ApiError("unauthorized", 'Send a token, as "Authorization: Bearer TOKEN".')
    if record := await grant_named_by(documents, token):
        is_current = record.data["access"].get(digest(token), 0) > time.time()
        caller = await holder(documents, record.data, operator_token) if is_current else None
        if caller and caller.audience != audience:
            raise ApiError("unauthorized", f"This token is for the MCP server at {caller.audience} only.")
    else:
        record = await get(documents, TOKENS.key(digest(token)))
        caller = await holder(documents, record.data) if record else None
    if caller is None:
        raise ApiError(
            "unauthorized", "This token is unknown, expired or revoked. Ask an owner for a new one."
        )
    return caller


async def grant_named_by(documents: DocumentStore, secret: str) -> Record | None:
    """The OAuth grant that a code or token claims to be from. The claim is not checked."""
    named = _GRANT_SECRET.fullmatch(secret)
    return await get(documents, TOKENS.key(named[1])) if named else None


async def holder(documents: DocumentStore, grant: Json, operator_token: str | None = None) -> Caller | None:
    """Who a token or an OAuth grant acts as; None if it no longer works."""
    if has_expired(grant):
        return None
    # A grant lasts no longer than the token that its person signed in with.
    parent = grant.get("parent")
    makers: tuple[Maker, ...] = ()
    if grant.get("byOperator"):
        if operator_token and parent != digest(operator_token):
            return None
        member: Json = {"role": OPERATOR.role, "publish": True}
    else:
        parent_keys = [TOKENS.key(parent)] if parent else []
        record, *others = await documents.get_many(
            [member_key(grant["storeId"], grant["subject"]), *parent_keys, *maker_keys(grant)]
        )
        # A member who was removed and invited again does not get the old tokens back.
        if record is None or record.data["since"] > grant["created"]:
            return None
        if any(each is None or has_expired(each.data) for each in others[: len(parent_keys)]):
            return None
        if not makers_stand(grant, others[len(parent_keys) :]):
            return None
        member = record.data
        makers = (
            *makers_of(grant),
            Maker(grant["subject"], member["since"], grant["tokenId"], grant["expires"]),
        )
    role = min(grant["role"], member["role"], key=rank)
    rights = rights_of(grant) & rights_of(member)
    caller = Caller(grant["subject"], role, rights, grant["storeId"], makers=makers)
    if "audience" in grant:
        return replace(caller, audience=grant["audience"], toolsets=tuple(grant["toolsets"]))
    return caller


def new_token(grant: Json, member: Json, lifetime: float | None) -> tuple[str, Put]:
    token, now = f"sw_{secrets.token_urlsafe(32)}", time.time()
    issued = {"created": max(now, member["since"]), "expires": lifetime and now + lifetime}
    return token, token_put(digest(token), grant | issued | {"tokenId": new_id("tok")})


async def mint(call: Call, body: MintBody) -> Json:
    """Make a token. It never has more than its subject's membership, which a new subject gets from it."""
    await call.view(body).root()
    body = await as_member(call, body)
    asked = body.model_dump(by_alias=True, include={"store_id", "subject", "role", "publish", "capabilities"})
    require_may_grant(call.caller, body.subject, asked)

    async def attempt() -> Json:
        writes: list[Write] = []
        if old := await get(call.documents, member_key(body.store_id, body.subject)):
            member = old.data
        else:
            member, writes = saved_member(asked, None, tokens_only=True)
        grant = within(asked, member)
        token, issued = new_token(grant | made_by(call.caller), member, body.expires_in)
        await call.documents.commit([*writes, issued])
        answer = {"token": token, **_described(issued.data, grant["role"], rights_of(grant))}
        if lacking := rights_of(asked) - rights_of(grant):
            answer["warning"] = (
                f'"{body.subject}" is a member already, as {member["role"]}, so this token lacks '
                f"{', '.join(sorted(lacking))}. For more, change the member's role first."
            )
        return answer

    return await retrying(attempt)


async def list_tokens(call: Call, body: StoreBody) -> Json:
    """List the tokens and connected apps that work, with what each may do now."""
    return {
        "tokens": [
            _described(record.data, caller.role, caller.capabilities)
            for record in await open_grants(call, TOKENS, body.store_id)
            if (caller := await holder(call.documents, record.data))
        ]
    }


async def revoke(call: Call, body: RevokeBody) -> Json:
    """Revoke a token or disconnect an app. What was made with it ends too, but for the caller's own token."""

    async def attempt() -> Json:
        withdrawal = await Withdrawal.begin(call, body.store_id)
        token = await find_listed(call.documents, TOKENS, f"{body.store_id}/{body.token_id}")
        if token is None:
            raise ApiError("not_found", f'This store has no token with the id "{body.token_id}".')
        withdrawal.end(token)
        withdrawal.end_what_was_made(lambda maker: maker.token_id == body.token_id)
        await withdrawal.update_members()
        await call.documents.commit([*withdrawal.writes.values()])
        others = [each["tokenId"] for each in withdrawal.ended_tokens if each["tokenId"] != body.token_id]
        return {"revoked": body.token_id} | ({"alsoRevoked": others} if others else {})

    return await retrying(attempt)


async def find_listed(documents: DocumentStore, shelf: Shelf, listed: str) -> Record | None:
    return next(iter(await documents.query(Query(shelf, "listed", listed, listed))), None)


def _described(grant: Json, role: str, rights: frozenset[str]) -> Json:
    described: Json = {key: grant[key] for key in ("tokenId", "subject", "app", "toolsets") if key in grant}
    if makers := makers_of(grant):
        described["madeBy"] = makers[-1].subject
    return described | {"role": role, "capabilities": sorted(rights), "expiresAt": moment(grant["expires"])}


ROUTES: Routes = {
    "/admin/tokens": Route(MintBody, "members.manage", mint),
    "/admin/tokens/list": Route(StoreBody, "members.manage", list_tokens),
    "/admin/tokens/revoke": Route(RevokeBody, "members.manage", revoke),
}
