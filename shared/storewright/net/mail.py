"""Sends e-mail through the operator's SMTP server."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import field
from urllib.parse import unquote, urlsplit

from storewright.errors import ApiError
from storewright.frozen import frozen

_TIMEOUT_SECONDS = 10
_SUBJECT_CHARACTERS = 200
_PORTS = {"smtp": 587, "smtps": 465}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_log = logging.getLogger(__name__)


@frozen
class Mail:
    """`to` and `reply_to` are bare addresses that have been checked. The rest may be anyone's text."""

    to: Sequence[str]
    subject: str
    text: str
    html: str
    sender_name: str = ""
    reply_to: str | None = None


@contextmanager
def logging_unsent(sentence: str) -> Iterator[None]:
    """Only logs a failure, for mail about something that is saved and must not look lost."""
    try:
        yield
    except Exception as error:
        # Any other error's own words could quote an address.
        _log.error("%s %s", sentence, error.message if isinstance(error, ApiError) else type(error).__name__)


def _header_text(text: str) -> str:
    """Gives one line, in which nothing can pass for an encoded word and so decode to something else."""
    printable = "".join(c if c.isprintable() else " " for c in text[:_SUBJECT_CHARACTERS])
    line = " ".join(printable.split())
    return line.replace("=?", "= ?")


@frozen
class Mailer:
    url: str = field(repr=False)
    sender: str

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_usable = parts.scheme in _PORTS and parts.hostname and parts.port != 0
        except ValueError:
            is_usable = False
        if not is_usable:
            raise ValueError("it must be smtp://user:password@host:port, or the same with smtps://")

    async def send(self, mail: Mail) -> None:
        try:
            await asyncio.to_thread(self._send, mail)
        except OSError as error:
            # The server's own words could quote an address.
            cause = f"{type(error).__name__} {getattr(error, 'smtp_code', '')}".strip()
            raise ApiError("unavailable", f"The mail server did not take the message: {cause}.") from None

    def _send(self, mail: Mail) -> None:
        import smtplib
        import ssl
        from email.headerregistry import Address
        from email.message import EmailMessage
        from email.utils import formatdate, make_msgid

        domain = self.sender.rpartition("@")[2]
        message = EmailMessage()
        message["From"] = Address(_header_text(mail.sender_name), addr_spec=self.sender)
        message["To"] = ", ".join(mail.to)
        message["Subject"] = _header_text(mail.subject)
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=domain)
        message["Auto-Submitted"] = "auto-generated"
        if mail.reply_to:
            message["Reply-To"] = mail.reply_to
        message.set_content(mail.text, cte="quoted-printable")
        message.add_alternative(mail.html, "html", cte="quoted-printable")

        url = urlsplit(self.url)
        host = url.hostname or ""
        port = url.port or _PORTS[url.scheme]
        if url.scheme == "smtps":
            context = ssl.create_default_context()
            server: smtplib.SMTP = smtplib.SMTP_SSL(
                host, port, domain, timeout=_TIMEOUT_SECONDS, context=context
            )
        else:
            server = smtplib.SMTP(host, port, domain, timeout=_TIMEOUT_SECONDS)
        with server:
            if url.scheme == "smtp" and host not in _LOOPBACK:
                server.starttls(context=ssl.create_default_context())
            if url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
            server.send_message(message, self.sender, list(mail.to))
