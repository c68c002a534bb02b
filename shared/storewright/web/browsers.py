"""How core reaches a browser: the browser function where there is one, or else a Chromium of its own."""

import logging
import time
from importlib import import_module
from typing import TYPE_CHECKING, cast

import httpx

from storewright.api.contracts.look_transport import ORDER_PATH
from storewright.api.contracts.looks import BrowserStatus, LookOrder, Seen
from storewright.core.looks.browser import Browser
from storewright.errors import ApiError
from storewright.net.tls import tls_context

if TYPE_CHECKING:
    from storewright.web.backend import Backend

_ANSWER_SECONDS = 110
# Google's ID tokens last an hour.
_TOKEN_KEPT_SECONDS = 600
_IDENTITY_PATH = "/computeMetadata/v1/instance/service-accounts/default/identity"
_NOT_DEPLOYED = (
    "There is no browser to look with. The operator deploys the function `browser`, and sets "
    "STOREWRIGHT_BROWSER_URL."
)
_log = logging.getLogger(__name__)


def browser_of(backend: "Backend") -> Browser:
    settings = backend.settings
    is_deployed = bool(settings.optional("K_SERVICE"))
    if backend.browser_url:
        host = settings.optional("GCE_METADATA_HOST") or "metadata.google.internal"
        return _BrowserFunction(backend.browser_url, f"http://{host}" if is_deployed else None)
    if is_deployed:
        return _NoBrowser()
    # By name, as `web.functions` does, since no function may import another.
    try:
        pool = import_module("storewright.web.browser.pool")
    except ModuleNotFoundError:
        # A vendored function has no Playwright.
        return _NoBrowser()
    # In this process, so that a command can look while no server runs.
    site = httpx.ASGITransport(import_module("storewright.web.site.app").app(backend), False)
    return cast(Browser, pool.BrowserPool(settings, "http://localhost", site))


class _NoBrowser:
    async def look(self, order: LookOrder) -> Seen:
        raise ApiError("unavailable", _NOT_DEPLOYED)

    def status(self) -> BrowserStatus:
        return {"isAvailable": False, "advice": _NOT_DEPLOYED}

    async def aclose(self) -> None:
        """It holds nothing."""


class _BrowserFunction:
    def __init__(self, url: str, metadata_url: str | None) -> None:
        self._url = url
        self._metadata_url = metadata_url
        self._http = httpx.AsyncClient(verify=tls_context(), timeout=_ANSWER_SECONDS)
        self._token = ""
        self._token_until = 0.0

    async def look(self, order: LookOrder) -> Seen:
        try:
            response = await self._http.post(
                self._url + ORDER_PATH, json=order.model_dump(by_alias=True), headers=await self._identity()
            )
        except httpx.HTTPError as error:
            _log.warning("The browser function was not reached: %r", error)
            raise ApiError("unavailable", "The browser function did not answer. Try again.") from None
        # Cloud Run's own refusals are not JSON.
        if response.headers.get("content-type") != "application/json":
            if response.status_code in (401, 403):
                raise ApiError("unavailable", "This function's account may not call the browser function.")
            raise ApiError("unavailable", f"The browser function failed ({response.status_code}). Try again.")
        answer = response.json()
        if response.is_error:
            raise ApiError(answer.pop("error"), answer.pop("message"), **answer)
        return cast(Seen, answer)

    def status(self) -> BrowserStatus:
        return {"isAvailable": True, "url": self._url}

    async def aclose(self) -> None:
        await self._http.aclose()

    async def _identity(self) -> dict[str, str]:
        """The ID token of this function's account, which Cloud Run checks before the browser is woken."""
        if self._metadata_url is None:
            return {}
        if time.monotonic() >= self._token_until:
            response = await self._http.get(
                self._metadata_url + _IDENTITY_PATH,
                params={"audience": self._url},
                headers={"Metadata-Flavor": "Google"},
            )
            self._token = response.raise_for_status().text
            self._token_until = time.monotonic() + _TOKEN_KEPT_SECONDS
        return {"Authorization": f"Bearer {self._token}"}
