"""Requests to Stripe's API, and the check of what its webhooks send."""

import hmac
import json
import re
import time
from collections.abc import Mapping
from dataclasses import field
from typing import Self
from urllib.parse import urlencode

from storewright.core.space import View
from storewright.core.stripe_keys import opened, stored_keys
from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.net.fetch import Fetched, Fetcher

API = "https://api.stripe.com/v1"
API_VERSION = "2026-12-16.endive"
_MAX_ANSWER_BYTES = 2**21
_SIGNATURE_SECONDS = 300
_KEY = re.compile(r"\b[sr]k_\S+")

Parameters = Mapping[str, str | int]


class Refusal(ApiError):
    """Stripe understood the request, and did nothing."""

    def __init__(self, error: Json) -> None:
        said = _KEY.sub("…", str(error.get("message") or "It gave no reason."))
        super().__init__("conflict", f"Stripe refused: {said[:300]}")
        self.reason = error.get("code")


@frozen
class Stripe:
    fetcher: Fetcher
    secret_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)

    @classmethod
    async def of(cls, view: View, signer: Signer, fetcher: Fetcher) -> Self:
        if stored := await stored_keys(view):
            secret_key = opened(signer, view.space, stored, "secretKey")
            webhook_secret = opened(signer, view.space, stored, "webhookSecret")
            if secret_key and webhook_secret:
                return cls(fetcher, secret_key, webhook_secret)
        raise ApiError("conflict", f"Stripe is not connected in {view.space.env}. Paste its two secrets.")

    @property
    def is_live(self) -> bool:
        return self.secret_key.split("_")[1] == "live"

    async def get(self, path: str, query: Parameters | None = None) -> Json:
        return _answer(await self._send("GET", f"{path}?{urlencode(query)}" if query else path, {}, None))

    async def post(self, path: str, parameters: Parameters, key: str) -> Json:
        """`key` makes a repeat harmless, so a request whose answer is lost is sent once more."""
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Idempotency-Key": key}
        body = urlencode(parameters).encode()
        try:
            return _answer(await self._send("POST", path, headers, body))
        except Refusal:
            raise
        except ApiError:
            return _answer(await self._send("POST", path, headers, body))

    async def _send(self, method: str, path: str, headers: dict[str, str], body: bytes | None) -> Fetched:
        headers = headers | {"Authorization": f"Bearer {self.secret_key}", "Stripe-Version": API_VERSION}
        try:
            return await self.fetcher.request(
                method,
                API + path,
                headers=headers,
                body=body,
                max_bytes=_MAX_ANSWER_BYTES,
                follow_redirects=False,
            )
        except ApiError as error:
            raise ApiError("unavailable", "Stripe could not be reached. Please try again.") from error

    def has_signed(self, body: bytes, header: str) -> bool:
        pairs = [part.strip().partition("=") for part in header.split(",")]
        at = next((value for name, _, value in pairs if name == "t"), "")
        if not re.fullmatch("[0-9]{1,12}", at) or int(at) < time.time() - _SIGNATURE_SECONDS:
            return False
        wanted = hmac.new(self.webhook_secret.encode(), f"{at}.".encode() + body, "sha256").hexdigest()
        given = [value.encode() for name, _, value in pairs if name == "v1"]
        return any(hmac.compare_digest(wanted.encode(), each) for each in given)


def _answer(fetched: Fetched) -> Json:
    busy = ApiError("unavailable", f"Stripe answered {fetched.status}. Please try again.")
    # 409: a request with the same key is still running.
    if fetched.status >= 500 or fetched.status in (409, 429):
        raise busy
    try:
        answer: Json = json.loads(fetched.content)
    except ValueError:
        raise busy from None
    if fetched.status != 200:
        raise Refusal(answer.get("error") or {})
    return answer
