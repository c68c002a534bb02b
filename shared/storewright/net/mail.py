"""Sends e-mail through the operator's SMTP server."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import field
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from storewright.errors import ApiError
from storewright.frozen import frozen

if TYPE_CHECKING:
    import smtplib
    from email.message import EmailMessage

_TIMEOUT_SECONDS = 20
# A server that has the whole message may deliver it after we stop waiting, and a retry would double it.
_MESSAGE_SECONDS = 120
_GOODBYE_SECONDS = 1
_SUBJECT_CHARACTERS = 200
_SIGN_IN_REQUIRED = 530
_TOO_LARGE = 552
_PORTS = {"smtp": 587, "smtps": 465}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Not the event loop's own few threads, which a slow server would keep from all other work.
_THREADS = ThreadPoolExecutor(24, "mail")


@frozen
class Mail:
    """`to` and `reply_to` are bare addresses that have been checked. The rest may be anyone's text."""

    # The Message-ID's own part, by which a receiver can tell a repeat.
    id: str
    to: Sequence[str]
    subject: str
    text: str
    html: str
    sender_name: str = ""
    reply_to: str | None = None


class MailFailure(ApiError):
    """Its message never has the server's own words, which could quote an address."""

    def __init__(self, message: str, *, is_permanent: bool) -> None:
        super().__init__("unavailable", message)
        self.is_permanent = is_permanent


def _refusal(what: str, code: int, *, is_of_setup: bool = False) -> MailFailure:
    """A fault of the operator's set-up fails every mail, and passes when they mend it."""
    is_permanent = code >= 500 and code != _SIGN_IN_REQUIRED and not is_of_setup
    return MailFailure(f"The mail server refused {what}, with the code {code}.", is_permanent=is_permanent)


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

    async def send(self, mail: Mail, recipients: Sequence[str]) -> dict[str, MailFailure]:
        """Sends it to these of its `to`. Gives those that were refused, and raises any other failure."""
        import smtplib

        try:
            return await asyncio.get_running_loop().run_in_executor(_THREADS, self._send, mail, recipients)
        except smtplib.SMTPAuthenticationError as error:
            raise _refusal("the user name or password", error.smtp_code, is_of_setup=True) from None
        except smtplib.SMTPSenderRefused as error:
            # The message's size is announced with its sender.
            if error.smtp_code == _TOO_LARGE:
                raise _refusal("the message", error.smtp_code) from None
            raise _refusal("the sender", error.smtp_code, is_of_setup=True) from None
        except smtplib.SMTPDataError as error:
            raise _refusal("the message", error.smtp_code) from None
        except smtplib.SMTPResponseException as error:
            raise _refusal("the connection", error.smtp_code, is_of_setup=True) from None
        except smtplib.SMTPNotSupportedError:
            raise MailFailure(
                "The mail server lacks STARTTLS, or a way to sign in.", is_permanent=False
            ) from None
        except OSError as error:
            lost = f"The connection to the mail server failed: {type(error).__name__}."
            raise MailFailure(lost, is_permanent=False) from None

    def _send(self, mail: Mail, recipients: Sequence[str]) -> dict[str, MailFailure]:
        import smtplib
        import ssl

        message = self._message(mail)
        url = urlsplit(self.url)
        host = url.hostname or ""
        port = url.port or _PORTS[url.scheme]
        if url.scheme == "smtps":
            context = ssl.create_default_context()
            server: smtplib.SMTP = smtplib.SMTP_SSL(
                host, port, self._domain, timeout=_TIMEOUT_SECONDS, context=context
            )
        else:
            server = smtplib.SMTP(host, port, self._domain, timeout=_TIMEOUT_SECONDS)
        with closing(server):
            if url.scheme == "smtp" and host not in _LOOPBACK:
                server.starttls(context=ssl.create_default_context())
            if url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
            _set_timeout(server, _MESSAGE_SECONDS)
            try:
                refused = server.send_message(message, self.sender, list(recipients))
            except smtplib.SMTPNotSupportedError:
                raise MailFailure(
                    "The mail server lacks support for the address's letters.", is_permanent=True
                ) from None
            except smtplib.SMTPRecipientsRefused as error:
                # A server that closes the connection at one address leaves the others unanswered.
                refused = dict.fromkeys(recipients, (421, b"")) | error.recipients
            # The message has been taken, however the goodbye goes.
            with suppress(OSError):
                _set_timeout(server, _GOODBYE_SECONDS)
                server.quit()
        return {address: _refusal("an address", code) for address, (code, _) in refused.items()}

    @property
    def _domain(self) -> str:
        return self.sender.rpartition("@")[2]

    def _message(self, mail: Mail) -> "EmailMessage":
        from email.headerregistry import Address
        from email.message import EmailMessage
        from email.utils import formatdate

        message = EmailMessage()
        message["From"] = Address(_header_text(mail.sender_name), addr_spec=self.sender)
        message["To"] = ", ".join(mail.to)
        message["Subject"] = _header_text(mail.subject)
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = f"<{mail.id}@{self._domain}>"
        message["Auto-Submitted"] = "auto-generated"
        if mail.reply_to:
            message["Reply-To"] = mail.reply_to
        message.set_content(mail.text, cte="quoted-printable")
        message.add_alternative(mail.html, "html", cte="quoted-printable")
        return message


def _set_timeout(server: "smtplib.SMTP", seconds: float) -> None:
    if server.sock:
        server.sock.settimeout(seconds)
