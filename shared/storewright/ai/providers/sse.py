"""Splits a server-sent event stream into its JSON payloads."""

import json
import math
from collections.abc import Iterator

from storewright.ai.providers import failures
from storewright.content.documents.limits import MAX_VALUES, JsonParser
from storewright.errors import ApiError
from storewright.jsontext import Json

_IGNORED_FIELDS = (b"event:", b":", b"id:", b"retry:")


def _finite(text: str) -> float:
    """Reads a number. NaN or 1e999 in a call's arguments could never be sent back, ending the chat."""
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a JSON number")
    return number


_decode = json.JSONDecoder(parse_constant=_finite, parse_float=_finite).decode


def parse_object(text: str) -> Json | None:
    """The JSON object that this text is, whole. Nothing is ever repaired."""
    try:
        # A shorter text cannot hold too many values, and most events are a few words.
        if len(text) > MAX_VALUES:
            JsonParser().count(text)
        value = _decode(text)
    except (ValueError, RecursionError, ApiError):
        return None
    return value if isinstance(value, dict) else None


class EventSplitter:
    """Splits one stream. It works on bytes: a chunk may end inside a character, or hold U+2028."""

    def __init__(self) -> None:
        self._open_line = bytearray()
        self._data: list[bytearray] = []

    def feed(self, chunk: bytes) -> Iterator[Json]:
        self._open_line += chunk
        if b"\n" not in chunk:
            return
        *lines, self._open_line = self._open_line.split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                self._data.append(line[5:])
            elif not line.rstrip(b"\r"):
                if (text := self._take()) not in ("", "[DONE]"):
                    event = parse_object(text)
                    if event is None:
                        raise failures.unreadable()
                    yield event
            elif not line.startswith(_IGNORED_FIELDS):
                # Gemini reports a failure in mid-stream as bare JSON over several lines.
                self._data.append(line)

    def finish(self) -> Iterator[Json]:
        """The last event, if the stream ended without a blank line."""
        try:
            yield from self.feed(b"\n\n")
        except failures.Failure:
            raise failures.ended_early() from None

    def _take(self) -> str:
        data = self._data
        self._data = []
        return b"\n".join(data).decode("utf-8", "replace").strip()
