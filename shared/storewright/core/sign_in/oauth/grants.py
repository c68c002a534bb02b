"""A grant: what one person let one app do in one store.

It is a single record among the tokens, so owners list and revoke it like any token, and each step
(exchanging the code, rotating the refresh token, revoking) is one compare-and-swap.
"""

import hashlib
import hmac
import secrets
import time

from storewright.api.contracts.sign_in import OAuthTokens
from storewright.api.rights import OPERATOR, ROLES, Caller, Capability, Role
from storewright.core.access.browser_sessions import credential_behind
from storewright.core.access.entitlements import rank
from storewright.core.access.makers import makers_to_keep
from storewright.core.access.records import TOKENS, AppGrant, app_grant_in, token_put
from storewright.core.access.tokens import grant_named_by, holder
from storewright.core.gateway import Core
from storewright.core.sign_in.oauth import clients
from storewright.crypto import base64url
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import digest, new_id
from storewright.storage.records import Delete, Record, get, retrying

ACCESS_SECONDS = 3600
_CODE_SECONDS = 600
_IDLE_SECONDS = 90 * 24 * 3600
# A call that began before a refresh still holds the access token before it.
_ACCESS_TOKENS_KEPT = 3
_SPENT_KEPT = 50
# Clients refresh from several processes at once, and repeat a request whose answer was lost.
_RETRY_SECONDS = 120
_NEVER_GRANTED = {"members.manage", "ai.chat", "publish"}


@frozen
class Asked:
    """An authorization request that has been checked."""

    client_id: str
    redirect_uri: str
    challenge: str
    audience: str


@frozen
class Choice:
    store_id: str
    role: Role
    publish: bool
    toolsets: list[str]
    # What it gets beyond its role.
    also: tuple[Capability, ...] = ()


async def grant(core: Core, token: str, person: Caller, asked: Asked, choice: Choice) -> str:
    """Records the consent of the person who signed in with `token`. Returns the authorization code."""
    person.require("store.read")
    if rank(choice.role) > rank(person.role):
        raise ApiError("forbidden", f"Your role is {person.role}, so you cannot grant more than that.")
    rights = (ROLES[choice.role] - _NEVER_GRANTED) & person.capabilities
    if choice.publish:
        rights = rights.union(["publish"])
    rights = rights.union(choice.also)
    person.require_all(rights)
    # A connected app outlives the browser session in which it was let in.
    token = await credential_behind(core.documents, token)
    has_parent = person is OPERATOR or await get(core.documents, TOKENS.key(digest(token)))
    grant_id = new_id("tok")
    now = time.time()
    code = f"swc_{grant_id}_{secrets.token_urlsafe(32)}"

    async def attempt() -> None:
        client = await clients.find(core.documents, asked.client_id)
        app_grant: AppGrant = {
            "tokenId": grant_id,
            "storeId": choice.store_id,
            "subject": person.subject,
            "role": choice.role,
            "publish": choice.publish,
            "capabilities": sorted(rights),
            "toolsets": choice.toolsets,
            "created": now,
            "expires": now + _CODE_SECONDS,
            "parent": digest(token) if has_parent else None,
            "byOperator": person is OPERATOR,
            "app": clients.app_in(client)["client_name"],
            "clientId": asked.client_id,
            "audience": asked.audience,
            "redirectUri": asked.redirect_uri,
            "challenge": asked.challenge,
            "next": digest(code),
            "spent": [],
            "access": {},
            "makers": makers_to_keep(person),
        }
        await core.documents.commit([token_put(grant_id, app_grant), clients.kept(client)])

    await retrying(attempt)
    return code


async def exchange_code(
    core: Core, client_id: str, code: str, verifier: str, redirect_uri: str | None
) -> OAuthTokens:
    async def attempt() -> OAuthTokens:
        record = await _grant_of(core, client_id, code, "swc")
        hashed = base64url(hashlib.sha256(verifier.encode()).digest())
        # Checked first: someone who has only seen the code must not be able to end the grant with it.
        if not secrets.compare_digest(hashed, app_grant_in(record)["challenge"]):
            raise ApiError("invalid_grant", "The code_verifier does not match the code_challenge.")
        if redirect_uri not in (None, app_grant_in(record)["redirectUri"]):
            raise ApiError("invalid_grant", "The redirect_uri is not the one that the code was sent to.")
        return await _rotate(core, record, code)

    return await retrying(attempt)


async def refresh(core: Core, client_id: str, token: str) -> OAuthTokens:
    async def attempt() -> OAuthTokens:
        return await _rotate(core, await _grant_of(core, client_id, token, "swr"), token)

    return await retrying(attempt)


async def revoke(core: Core, client_id: str, token: str) -> None:
    """Ends the whole grant, given either kind of token. An unknown one is no error (RFC 7009)."""

    async def attempt() -> None:
        record = await grant_named_by(core.documents, token)
        if record is None or app_grant_in(record)["clientId"] != client_id:
            return
        app_grant = app_grant_in(record)
        if digest(token) in (app_grant["next"], *app_grant["spent"], *app_grant["access"]):
            await core.documents.commit([Delete(record)])

    await retrying(attempt)


async def _grant_of(core: Core, client_id: str, secret: str, kind: str) -> Record:
    record = await grant_named_by(core.documents, secret) if secret.startswith(kind) else None
    if record is None or app_grant_in(record)["clientId"] != client_id:
        raise _gone()
    return record


async def _rotate(core: Core, record: Record, secret: str) -> OAuthTokens:
    app_grant = app_grant_in(record)
    now = time.time()
    access = _successor(core, "swa", app_grant["tokenId"], secret)
    renewal = _successor(core, "swr", app_grant["tokenId"], secret)
    is_retry = (
        secret.startswith("swr") and digest(renewal) == app_grant["next"] and now < app_grant["retryUntil"]
    )
    if digest(secret) in app_grant["spent"] and not is_retry:
        # Two parties hold this secret, and there is no telling which is the thief.
        await core.documents.commit([Delete(record)])
        raise ApiError("invalid_grant", "This was used before, so the connection has ended. Connect again.")
    caller = await holder(core.documents, app_grant, core.operator_token)
    if caller is None or not (is_retry or digest(secret) == app_grant["next"]):
        raise _gone()
    if not is_retry:
        current = [*app_grant["access"].items(), (digest(access), now + ACCESS_SECONDS)]
        app_grant = {
            **app_grant,
            "next": digest(renewal),
            "spent": [*app_grant["spent"], app_grant["next"]][-_SPENT_KEPT:],
            "access": dict(current[-_ACCESS_TOKENS_KEPT:]),
            "retryUntil": now + _RETRY_SECONDS,
            "expires": now + _IDLE_SECONDS,
        }
        await core.documents.commit([token_put(record.key.id, app_grant, record)])
    return {
        "access_token": access,
        "token_type": "Bearer",
        "expires_in": round(app_grant["access"][digest(access)] - now),
        "refresh_token": renewal,
        "scope": " ".join(sorted(caller.capabilities)),
    }


def _successor(core: Core, kind: str, grant_id: str, secret: str) -> str:
    """The next secret is derived, so that a retry gets the same tokens although none is stored."""
    keyed = hmac.digest(core.operator_token.encode(), f"{kind} {secret}".encode(), "sha256")
    return f"{kind}_{grant_id}_{base64url(keyed)}"


def _gone() -> ApiError:
    return ApiError("invalid_grant", "This code or token is unknown, expired or revoked. Connect again.")
