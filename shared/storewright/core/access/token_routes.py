"""The routes that make, list and revoke tokens."""

from collections.abc import Iterable

from storewright.api.contracts import access
from storewright.api.contracts.access import (
    NewToken,
    NewTokenBody,
    RevokedToken,
    RevokeTokenBody,
    TokenList,
    TokenSecret,
    TokenSummary,
)
from storewright.api.contracts.route import StoreBody
from storewright.api.rights import Caller, Capability, Role
from storewright.clock import iso_time
from storewright.core.access.entitlements import narrow, require_may_grant, rights_of
from storewright.core.access.makers import makers_of, makers_to_keep
from storewright.core.access.member_routes import asked_grant
from storewright.core.access.members import saved_member
from storewright.core.access.records import (
    TOKENS,
    Token,
    as_app_grant,
    find_listed,
    member_in,
    member_key,
    token_in,
    token_put,
)
from storewright.core.access.tokens import holder, new_token
from storewright.core.access.withdrawal import Withdrawal, open_tokens
from storewright.core.calls import Call, implements
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.storage.records import Write, get, retrying


@implements(access.CREATE_TOKEN)
async def create_token(call: Call, body: NewTokenBody) -> NewToken:
    asked = await asked_grant(call, body)
    asked["capabilities"] = body.capabilities
    subject = asked["subject"]
    require_may_grant(call.caller, subject, asked)

    async def attempt() -> NewToken:
        writes: list[Write] = []
        if old := await get(call.documents, member_key(body.store_id, subject)):
            member = member_in(old)
        else:
            member, writes = saved_member(asked, None, tokens_only=True)
        secret, token = new_token(asked, member, body.expires_in)
        narrow(token, member)
        token["makers"] = makers_to_keep(call.caller)
        await call.documents.commit([*writes, token_put(digest(secret), token)])
        shown_once: TokenSecret = {"token": secret}
        if lacking := rights_of(asked) - rights_of(token):
            shown_once["warning"] = (
                f'"{subject}" is a member already, as {member["role"]}, so this token lacks '
                f"{', '.join(sorted(lacking))}. For more, change the member's role first."
            )
        return {**shown_once, **_summary(token, token["role"], rights_of(token))}

    return await retrying(attempt)


@implements(access.LIST_TOKENS)
async def list_tokens(call: Call, body: StoreBody) -> TokenList:
    return await _listed(call, map(token_in, await open_tokens(call.documents, body.store_id)))


@implements(access.LIST_OWN_TOKENS)
async def list_own_tokens(call: Call, body: StoreBody) -> TokenList:
    tokens = map(token_in, await open_tokens(call.documents, body.store_id))
    return await _listed(call, (token for token in tokens if _is_own(token, call.caller)))


async def _listed(call: Call, tokens: Iterable[Token]) -> TokenList:
    current = call.caller.makers[-1].token_id if call.caller.makers else None
    summaries = []
    for token in tokens:
        if caller := await holder(call.documents, token):
            summary = _summary(token, caller.role, caller.capabilities)
            if token["tokenId"] == current:
                summary["isCurrent"] = True
            summaries.append(summary)
    return {"tokens": summaries}


def _is_own(token: Token, caller: Caller) -> bool:
    # A member may have the operator's name.
    app_grant = as_app_grant(token)
    is_operators = app_grant is not None and app_grant["byOperator"]
    return token["subject"] == caller.subject and is_operators == (caller.store_id is None)


@implements(access.REVOKE_OWN_TOKEN)
async def revoke_own_token(call: Call, body: RevokeTokenBody) -> RevokedToken:
    record = await find_listed(call.documents, TOKENS, body.store_id, body.token_id)
    is_own = record is not None and _is_own(token_in(record), call.caller)
    acting = await holder(call.documents, token_in(record)) if record and is_own else None
    if acting is None:
        raise ApiError("not_found", "You have no such connection. It may have ended already.")
    # Or a narrow token could lock its member out.
    if not acting.capabilities <= call.caller.capabilities:
        raise ApiError("forbidden", "That connection may do more than this one, so this one cannot end it.")
    return await revoke_token(call, body)


@implements(access.REVOKE_TOKEN)
async def revoke_token(call: Call, body: RevokeTokenBody) -> RevokedToken:
    async def attempt() -> RevokedToken:
        withdrawal = await Withdrawal.begin(call, body.store_id)
        record = await find_listed(call.documents, TOKENS, body.store_id, body.token_id)
        if record is None:
            raise ApiError("not_found", f'This store has no token with the id "{body.token_id}".')
        withdrawal.end(record)
        withdrawal.end_what_was_made(lambda maker: maker.token_id == body.token_id)
        await withdrawal.update_members()
        await withdrawal.commit()
        answer: RevokedToken = {"revoked": body.token_id}
        others = [each["tokenId"] for each in withdrawal.ended_tokens if each["tokenId"] != body.token_id]
        if others:
            answer["alsoRevoked"] = others
        return answer

    return await retrying(attempt)


def _summary(token: Token, role: Role, rights: frozenset[Capability]) -> TokenSummary:
    summary: TokenSummary = {
        "tokenId": token["tokenId"],
        "subject": token["subject"],
        "role": role,
        "capabilities": sorted(rights),
        "expiresAt": iso_time(token["expires"]) if token["expires"] else None,
        "createdAt": iso_time(token["created"]),
    }
    if last_used := token.get("lastUsed"):
        summary["lastUsedAt"] = iso_time(last_used)
    if app_grant := as_app_grant(token):
        summary["app"] = app_grant["app"]
        summary["toolsets"] = app_grant["toolsets"]
    if makers := makers_of(token):
        summary["madeBy"] = makers[-1].subject
    return summary
