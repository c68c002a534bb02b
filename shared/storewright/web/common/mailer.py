"""The mailer that the settings describe."""

from storewright.content.forms.definitions import EMAIL
from storewright.errors import ApiError
from storewright.net.mail import Mailer
from storewright.web.settings import Settings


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
