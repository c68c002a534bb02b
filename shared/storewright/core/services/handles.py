"""What code holds in place of a secret, and the only places where one turns into its value."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from secrets import token_hex
from urllib.parse import quote, quote_plus

from storewright.content.services.records import SealedSecret
from storewright.core.services.sealed_secrets import sealing_purpose
from storewright.core.space import Space
from storewright.crypto import Signer
from storewright.errors import ApiError

# Given a secret's hosts, whether this use of it is allowed.
Bound = Callable[[list[str]], bool]

_MAX_USES = 20


class Handles:
    """The handles that stand for secrets during one request.

    A handle cannot be guessed, so a visitor's text never holds one.
    It is letters, digits and _ only, and so comes through URL and JSON encoding unchanged.
    """

    def __init__(
        self, signer: Signer, space: Space, service_id: str, names: list[str], stored: dict[str, SealedSecret]
    ) -> None:
        self._signer = signer
        self._space = space
        self._service_id = service_id
        self._stored = stored
        mark = token_hex(12)
        self.by_name = {name: f"secret_{name}_{mark}" for name in names}
        self._pattern = re.compile(f"secret_({'|'.join(names) or '(?!)'})_{mark}".encode())

    def in_key(self, key: bytes) -> bytes:
        return self.in_request(key, lambda hosts: True)

    def in_request(self, data: bytes, bound: Bound, spell: Callable[[str], str] = str) -> bytes:
        """Replaces each handle with its value. `spell` writes the value in the syntax that surrounds it."""

        def resolved(found: re.Match[bytes]) -> bytes:
            name = found[1].decode()
            value = self._value(name)
            if value is None:
                why = "can no longer be read" if name in self._stored else f"is not set in {self._space.env}"
                raise ApiError(
                    "unavailable", f"The secret {name} {why}. A person runs: {self._command(name)}"
                )
            if not bound(self._stored[name]["hosts"]):
                raise ApiError(
                    "forbidden",
                    f"The secret {name} is sent only over https, to a host that a person has bound it to: "
                    f"{self._command(name)} --host HOST",
                )
            return spell(value).encode()

        if len(self._pattern.findall(data)) > _MAX_USES:
            raise ApiError("too_large", f"One value can hold a secret at most {_MAX_USES} times.")
        return self._pattern.sub(resolved, data)

    def hider(self, bound: Bound) -> Callable[[bytes], bytes]:
        """Takes every secret that a host may ever have been sent out of what that host answers."""
        values = [self._value(name) for name, secret in self._stored.items() if bound(secret["hosts"])]
        spellings = {spelling for value in values if value for spelling in _spellings(value)}

        def hidden(data: bytes) -> bytes:
            for spelling in sorted(spellings, key=len, reverse=True):
                data = data.replace(spelling, b"[secret]")
            return data

        return hidden

    def _value(self, name: str) -> str | None:
        if not (secret := self._stored.get(name)):
            return None
        purpose = sealing_purpose(self._space, self._service_id, name, secret["hosts"])
        return self._signer.unseal(purpose, secret["sealed"])

    def _command(self, name: str) -> str:
        return f"storewright service secret set {self._service_id} {name} --env {self._space.env}"


def as_in_json(text: str) -> str:
    return json.dumps(text)[1:-1]


def as_in_url(text: str) -> str:
    return quote(text, safe="")


def _spellings(value: str) -> Iterator[bytes]:
    """Gives each way that a secret is sent, as a host would quote it back: as is, in JSON or in base64."""
    for sent in (value, as_in_json(value), as_in_url(value), quote(value, safe=":"), quote_plus(value)):
        in_json = (as_in_json(sent), json.dumps(sent, ensure_ascii=False)[1:-1])
        yield sent.encode()
        for text in in_json:
            yield text.encode()
            yield text.replace("/", "\\/").encode()
        for offset in range(3):
            data = bytes(offset) + sent.encode()
            # Only the characters that depend on nothing before or after it.
            span = slice((offset * 4 + 2) // 3, len(data) * 4 // 3)
            yield from (base64.b64encode(data)[span], base64.urlsafe_b64encode(data)[span])
