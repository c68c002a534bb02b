"""The loopback HTTP server that plays a script."""

import json
import select
import socket
import socketserver
import threading
from collections import deque
from contextlib import suppress

from tests.fakes.loopback import QuietHandler
from tests.fakes.providers import claude_rules, gemini_rules, openai_rules
from tests.fakes.providers.intake import accept, wire_at
from tests.fakes.providers.script import Refused, Reply

# A status that no driver retries, so a script that runs out fails at once.
UNSCRIPTED = 422
PROVIDERS = ("gemini", "anthropic", "openai", "openrouter", "ollama", "openai-compatible")


class FakeProvider:
    """Every API on one port. An exception in a scripted callable is raised again on exit."""

    def __init__(self):
        self.requests = []
        self.refused = []
        # How often its models were listed, and with what status it answers that.
        self.listed, self.listing_status = 0, 200
        # Answers when the queue is empty: callable(seen) -> Reply.
        self.respond = None
        # Set once a reply has reached its `hold`, and once a client has hung up on a held reply.
        self.holding = threading.Event()
        self.hung_up = threading.Event()
        self._queue = deque()
        self._script_errors = []
        self._lock = threading.Lock()

    def __enter__(self):
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"
        self._thread = threading.Thread(target=self._server.accept_until_stopped, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, kind, error, traceback):
        self._server.stop(self._thread)
        if self._script_errors:
            raise self._script_errors[0]

    def env(self, provider):
        """The variables that give a process this one provider."""
        variables = {
            "gemini": {"GEMINI_API_KEY": gemini_rules.KEY, "GOOGLE_GEMINI_BASE_URL": self.url},
            "anthropic": {"ANTHROPIC_API_KEY": claude_rules.KEY, "ANTHROPIC_BASE_URL": self.url},
            "ollama": {"OLLAMA_HOST": f"{self.url}/ollama"},
        }
        name = provider.upper().replace("-", "_")
        own = {f"{name}_API_KEY": openai_rules.KEY, f"{name}_BASE_URL": f"{self.url}/{provider}/v1"}
        return variables.get(provider, own) | {"STOREWRIGHT_RETRY_DELAY": "0.001"}

    def env_of_all(self):
        return {name: value for provider in PROVIDERS for name, value in self.env(provider).items()}

    def play(self, *replies):
        """Queue replies: each a `Reply`, or a callable that makes one from the `Seen` request."""
        self._queue.extend(replies)

    def _reply_to(self, seen):
        with self._lock:
            self.requests.append(seen)
            number = len(self.requests)
            reply = self._queue.popleft() if self._queue else self.respond
        if reply is None:
            return Reply(status=UNSCRIPTED, message="The fake provider has no reply left to play."), number
        try:
            return (reply(seen) if callable(reply) else reply), number
        # pytest's own failures do not derive from Exception.
        except BaseException as error:
            self._script_errors.append(error)
            return Reply(status=UNSCRIPTED, message=f"The fake provider's script raised {error!r}"), number


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 512

    def __init__(self, fake):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.fake = fake
        self.stopping = threading.Event()
        self.connections = set()

    def accept_until_stopped(self):
        while not self.stopping.is_set():
            self.handle_request()

    def process_request(self, request, client_address):
        self.connections.add(request)
        super().process_request(request, client_address)

    def shutdown_request(self, request):
        self.connections.discard(request)
        super().shutdown_request(request)

    def stop(self, accepting):
        self.stopping.set()
        # Wakes the accepting thread, which would otherwise have to poll.
        socket.create_connection(self.server_address).close()
        accepting.join()
        self.server_close()
        for connection in self.connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(QuietHandler):
    def do_GET(self):
        fake = self.server.fake
        fake.listed += 1
        try:
            headers = {name.lower(): value for name, value in self.headers.items()}
            self._send_json(fake.listing_status, openai_rules.listing(self.path, headers))
        except Refused as refusal:
            self._send_json(refusal.status, {"error": {"message": str(refusal)}})

    def _send_json(self, status, body):
        self._send_error(None, Reply(status=status, raw=[json.dumps(body).encode()]))

    def do_POST(self):
        fake, wire = self.server.fake, wire_at(self.path)
        length = int(self.headers.get("content-length", 0))
        data = self.rfile.read(length)
        if len(data) < length:
            raise ConnectionAbortedError
        if self.path == "/ollama/api/show":
            self._send_json(
                200, {"capabilities": ["embedding"] if b"embedder" in data else ["tools", "vision"]}
            )
            return
        try:
            seen = accept(self.path, {name.lower(): value for name, value in self.headers.items()}, data)
        except Refused as refusal:
            fake.refused.append(str(refusal))
            self._send_error(wire, Reply(status=refusal.status, message=str(refusal)))
            return
        reply, number = fake._reply_to(seen)
        if reply.status != 200:
            self._send_error(wire, reply)
        elif reply.raw is not None:
            self._stream(reply, [(chunk, True) for chunk in reply.raw])
        else:
            events = wire.events(reply, seen.model, seen.body, number)
            self._stream(reply, [(wire.frame(event), wire.is_delta(event)) for event in events])

    def _send_error(self, wire, reply):
        body = b"".join(reply.raw or [json.dumps(wire.error_body(reply.status, reply.message)).encode()])
        self.send_response(reply.status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        if reply.retry_after is not None:
            self.send_header("retry-after", f"{reply.retry_after:g}")
        self.end_headers()
        self.wfile.write(body)

    def _stream(self, reply, chunks):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        hold = reply.hold
        for chunk, is_delta in chunks:
            if reply.delay and self.server.stopping.wait(reply.delay):
                raise ConnectionAbortedError
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            if hold and is_delta:
                self._wait_for(hold)
                hold = None
        if hold:
            self._wait_for(hold)
        if reply.disconnect:
            raise ConnectionAbortedError
        self.wfile.write(b"0\r\n\r\n")

    def _wait_for(self, hold):
        self.server.fake.holding.set()
        watch = select.poll()
        watch.register(self.connection, select.POLLIN)
        while not hold.wait(0.005):
            # A client sends nothing in mid-answer, so a readable socket is a closed one.
            if watch.poll(0):
                self.server.fake.hung_up.set()
                raise ConnectionAbortedError
