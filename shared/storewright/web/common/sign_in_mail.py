"""Mails a member a link to sign in, and tells nobody who is a member."""

import asyncio
import logging

from storewright.api.contracts.sign_in_pages import RETURN_PAGE, SignInLinkBody
from storewright.content.forms.definitions import EMAIL
from storewright.core.sign_in.mailed_links import link_mail
from storewright.errors import ApiError
from storewright.net.mail import Mailer, MailFailure
from storewright.web.backend import Backend
from storewright.web.common.mailer import mailer_of

# A link never leads to the request's Host, which its sender chooses.
_URL_SETTINGS = {"console": "STOREWRIGHT_ADMIN_URL", "consent": "STOREWRIGHT_MCP_URL"}
# Longer than most mail servers take, so that a stranger's answer comes no sooner than a member's.
_ANSWER_SECONDS = 2.0
_log = logging.getLogger(__name__)


def link_mailer(backend: Backend) -> Mailer | None:
    """None with single sign-on, since a link would go around the provider's checks."""
    has_address = any(map(backend.settings.optional, _URL_SETTINGS.values()))
    return mailer_of(backend.settings) if has_address and not backend.core.oidc else None


async def send_link(backend: Backend, body: SignInLinkBody) -> None:
    mailer = link_mailer(backend)
    url = backend.settings.optional(_URL_SETTINGS[body.page])
    if not mailer or not url:
        raise ApiError("unavailable", "Signing in by e-mail is not set up here. Use your access token.")
    email = body.email.strip()
    if not EMAIL.fullmatch(email):
        raise ApiError("invalid", "Give an e-mail address, such as name@example.com.")
    page_url = f"{url.rstrip('/')}{RETURN_PAGE.path}?page={body.page}"
    await asyncio.gather(_send(backend, mailer, email, page_url), asyncio.sleep(_ANSWER_SECONDS))


async def _send(backend: Backend, mailer: Mailer, email: str, page_url: str) -> None:
    if mail := await link_mail(backend.core, email, page_url):
        try:
            failures = list((await mailer.send(mail, mail.to)).values())
        except MailFailure as failure:
            failures = [failure]
        for each in failures:
            _log.error("A sign-in link was not sent. %s", each.message)
