"""Signs small claims, so that any instance can trust a link, and seals secrets for storage."""

import base64
import hmac
import json
import os
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING

from storewright.jsontext import Json, encode

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_SEALED = "v1."
_NONCE_BYTES = 12


class Signer:
    """A signature is good for one `purpose` only, so no kind of link can stand in for another."""

    def __init__(self, secret: str) -> None:
        self._secret = secret.encode()

    def sign(self, purpose: str, claims: Mapping[str, object], lifetime: float) -> str:
        payload = base64url(encode({**claims, "exp": int(time.time() + lifetime)}))
        return f"{payload}.{self._signature(purpose, payload)}"

    def verify(self, purpose: str, signed: str) -> Json | None:
        """The claims; None if they were altered, or have expired."""
        payload, _, signature = signed.partition(".")
        if not signed.isascii() or not hmac.compare_digest(signature, self._signature(purpose, payload)):
            return None
        claims: Json = json.loads(base64.urlsafe_b64decode(payload + "=="))
        return claims if claims["exp"] > time.time() else None

    def seal(self, purpose: str, secret: str) -> str:
        """Encrypts. Name the secret's owner in `purpose`, so that a copy opens for nobody else."""
        nonce = os.urandom(_NONCE_BYTES)
        return _SEALED + base64url(nonce + self._cipher().encrypt(nonce, secret.encode(), purpose.encode()))

    def unseal(self, purpose: str, sealed: str) -> str | None:
        """The secret; None if it was altered, or sealed for another purpose or under another key."""
        from cryptography.exceptions import InvalidTag

        try:
            data = base64.urlsafe_b64decode(sealed.removeprefix(_SEALED) + "==")
            return self._cipher().decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], purpose.encode()).decode()
        except (InvalidTag, ValueError):
            return None

    def _cipher(self) -> "AESGCM":
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        # Whatever is signed holds a newline, so no signature equals this key.
        return AESGCM(hmac.digest(self._secret, b"sealing key", "sha256"))

    def _signature(self, purpose: str, payload: str) -> str:
        return base64url(hmac.digest(self._secret, f"{purpose}\n{payload}".encode(), "sha256"))


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")
