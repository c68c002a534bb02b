"""The limits on any JSON that comes from outside."""

import json
import math
from typing import Any

from storewright.errors import ApiError

MAX_DOCUMENT_BYTES = 900 * 1024
MAX_DEPTH = 64
# More than fit in a document, where each value takes at least two bytes.
MAX_VALUES = 500_000
# As many as fit in a request of 4 MiB. Each document of a batch is held to `MAX_VALUES` once it is parsed.
MAX_BATCH_VALUES = 2**21
MAX_BATCH = 50
MAX_WRITES = 200
# Each edit searches its whole text.
MAX_EDITS = 500
MAX_RESULT_BYTES = 60_000
# What one read can return, leaving room for the result's other keys.
MAX_READ_BYTES = 56_000
_MAX_INTEGER = 2**63
# Checks and diffs name each value by its dotted key, so a long key costs its length for every value below it.
_LONG_KEY = 500
_MAX_LONG_KEY_CHARACTERS = 10_000_000
_BATCH_KEYS = ("updates", "writes")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'",[{'))

_Where = tuple[str | int, ...]


class JsonParser:
    """Parses one request's JSON texts. It counts their values first: parsed, one takes up to 200 bytes."""

    def __init__(self, max_values: int = MAX_VALUES) -> None:
        self._values_left = max_values
        self._containers_left = MAX_VALUES

    def parse(self, text: str | bytes) -> Any:
        """Raises `too_large` past a limit, and `ValueError` for what is not JSON."""
        self.count(text)
        try:
            return json.loads(text if isinstance(text, str) else text.decode("utf-8-sig"))
        except RecursionError:
            raise ApiError("too_large", f"This JSON is nested more than {MAX_DEPTH} levels deep.") from None

    def count(self, text: str | bytes) -> None:
        """Takes a text's values from what is left, without parsing it."""
        encoded = text.encode(errors="replace") if isinstance(text, str) else text
        marks = encoded.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE)
        # A value and its key have at most four quotes between them.
        if marks.count(b'"') > 4 * self._values_left:
            raise _too_many_values()
        # Without its escapes, a text is inside a string after every other quote.
        outside = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
        # Commas leave out the last value of each list or object. Those have a limit of their own.
        self._values_left -= outside.count(b",") + 1
        self._containers_left -= outside.count(b"[") + outside.count(b"{")
        if self._values_left < 0 or self._containers_left < 0:
            raise _too_many_values()


def check_json(value: Any, max_depth: int = MAX_DEPTH) -> None:
    """Refuse what cannot be stored and read back whole, naming where it is."""
    _Check(max_depth).value(value, ())


def check_request(body: Any, max_depth: int = MAX_DEPTH) -> None:
    """Like `check_json`, but each entry of a batch has the limits to itself."""
    for key in _BATCH_KEYS if isinstance(body, dict) else ():
        entries = body.get(key)
        if isinstance(entries, list) and len(entries) <= MAX_WRITES:
            for index, entry in enumerate(entries):
                _Check(max_depth).value(entry, (key, index))
            body = body | {key: []}
    check_json(body, max_depth)


class _Check:
    def __init__(self, max_depth: int) -> None:
        self._max_depth = max_depth
        self._values = 0
        self._long_key_characters = 0

    def value(self, value: Any, where: _Where, key_length: int = 0) -> None:
        if isinstance(value, dict | list):
            self._container(value, where, key_length)
        elif isinstance(value, str):
            if not value.isascii() and value.encode(errors="replace").decode() != value:
                raise _refusal(
                    "invalid", where, "holds half of a Unicode surrogate pair. Send whole characters"
                )
        elif isinstance(value, float) and not math.isfinite(value):
            raise _refusal("invalid", where, "is not a finite number")
        elif isinstance(value, int) and abs(value) > _MAX_INTEGER:
            raise _refusal("invalid", where, "is too large a number. Send it as text")

    def _container(self, container: dict[Any, Any] | list[Any], where: _Where, key_length: int) -> None:
        if len(where) >= self._max_depth:
            raise _refusal("too_large", where, f"is nested more than {MAX_DEPTH} levels deep. Flatten it")
        self._values += len(container)
        if self._values > MAX_VALUES:
            raise _too_many_values()
        if key_length > _LONG_KEY:
            self._long_key_characters += key_length * len(container)
            if self._long_key_characters > _MAX_LONG_KEY_CHARACTERS:
                problem = f"holds too much for a key of over {_LONG_KEY} characters. Shorten the key"
                raise _refusal("too_large", where, problem)
        if isinstance(container, dict):
            for key, member in container.items():
                self.value(key, where)
                self.value(member, (*where, key), key_length + len(str(key)) + 1)
            return
        for index, member in enumerate(container):
            if not _is_plainly_fine(member):
                self.value(member, (*where, index), key_length + 2)


def _is_plainly_fine(value: Any) -> bool:
    """Spares the items of a long list the cost of naming where each one is."""
    kind = type(value)
    if kind is int or kind is float:
        return bool(abs(value) <= _MAX_INTEGER)
    return value is None or kind is bool or (kind is str and value.isascii())


def _too_many_values() -> ApiError:
    return ApiError("too_large", f"This JSON holds more than {MAX_VALUES:,} values. Send less at a time.")


def _refusal(code: str, where: _Where, problem: str) -> ApiError:
    key = ".".join(map(str, where))[:200].encode(errors="replace").decode()
    return ApiError(code, f'The value at "{key}" {problem}.')
