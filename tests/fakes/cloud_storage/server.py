"""The JSON API, resumable sessions and signed URLs of one bucket. Its objects are files in a folder."""

import base64
import hashlib
import json
import re
import secrets
import threading
import time
from collections import deque
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import google_crc32c

from tests.fakes.cloud_storage.signatures import EMAIL, Refusal, check_signed_url, private_pem, require
from tests.fakes.loopback import serving

BUCKET = "test-files"
ACCESS_TOKEN = "the-service-accounts-token"
BLOCK = 256 * 1024
_OBJECTS = f"/storage/v1/b/{BUCKET}/o"


@dataclass
class Stored:
    file: Path
    facts: dict


@dataclass
class Session:
    name: str
    size: int | None
    origin: str | None
    creates_only: bool
    file: Path
    done: dict | None = None


class FakeCloudStorage:
    """Give a process `env`. Each of `faults` befalls one chunk: None, "cut", "short", "bare" or a status."""

    def __init__(self, folder):
        self.objects = {}
        self.faults = deque()
        # Added to its clock.
        self.skew = 0
        # The first byte of each chunk received.
        self.chunk_starts = []
        self._folder = folder
        self._sessions = {}
        self._lock = threading.Lock()

    def __enter__(self):
        self._stack = ExitStack()
        self.url = f"http://{self._stack.enter_context(serving(self._answer))}"
        self._folder.mkdir(parents=True, exist_ok=True)
        account = {"type": "service_account", "client_email": EMAIL, "private_key": private_pem()}
        account |= {"project_id": "test-project", "token_uri": f"{self.url}/token"}
        (key_file := self._folder / "account.json").write_text(json.dumps(account))
        self.env = {
            "STOREWRIGHT_BUCKET": BUCKET,
            "STORAGE_EMULATOR_HOST": self.url,
            "GOOGLE_APPLICATION_CREDENTIALS": str(key_file),
            "NO_GCE_CHECK": "true",
        }
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _answer(self, http):
        url, body, headers = urlsplit(http.path), http.body(), {}
        query = dict(parse_qsl(url.query))
        try:
            with self._lock:
                if url.path == "/token":
                    status, answer = 200, {"access_token": ACCESS_TOKEN, "expires_in": 3600}
                elif "upload_id" in query:
                    status, answer = self._session(http, query["upload_id"], body, headers)
                elif url.path.startswith(f"/{BUCKET}/"):
                    status, answer = self._signed(
                        http, unquote(url.path.split("/", 2)[2]), query, body, headers
                    )
                else:
                    require(
                        http.headers["authorization"] == f"Bearer {ACCESS_TOKEN}", 401, "Anonymous caller"
                    )
                    status, answer = self._json_api(http, url.path, query, body, headers)
        except Refusal as refusal:
            status, answer = refusal.status, {"error": {"code": refusal.status, "message": str(refusal)}}
        if isinstance(answer, dict):
            answer, headers["Content-Type"] = json.dumps(answer).encode(), "application/json"
        http.reply(status, answer, headers)

    def _json_api(self, http, path, query, body, headers):
        creates_only = query.get("ifGenerationMatch") == "0"
        if (http.command, path, query.get("uploadType")) == ("POST", f"/upload{_OBJECTS}", "resumable"):
            name, size = json.loads(body)["name"], http.headers["x-upload-content-length"]
            key, origin = secrets.token_urlsafe(), http.headers["origin"]
            self._sessions[key] = Session(name, size and int(size), origin, creates_only, self._new_file())
            headers["Location"] = f"{self.url}/upload{_OBJECTS}?uploadType=resumable&upload_id={key}"
            return 200, b""
        if (http.command, path) == ("GET", _OBJECTS):
            first, end = (
                query.get("pageToken", query.get("startOffset", "")),
                query.get("endOffset", "\U0010ffff"),
            )
            names = sorted(
                n for n in self.objects if n.startswith(query.get("prefix", "")) and first <= n < end
            )
            # Short pages, so that a client must follow the token.
            page = {"items": [self._resource(name) for name in names[:2]]}
            return 200, page | ({"nextPageToken": names[2]} if names[2:] else {})
        found = re.fullmatch(f"{_OBJECTS}/([^/]+)(?:/rewriteTo/b/{BUCKET}/o/([^/]+))?", path)
        require(found and (name := unquote(found[1])) in self.objects, 404, "No such object")
        if found[2]:
            target, size = unquote(found[2]), self.objects[name].facts["size"]
            require(not (creates_only and target in self.objects), 412, "conditionNotMet")
            if "rewriteToken" not in query:
                return 200, {
                    "done": False,
                    "rewriteToken": "more",
                    "totalBytesRewritten": 0,
                    "objectSize": size,
                }
            self.objects[target] = self.objects[name]
            done = {"done": True, "totalBytesRewritten": size, "objectSize": size}
            return 200, done | {"resource": self._resource(target)}
        if http.command == "DELETE":
            del self.objects[name]
            return 204, b""
        require(http.command == "GET", 405, "Not offered")
        return 200, self._resource(name)

    def _session(self, http, key, body, headers):
        if http.command == "OPTIONS":
            headers["Access-Control-Allow-Origin"] = http.headers["origin"]
            headers |= {
                "Access-Control-Allow-Methods": "PUT",
                "Access-Control-Allow-Headers": "content-range",
            }
            return 200, b""
        require(session := self._sessions.get(key), 404, "No such upload")
        # The origin that opened the session decides, and not this request's.
        headers |= {"Access-Control-Allow-Origin": session.origin, "Access-Control-Expose-Headers": "Range"}
        if http.command == "DELETE":
            del self._sessions[key]
            return 499, b""
        if session.done:
            return 200, session.done
        whole = f"bytes 0-{len(body) - 1}/{len(body)}" if body else "bytes */0"
        span = re.fullmatch(r"bytes (?:(\d+)-(\d+)|\*)/(\d+|\*)", http.headers.get("content-range", whole))
        require(span, 400, "Failed to parse Content-Range header")
        total = session.size if span[3] == "*" else int(span[3])
        require(session.size in (None, total), 400, "The size differs from the one declared")
        fault = self._take_chunk(session, int(span[1]), int(span[2]) + 1, total, body) if span[1] else None
        if (held := session.file.stat().st_size) == total and not fault:
            require(not (session.creates_only and session.name in self.objects), 412, "conditionNotMet")
            session.done = self._store(session.name, session.file)
            return 200, session.done
        headers["Range"] = f"bytes=0-{held - 1}" if held and fault != "bare" else None
        return 308, b""

    def _take_chunk(self, session, start, stop, total, body):
        held = session.file.stat().st_size
        require(len(body) == stop - start and stop <= (total or stop), 400, "The body does not fit its range")
        require(start <= held, 503, "The upload offset exceeds the size already uploaded")
        require(stop == total or not len(body) % BLOCK, 400, "A chunk must be a multiple of 262144 bytes")
        self.chunk_starts.append(start)
        fault = self.faults.popleft() if self.faults else None
        require(not isinstance(fault, int), fault, "Backend error")
        kept = len(body) // 2 // BLOCK * BLOCK if fault else len(body)
        with session.file.open("ab") as file:
            file.write(body[held - start : kept])
        if fault == "cut":
            raise ConnectionAbortedError
        return fault

    def _signed(self, http, name, query, body, headers):
        check_signed_url(http.command, http.path, http.headers, time.time() + self.skew)
        if http.command == "PUT":
            creates_only = http.headers["x-goog-if-generation-match"] == "0"
            require(not (creates_only and name in self.objects), 412, "PreconditionFailed")
            require(http.headers["content-md5"] in (None, _base64(hashlib.md5(body))), 400, "BadDigest")
            (file := self._new_file()).write_bytes(body)
            self._store(name, file)
            return 200, b""
        require(name in self.objects, 404, "NoSuchKey")
        content = self.objects[name].file.read_bytes()
        headers["Content-Type"] = query.get("response-content-type", "application/octet-stream")
        headers["Content-Disposition"] = query.get("response-content-disposition")
        if not (span := re.fullmatch(r"bytes=(\d+)-(\d*)", http.headers.get("range", ""))):
            return 200, content
        start, stop = int(span[1]), min(int(span[2] or len(content)) + 1, len(content))
        require(start < stop, 416, "InvalidRange")
        headers["Content-Range"] = f"bytes {start}-{stop - 1}/{len(content)}"
        return 206, content[start:stop]

    def _new_file(self):
        (file := self._folder / secrets.token_hex()).touch()
        return file

    def _store(self, name, file):
        md5, crc32c = hashlib.md5(), google_crc32c.Checksum()
        with file.open("rb") as opened:
            while piece := opened.read(2**20):
                md5.update(piece)
                crc32c.update(piece)
        facts = {"size": str(file.stat().st_size), "md5Hash": _base64(md5), "crc32c": _base64(crc32c)}
        facts["timeCreated"] = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        self.objects[name] = Stored(file, facts | {"generation": str(time.time_ns())})
        return self._resource(name)

    def _resource(self, name):
        return {"bucket": BUCKET, "name": name, **self.objects[name].facts}


def _base64(checksum):
    return base64.b64encode(checksum.digest()).decode()
