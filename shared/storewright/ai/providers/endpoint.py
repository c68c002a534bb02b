"""Where a provider is reached, and with what key."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import field
from typing import TYPE_CHECKING, Self
from urllib.parse import urlsplit

from storewright.ai.providers.catalog import ANTHROPIC, GEMINI, OLLAMA, Provider
from storewright.ai.providers.failures import Failure
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.net.fetch import NOT_PUBLIC, Fetcher
from storewright.net.tls import tls_context

if TYPE_CHECKING:
    import httpx

CONNECT_SECONDS = 10.0
_ANTHROPIC_VERSION = "2026-10-21"


@frozen
class Endpoint:
    provider: Provider
    key: str = field(repr=False)
    url: str
    workspace: str = ""
    # Long, because Gemini sends nothing while it writes a large call.
    idle_timeout: float = 300.0
    # A person's own key, and not the operator's.
    is_personal: bool = False
    # For an address that a person gave.
    guard: Fetcher | None = None

    @classmethod
    def from_env(cls, provider: Provider, env: Mapping[str, str]) -> Self:
        def read(variable: str | None) -> str:
            return env.get(variable, "").strip() if variable else ""

        url = read(provider.url_variable) or provider.default_url
        if provider == OLLAMA and url and "://" not in url:
            # As Ollama itself reads it.
            url = f"http://{url}" if ":" in url else f"http://{url}:11434"
        return cls(provider, read(provider.key_variable), url, read(provider.workspace_variable))

    @property
    def is_set(self) -> bool:
        return bool(self.key if self.provider.default_url else self.url)

    def check(self) -> None:
        provider = self.provider
        for variable, value in (
            (provider.key_variable, self.key),
            (provider.workspace_variable, self.workspace),
        ):
            if not (value.isascii() and value.isprintable()):
                advice = f"{variable} holds a line break or another stray character; set it again."
                raise Failure("was not called", advice, code="provider_auth")
        try:
            url = urlsplit(self.url)
            usable = (
                url.scheme in ("http", "https") and url.hostname and url.port != 0 and self.url.isprintable()
            )
        except ValueError:
            usable = False
        if not usable:
            raise Failure("was not called", f"Set {provider.url_variable} to an http or https address.")

    def explain(self, failure: Failure) -> str:
        message = failure.message(self.provider, self.key)
        if self.is_personal:
            message = message.replace(self.provider.credential_variables, "your saved key")
            message = message.replace(self.provider.url_variable, "its address")
        return message

    @asynccontextmanager
    async def unless_silent(self) -> AsyncIterator[Callable[[], None]]:
        """Gives a function to call on each sign of life. A client's read time-out sets a timer per chunk."""
        clock = asyncio.get_running_loop().time
        renewed = clock()

        def heard() -> None:
            nonlocal renewed
            if clock() - renewed > self.idle_timeout / 100:
                renewed = clock()
                limit.reschedule(renewed + self.idle_timeout)

        try:
            async with asyncio.timeout(self.idle_timeout) as limit:
                yield heard
        except TimeoutError:
            raise Failure(f"sent nothing for {self.idle_timeout:g} s", retry=True) from None

    def unreachable(self, error: BaseException) -> Failure:
        advice = f"Check the network, and {self.provider.url_variable} if it is set."
        detail = str(error) or type(error).__name__
        return Failure("could not be reached, or the connection broke", advice, detail, retry=True)

    def http_client(self) -> "httpx.AsyncClient":
        """A client for calls that go through no SDK. Use it inside `failing_clearly` and a time limit."""
        import httpx

        self.check()
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        if self.provider == GEMINI:
            headers = {"x-goog-api-key": self.key}
        elif self.provider == ANTHROPIC:
            headers["anthropic-version"] = _ANTHROPIC_VERSION
            if self.workspace:
                headers["anthropic-workspace-id"] = self.workspace
        return httpx.AsyncClient(
            # Compressed, a small answer could inflate to any size.
            headers=headers | {"Accept-Encoding": "identity"},
            verify=tls_context(),
            transport=self.guard.transport_for(self.url) if self.guard else None,
            trust_env=self.guard is None,
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            limits=httpx.Limits(max_connections=None, keepalive_expiry=30),
            event_hooks={"response": [_refuse_compression]},
        )

    @asynccontextmanager
    async def failing_clearly(self) -> AsyncIterator[None]:
        import httpx
        from ssrfguard import SSRFGuardError

        try:
            yield
        except SSRFGuardError:
            raise Failure("was not called", NOT_PUBLIC, code="forbidden") from None
        except ApiError as refusal:
            raise Failure("was not called", refusal.message, code=refusal.code) from None
        except (httpx.RequestError, httpx.InvalidURL, OSError) as error:
            raise self.unreachable(error) from error


async def _refuse_compression(response: "httpx.Response") -> None:
    if response.headers.get("content-encoding", "identity") != "identity":
        raise Failure("compressed its answer, though it was asked not to")
