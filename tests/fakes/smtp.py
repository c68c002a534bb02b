"""An SMTP server on loopback, which can be slow, refuse, or drop the connection."""

import asyncio
import email
import email.policy
from contextlib import asynccontextmanager

from aiosmtpd.smtp import SMTP


class MailServer:
    def __init__(self):
        # What it has taken, as (recipients, message), and every message that it was offered.
        self.inbox = []
        self.offered = []
        # The answers to the next messages, and to the next uses of an address. "drop" closes the connection.
        self.answers = []
        self.answers_to = {}
        self.answers_to_sender = []
        self.drops_at_goodbye = False
        # While this is clear, a message gets no answer.
        self.is_answering = asyncio.Event()
        self.is_answering.set()

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.answers_to_sender:
            return f"{self.answers_to_sender.pop(0)} Not from {address}"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if answers := self.answers_to.get(address):
            return f"{answers.pop(0)} Not for {address}"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.offered.append(message)
        await self.is_answering.wait()
        answer = self.answers.pop(0) if self.answers else 250
        if answer == "drop":
            server.transport.abort()
        if answer == 250:
            self.inbox.append((envelope.rcpt_tos, message))
        return f"{answer} About {envelope.rcpt_tos[0]}"

    async def handle_QUIT(self, server, session, envelope):
        if self.drops_at_goodbye:
            server.transport.abort()
        return "221 Bye"


@asynccontextmanager
async def running_mail_server():
    mail = MailServer()
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: SMTP(mail, hostname="localhost"), "127.0.0.1", 0)
    port = server.sockets[0].getsockname()[1]
    mail.env = {
        "STOREWRIGHT_SMTP_URL": f"smtp://127.0.0.1:{port}",
        "STOREWRIGHT_MAIL_FROM": "site@example.com",
    }
    try:
        yield mail
    finally:
        mail.is_answering.set()
        server.close()
