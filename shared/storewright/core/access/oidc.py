"""Checks an OpenID Connect ID token against its issuer's published keys."""

import asyncio
import json
import logging
import math
import re
import time
from collections.abc import Mapping
from typing import Any, Self

from storewright.core.access.loopback import is_confidential
from storewright.errors import ApiError
from storewright.jsontext import Json

# A member of several stores picks one by putting "{storeId}~" in front.
ID_TOKEN = re.compile(r"(?:(?P<store>[a-z0-9-]{1,50})~)?(?P<jwt>[\w-]+\.[\w-]+\.[\w-]*)", re.ASCII)
# Asymmetric only: with HMAC, the published key would be enough to sign.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_KEYS_KEPT_SECONDS = 3600
# However many unknown key ids arrive, the issuer is asked no more often than this.
_REFETCH_SECONDS = 10
_CLOCK_SKEW_SECONDS = 30
_log = logging.getLogger(__name__)


class Oidc:
    def __init__(self, issuer: str, audiences: list[str]) -> None:
        self.issuer = issuer
        self.audiences = audiences
        self._published: Json | None = None
        self._fetched = -math.inf
        self._tried = -math.inf
        self._fetching = asyncio.Lock()

    @classmethod
    def from_env(cls, env: Mapping[str, str]) -> Self | None:
        issuer = env.get("STOREWRIGHT_OIDC_ISSUER", "").strip()
        audiences = env.get("STOREWRIGHT_OIDC_AUDIENCE", "").replace(",", " ").split()
        if not issuer and not audiences:
            return None
        if not is_confidential(issuer) or not audiences:
            raise ApiError(
                "unavailable",
                "Set both STOREWRIGHT_OIDC_ISSUER, an https:// address, and STOREWRIGHT_OIDC_AUDIENCE.",
            )
        return cls(issuer, audiences)

    async def subjects(self, token: str) -> list[str]:
        """The names under which the token's holder may be a member."""
        import jwt

        try:
            key = await self._key(jwt.get_unverified_header(token).get("kid"))
            claims = jwt.decode(
                token,
                jwt.PyJWK(key),
                _ALGORITHMS,
                {"require": ["exp", "iat", "sub"]},
                audience=self.audiences,
                issuer=self.issuer,
                leeway=_CLOCK_SKEW_SECONDS,
            )
        except jwt.PyJWTError as error:
            raise ApiError("unauthorized", f"This ID token is not valid: {error}. Sign in again.") from None
        email = claims.get("email")
        is_verified = (
            isinstance(email, str) and "@" in email and claims.get("email_verified") in (True, "true")
        )
        by_id = f"oidc:{claims['sub']}"
        return [str(email), by_id] if is_verified else [by_id]

    async def authorization_endpoint(self) -> str | None:
        """Where a browser signs in. Some issuers, such as Firebase, have no such page."""
        endpoint = (await self._metadata()).get("authorization_endpoint")
        return endpoint if isinstance(endpoint, str) and is_confidential(endpoint) else None

    async def _key(self, key_id: str | None) -> Json:
        for may_be_stale in (False, True):
            keys = [key for key in (await self._metadata(may_be_stale))["keys"] if key.get("use") != "enc"]
            if not key_id and len(keys) == 1:
                return dict(keys[0])
            for key in keys:
                if key.get("kid") == key_id:
                    return dict(key)
        raise ApiError(
            "unauthorized", "This ID token is not signed with a key of the issuer's. Sign in again."
        )

    async def _metadata(self, may_be_stale: bool = False) -> Json:
        if may_be_stale or time.monotonic() - self._fetched > _KEYS_KEPT_SECONDS:
            async with self._fetching:
                if time.monotonic() - self._tried > _REFETCH_SECONDS:
                    await self._refetch()
        if self._published is None:
            raise ApiError("unavailable", f"The keys of {self.issuer} could not be read. Try again shortly.")
        return self._published

    async def _refetch(self) -> None:
        try:
            self._published = await asyncio.to_thread(self._fetch)
            self._fetched = time.monotonic()
        except Exception as error:
            # The last keys stay in use, so that an outage at the issuer signs nobody out.
            _log.warning("The keys of %s could not be read: %r", self.issuer, error)
        self._tried = time.monotonic()

    def _fetch(self) -> Json:
        metadata = _get_json(f"{self.issuer.rstrip('/')}/.well-known/openid-configuration")
        if metadata["issuer"] != self.issuer or not is_confidential(metadata["jwks_uri"]):
            raise ValueError(f"it names the issuer {metadata['issuer']} and keys at {metadata['jwks_uri']}")
        return {**metadata, "keys": [dict(key) for key in _get_json(metadata["jwks_uri"])["keys"]]}


def _get_json(url: str) -> Any:
    from urllib.request import Request, urlopen

    with urlopen(Request(url, headers={"User-Agent": "Storewright"}), timeout=10) as response:
        return json.load(response)
