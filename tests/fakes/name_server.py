"""A DNS server on loopback, which knows only the TXT records that a test gives it."""

from contextlib import contextmanager
from socketserver import BaseRequestHandler, UDPServer
from threading import Thread

import dns.message
import dns.rcode
import dns.rrset


class NameServer(UDPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.env = {"STOREWRIGHT_DNS_RESOLVER": f"127.0.0.1:{self.server_address[1]}"}
        self.texts = {}
        self.is_failing = False

    def add(self, record):
        self.texts.setdefault(record["name"], []).append(record["value"])


class _Handler(BaseRequestHandler):
    def handle(self):
        wire, socket = self.request
        query = dns.message.from_wire(wire)
        (question,), response = query.question, dns.message.make_response(query)
        texts = self.server.texts.get(question.name.to_text(omit_final_dot=True))
        if self.server.is_failing:
            response.set_rcode(dns.rcode.SERVFAIL)
        elif not texts:
            response.set_rcode(dns.rcode.NXDOMAIN)
        else:
            # In two strings, as providers split a long text.
            split = [f'"{text[:10]}" "{text[10:]}"' for text in texts]
            response.answer.append(dns.rrset.from_text(question.name, 60, "IN", "TXT", *split))
        socket.sendto(response.to_wire(), self.client_address)


@contextmanager
def running_name_server():
    with NameServer() as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
