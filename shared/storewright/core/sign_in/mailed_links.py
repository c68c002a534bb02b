"""Sign-in links: one goes by e-mail to a member who asks, and works once."""

import secrets
import time
from html import escape
from typing import TypedDict, cast

from storewright.core.access import mail_sessions, members
from storewright.core.gateway import Core
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.net.mail import Mail
from storewright.storage.records import Delete, Key, Put, Shelf, get, retrying

PREFIX = "swl_"
_LINKS = Shelf("signInLinks")
_PURPOSE = "sign-in link"
_MINUTES = 15
# Of links that have not expired. So whoever asks in a member's name cannot leave them without one.
_MOST_UNSPENT = 3


class _UnspentLinks(TypedDict):
    # When each expires, by a digest of its code.
    expires: dict[str, float]


def _key_of(email: str) -> Key:
    return _LINKS.key(digest(email.lower()))


async def link_mail(core: Core, email: str, page_url: str) -> Mail | None:
    """The mail with a new link. None for a stranger, and for a member who has enough of them."""
    if not await members.memberships_now(core.documents, [email], None):
        return None
    claims = {"email": email, "id": secrets.token_urlsafe(24)}
    code = PREFIX + core.signer.sign(_PURPOSE, claims, _MINUTES * 60)

    async def attempt() -> bool:
        now = time.time()
        record = await get(core.documents, _key_of(email))
        earlier = cast(_UnspentLinks, record.data)["expires"] if record else {}
        unspent = {each: expires for each, expires in earlier.items() if expires > now}
        if len(unspent) >= _MOST_UNSPENT:
            return False
        expires = now + _MINUTES * 60
        links = _UnspentLinks(expires=unspent | {digest(code): expires})
        await core.documents.commit([Put(_key_of(email), dict(links), record, expires=expires)])
        return True

    # In the fragment, the code reaches no server's log.
    return _mail(email, f"{page_url}#{code}") if await retrying(attempt) else None


def _mail(email: str, link: str) -> Mail:
    """It names no store: a stranger can make anyone a member, and must not choose what they are sent."""
    note = f"It works once, for {_MINUTES} minutes. If you did not ask for it, you need do nothing."
    return Mail(
        id=digest(link)[:32],
        to=[email],
        subject="Your link to sign in",
        text=f"Open this link to sign in to Storewright:\n\n{link}\n\n{note}",
        html=f'<p><a href="{escape(link)}">Sign in to Storewright</a></p><p>{note}</p>',
        sender_name="Storewright",
    )


async def spend(core: Core, code: str) -> str:
    """Spends the link, with the address's other ones, and gives the credential for a session."""
    claims = core.signer.verify(_PURPOSE, code.removeprefix(PREFIX))

    async def attempt() -> str:
        record = await get(core.documents, _key_of(claims["email"])) if claims else None
        if not claims or not record or digest(code) not in cast(_UnspentLinks, record.data)["expires"]:
            raise ApiError("unauthorized", "This link was used, or has expired. Ask for a new one.")
        await core.documents.commit([Delete(record)])
        return mail_sessions.credential_for(core.signer, claims["email"])

    return await retrying(attempt)
