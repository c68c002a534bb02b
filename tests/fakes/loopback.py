"""A threaded HTTP server on a free loopback port."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class QuietHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format, *args):
        """Silent."""

    def handle(self):
        with suppress(OSError):
            super().handle()


class Handler(QuietHandler):
    def do_GET(self):
        self.server.answer(self)

    do_HEAD = do_POST = do_PUT = do_DELETE = do_OPTIONS = do_GET

    def body(self):
        length = int(self.headers.get("content-length", 0))
        if len(data := self.rfile.read(length)) < length:
            raise ConnectionAbortedError
        return data

    def reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serving(answer):
    """Yields `host:port`. `answer(handler)` is called for every request."""
    with _Server(("127.0.0.1", 0), Handler) as server:
        server.answer = answer
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
