"""Requests to the public web only. Each hop's address is checked, and is then the one connected to."""

import asyncio
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from storewright import __version__
from storewright.errors import ApiError, ErrorCode
from storewright.frozen import frozen
from storewright.net.tls import tls_context

if TYPE_CHECKING:
    import httpx
    import ssrfguard

MAX_REDIRECTS = 5
NOT_PUBLIC = (
    "This address, or one that it redirects to, is not on the public web. "
    "The operator can allow a private one in STOREWRIGHT_EGRESS_ALLOW."
)
_USER_AGENT = f"Mozilla/5.0 (compatible; Storewright/{__version__})"
# These describe the connection or the body's framing, which are not the caller's to choose.
_OWN_HEADERS = ("host", "content-length", "transfer-encoding", "connection", "upgrade", "te", "expect")
# All that follows a redirect to another origin: any other header may be a credential.
_PUBLIC_HEADERS = ("user-agent", "accept", "accept-encoding", "accept-language", "content-type")

Headers = Mapping[str, str] | Sequence[tuple[str, str]]


@frozen
class Fetched:
    # After any redirects.
    url: str
    status: int
    # With lower-case names. The content is already inflated, so none describes its framing.
    headers: list[tuple[str, str]]
    content: bytes

    @property
    def content_type(self) -> str:
        return dict(self.headers).get("content-type", "")


@frozen
class Fetcher:
    # The private `host:port` pairs that may be reached all the same.
    allowed: frozenset[str] = frozenset()
    # Shaped like `socket.getaddrinfo`, which is the default.
    resolver: Callable[..., Iterable[Any]] | None = None
    # For the whole of a fetch, redirects included.
    seconds: float = 20

    @classmethod
    def from_env(cls, env: Mapping[str, str]) -> Self:
        return cls(frozenset(env.get("STOREWRIGHT_EGRESS_ALLOW", "").lower().replace(",", " ").split()))

    async def get(self, url: str, accept: str, max_bytes: int) -> Fetched:
        """Follows redirects, and raises unless the last answer is a success."""
        fetched = await self.request("GET", url, headers={"Accept": accept}, max_bytes=max_bytes)
        if not 200 <= fetched.status < 300:
            code: ErrorCode = "not_found" if fetched.status in (404, 410) else "unavailable"
            raise ApiError(code, f"The site answered {fetched.status}.")
        return fetched

    async def request(
        self,
        method: str,
        url: str,
        *,
        headers: Headers = (),
        body: bytes | None = None,
        max_bytes: int,
        follow_redirects: bool = True,
        check: Callable[[str], None] = lambda url: None,
    ) -> Fetched:
        """Sends a request; any status is an answer. `check` sees each hop's URL first, and may raise."""
        import httpx
        from ssrfguard import SSRFGuardError

        try:
            request = _first_request(method, url, headers, body)
            async with asyncio.timeout(self.seconds):
                for _ in range(MAX_REDIRECTS + 1):
                    policy = self._policy(request.url)
                    check(str(request.url))
                    outcome = await self._hop(request, policy, max_bytes, follow_redirects)
                    if isinstance(outcome, Fetched):
                        return outcome
                    request = outcome
        except SSRFGuardError:
            # Without the address, which would map the private network for whoever asks.
            raise ApiError("forbidden", NOT_PUBLIC) from None
        except (httpx.InvalidURL, UnicodeError):
            raise ApiError("invalid", "This address, or one that it redirects to, is not a URL.") from None
        except httpx.LocalProtocolError:
            # Its own message would quote the header, which may be a secret.
            raise ApiError("invalid", "The method or a header holds a character that HTTP forbids.") from None
        except TimeoutError:
            raise ApiError("unavailable", f"The site did not finish within {self.seconds:g} s.") from None
        except (httpx.HTTPError, zlib.error, OSError) as error:
            cause = str(error)[:150] or type(error).__name__
            raise ApiError("unavailable", f"The site could not be read: {cause}") from None
        raise ApiError("unavailable", f"The site redirected more than {MAX_REDIRECTS} times.")

    def policy_for(self, url: str) -> "ssrfguard.Policy":
        """Raises `invalid` for what could never be fetched."""
        import httpx

        try:
            return self._policy(httpx.URL(url))
        except (httpx.InvalidURL, UnicodeError):
            raise ApiError("invalid", "This address is not a URL.") from None

    def transport_for(self, url: str) -> "httpx.AsyncBaseTransport":
        """Makes a transport for a client that streams from this one origin, and follows no redirect."""
        from ssrfguard.httpx import AsyncSafeTransport

        return AsyncSafeTransport(policy=self.policy_for(url), resolver=self.resolver, verify=tls_context())

    async def _hop(
        self, request: "httpx.Request", policy: "ssrfguard.Policy", max_bytes: int, follow: bool
    ) -> "Fetched | httpx.Request":
        from ssrfguard.httpx import AsyncSafeTransport

        # A transport for each hop, so that an allowed host's exception ends with it.
        async with AsyncSafeTransport(policy=policy, resolver=self.resolver, verify=tls_context()) as guarded:
            response = await guarded.handle_async_request(request)
            if follow and response.has_redirect_location:
                return _redirected(request, response)
            content = b"" if request.method == "HEAD" else await _capped_body(response, max_bytes)
            hidden = (*_OWN_HEADERS, "content-encoding")
            headers = [(name, value) for name, value in response.headers.multi_items() if name not in hidden]
            return Fetched(str(request.url), response.status_code, headers, content)

    def _policy(self, url: "httpx.URL") -> "ssrfguard.Policy":
        from ipaddress import ip_network

        from ssrfguard import Policy

        default_port = 443 if url.scheme == "https" else 80
        port = default_port if url.port is None else url.port
        if url.scheme not in ("http", "https") or not url.host or url.userinfo or not 0 < port < 2**16:
            raise ApiError("invalid", "Only whole http and https addresses, with no password, are fetched.")
        host = f"[{url.host}]" if ":" in url.host else url.host
        if f"{host}:{port}" in self.allowed:
            anywhere = (ip_network("0.0.0.0/0"), ip_network("::/0"))
            return Policy(allowed_ports=frozenset({port}), allowed_networks=anywhere)
        # The other low ports belong to mail and such.
        return Policy(allowed_ports=frozenset({80, 443, port} if port >= 1024 else {80, 443}))


def _first_request(method: str, url: str, given: Headers, body: bytes | None) -> "httpx.Request":
    import httpx

    headers = httpx.Headers(given, encoding="utf-8")
    for name in _OWN_HEADERS:
        headers.pop(name, None)
    headers.setdefault("user-agent", _USER_AGENT)
    headers["accept-encoding"] = "gzip"
    return httpx.Request(method, url.strip(), headers=headers, content=body)


def _redirected(request: "httpx.Request", response: "httpx.Response") -> "httpx.Request":
    url = request.url.join(response.headers["location"])
    same_origin = (url.scheme, url.netloc) == (request.url.scheme, request.url.netloc)
    headers = [each for each in request.headers.multi_items() if same_origin or each[0] in _PUBLIC_HEADERS]
    status = response.status_code
    method = request.method
    if (status == 303 and method != "HEAD") or (status in (301, 302) and method == "POST"):
        return _first_request("GET", str(url), [each for each in headers if each[0] != "content-type"], None)
    return _first_request(method, str(url), headers, request.content)


async def _capped_body(response: "httpx.Response", max_bytes: int) -> bytes:
    """Reads and inflates the body: httpx would expand a whole chunk before its size could be seen."""
    too_large = ApiError("too_large", f"The answer is over the limit of {max_bytes / 2**20:g} MiB.")
    if int(response.headers.get("content-length") or 0) > max_bytes:
        raise too_large
    encoding = response.headers.get("content-encoding", "").lower()
    inflater = None if encoding in ("", "identity") else zlib.decompressobj(zlib.MAX_WBITS | 32)
    body = bytearray()
    async for piece in response.aiter_raw():
        body += inflater.decompress(piece, max_bytes + 1 - len(body)) if inflater else piece
        if max(len(body), response.num_bytes_downloaded) > max_bytes:
            raise too_large
    return bytes(body)
