"""A browser holds a session in place of what its person signed in with, so signing out can end it.

The session's record holds that credential, sealed with the session's own token, which is never stored.
So a session can do just what the credential can, for no longer, and ending it leaves the credential.
"""

import re
import secrets
import time
from typing import TypedDict, cast

from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.storage.records import Delete, DocumentStore, Put, Shelf, get, retrying

_SESSIONS = Shelf("browserSessions")
# As before an ID token, "{storeId}~" picks one of the person's stores.
_TOKEN = re.compile(r"(?P<store>[a-z0-9-]{1,50}~)?(?P<secret>sws_[\w-]{43})", re.ASCII)
_SECONDS = 365 * 24 * 3600


class _BrowserSession(TypedDict):
    # Sealed with the session's token.
    credential: str
    expires: float


async def begin(documents: DocumentStore, credential: str) -> str:
    """The session's token. A credential that is one already is returned as it is."""
    if _TOKEN.fullmatch(credential):
        return credential
    token = f"sws_{secrets.token_urlsafe(32)}"
    expires = time.time() + _SECONDS
    stored = _BrowserSession(credential=Signer(token).seal("session", credential), expires=expires)
    await documents.commit([Put(_SESSIONS.key(digest(token)), dict(stored), expires=expires)])
    return token


async def credential_behind(documents: DocumentStore, token: str) -> str:
    """What the session was begun with. Any other kind of token is returned as it is."""
    if not (session := _TOKEN.fullmatch(token)):
        return token
    record = await get(documents, _SESSIONS.key(digest(session["secret"])))
    stored = cast(_BrowserSession, record.data) if record else None
    sealed = stored["credential"] if stored and stored["expires"] > time.time() else ""
    if (credential := Signer(session["secret"]).unseal("session", sealed)) is None:
        raise ApiError("unauthorized", "You have signed out, or this session has expired. Sign in again.")
    return (session["store"] or "") + credential


async def end(documents: DocumentStore, token: str) -> bool:
    """Whether there was such a session. No other kind of token is touched."""

    async def attempt() -> bool:
        session = _TOKEN.fullmatch(token)
        record = await get(documents, _SESSIONS.key(digest(session["secret"]))) if session else None
        if record:
            await documents.commit([Delete(record)])
        return record is not None

    return await retrying(attempt)
