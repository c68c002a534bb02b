"""Tokens. A token may do what both it and its subject's membership allow."""

import hmac
import re
import secrets
import time
from contextlib import suppress
from dataclasses import replace

from storewright.api.rights import OPERATOR, Caller, Maker
from storewright.core.access.entitlements import has_expired, rank, rights_of
from storewright.core.access.makers import maker_keys, makers_of, makers_stand
from storewright.core.access.records import (
    TOKENS,
    Entitlement,
    Grant,
    Member,
    Token,
    app_grant_in,
    as_app_grant,
    member_in,
    member_key,
    token_in,
    token_put,
)
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.storage.records import Contended, DocumentStore, Record, get

_GRANT_SECRET = re.compile(r"sw[acr]_(tok_[0-9a-f]{20})_[\w-]{43}", re.ASCII)
_USE_NOTED_EVERY_SECONDS = 600


def is_operator(token: str, operator_token: str) -> bool:
    return bool(token) and hmac.compare_digest(digest(token), digest(operator_token))


async def authenticate(
    documents: DocumentStore, operator_token: str, token: str, audience: str | None
) -> Caller:
    if not token:
        raise ApiError("unauthorized", 'Send a token, as "Authorization: Bearer TOKEN".')
    caller = None
    if record := await grant_named_by(documents, token):
        app_grant = app_grant_in(record)
        if app_grant["access"].get(digest(token), 0) > time.time():
            caller = await holder(documents, app_grant, operator_token)
        if caller and caller.audience != audience:
            raise ApiError("unauthorized", f"This token is for the MCP server at {caller.audience} only.")
    elif record := await get(documents, TOKENS.key(digest(token))):
        caller = await holder(documents, token_in(record))
    if caller is None or record is None:
        raise ApiError(
            "unauthorized", "This token is unknown, expired or revoked. Ask an owner for a new one."
        )
    await _note_use(documents, record)
    return caller


async def _note_use(documents: DocumentStore, record: Record) -> None:
    now = time.time()
    token = token_in(record)
    if (token.get("lastUsed") or 0) > now - _USE_NOTED_EVERY_SECONDS:
        return
    # No request fails for this, and the next one tries again.
    with suppress(Contended, ApiError):
        await documents.commit([token_put(record.key.id, {**token, "lastUsed": now}, record)])


async def grant_named_by(documents: DocumentStore, secret: str) -> Record | None:
    """The OAuth grant that a code or token claims to be from. The claim is not checked."""
    named = _GRANT_SECRET.fullmatch(secret)
    return await get(documents, TOKENS.key(named[1])) if named else None


async def holder(documents: DocumentStore, token: Token, operator_token: str | None = None) -> Caller | None:
    """Who a token or an OAuth grant acts as; None if it no longer works."""
    if has_expired(token):
        return None
    app_grant = as_app_grant(token)
    # A grant lasts no longer than the token that its person signed in with.
    parent = app_grant["parent"] if app_grant else None
    if app_grant and app_grant["byOperator"]:
        if operator_token and parent != digest(operator_token):
            return None
        return _caller(token, {"role": OPERATOR.role, "publish": True}, ())
    member = await _member_behind(documents, token, parent)
    if member is None:
        return None
    own = Maker(token["subject"], member["since"], token["tokenId"], token["expires"])
    return _caller(token, member, (*makers_of(token), own))


async def _member_behind(documents: DocumentStore, token: Token, parent: str | None) -> Member | None:
    """The token's member; None if they have gone, or its parent token or one of its makers has."""
    keys = [member_key(token["storeId"], token["subject"]), *maker_keys(token)]
    if parent:
        keys.append(TOKENS.key(parent))
    records = await documents.get_many(keys)
    if parent:
        parent_record = records.pop()
        if parent_record is None or has_expired(token_in(parent_record)):
            return None
    record, *makers = records
    # A member who was removed and invited again does not get the old tokens back.
    if record is None or member_in(record)["since"] > token["created"]:
        return None
    return member_in(record) if makers_stand(token, makers) else None


def _caller(token: Token, bound: Entitlement, makers: tuple[Maker, ...]) -> Caller:
    role = min(token["role"], bound["role"], key=rank)
    rights = rights_of(token) & rights_of(bound)
    caller = Caller(token["subject"], role, rights, token["storeId"], makers=makers)
    if app_grant := as_app_grant(token):
        return replace(caller, audience=app_grant["audience"], toolsets=tuple(app_grant["toolsets"]))
    return caller


def new_token(grant: Grant, member: Member, lifetime: float | None) -> tuple[str, Token]:
    """The secret for its holder, and what to store under the secret's digest."""
    now = time.time()
    token: Token = {
        **grant,
        "created": max(now, member["since"]),
        "expires": now + lifetime if lifetime else None,
        "tokenId": new_id("tok"),
        "lastUsed": None,
    }
    return f"sw_{secrets.token_urlsafe(32)}", token
