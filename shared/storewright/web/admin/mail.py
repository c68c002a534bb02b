"""The due work "mail", with the mailer that the settings describe."""

from storewright.api.rights import OPERATOR
from storewright.content.forms.definitions import EMAIL
from storewright.core.due.records import Due
from storewright.errors import ApiError
from storewright.net.mail import Mailer
from storewright.web.backend import Backend
from storewright.web.settings import Settings


async def handle(backend: Backend, due: Due) -> None:
    from storewright.core.mail.delivery import deliver

    await deliver(backend.core.acting_as(OPERATOR), mailer_of(backend.settings), due)


def mailer_of(settings: Settings) -> Mailer | None:
    if not (url := settings.optional("STOREWRIGHT_SMTP_URL")):
        return None
    sender = settings.required("STOREWRIGHT_MAIL_FROM", "the address that mail is sent from")
    if not EMAIL.fullmatch(sender):
        raise ApiError(
            "unavailable", "STOREWRIGHT_MAIL_FROM must be a bare address, such as shop@example.com."
        )
    try:
        return Mailer(url, sender)
    except ValueError as error:
        raise ApiError("unavailable", f"STOREWRIGHT_SMTP_URL is wrong: {error}.") from None
