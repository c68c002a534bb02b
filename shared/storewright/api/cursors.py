"""Cursors: a place in a list, as text that is valid for that same list only."""

import base64
import json

from storewright.crypto import base64url
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import encode


class Cursors:
    def __init__(self, *question: object) -> None:
        self._question = digest(*question)[:8]

    def at(self, *place: str) -> str:
        return base64url(encode([self._question, *place]))

    def place(self, cursor: str, length: int) -> list[str]:
        try:
            question, *place = json.loads(base64.urlsafe_b64decode(cursor + "=="))
        except (ValueError, TypeError):
            question = None
            place = []
        if question != self._question or len(place) != length or not all(isinstance(p, str) for p in place):
            raise ApiError(
                "invalid",
                "This cursor is not from this list. Send it back unchanged, with the same arguments.",
            )
        return list(place)
