"""The limits on any JSON that comes from outside."""

import json
import math
from itertools import chain
from typing import Any

from storewright.content.documents.levels import levels
from storewright.errors import ApiError, ErrorCode
from storewright.jsontext import size_of, well_formed

MAX_DOCUMENT_BYTES = 900 * 1024
MAX_TEXT_BYTES = 3 * 2**20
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
_JSON_KINDS = {dict, list, str, int, float, bool, type(None)}
_BATCH_KEYS = ("updates", "writes")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'",[{'))

_Where = tuple[str | int, ...]


class JsonParser:
    """Parses one request's JSON texts. It counts their values first: parsed, one takes up to 200 bytes."""

    def __init__(self, max_values: int = MAX_VALUES) -> None:
        self._values_left = max_values
        self._containers_left = MAX_VALUES

    def parse(self, text: str | bytes) -> Any:
        """Parses one text. Raises `too_large` past a limit, and `ValueError` for what is not JSON."""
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
        # Commas with no list or object opening between them all belong to one entry of a batch.
        has_overlong_list = len(outside) >= MAX_VALUES and b"," * MAX_VALUES in outside
        if self._values_left < 0 or self._containers_left < 0 or has_overlong_list:
            raise _too_many_values()


def check_json(value: Any, max_depth: int = MAX_DEPTH) -> None:
    """Refuse what cannot be stored and read back whole, naming where it is."""
    _check(value, (), max_depth)


def check_request(body: Any, max_depth: int = MAX_DEPTH) -> None:
    """Checks a body as `check_json` does, but each entry of a batch has the limits to itself."""
    for key in _BATCH_KEYS if isinstance(body, dict) else ():
        entries = body.get(key)
        if isinstance(entries, list) and len(entries) <= MAX_WRITES:
            for index, entry in enumerate(entries):
                _check(entry, (key, index), max_depth)
            body = body | {key: []}
    check_json(body, max_depth)
    # The commit would refuse it too, but only after it had been copied several times.
    if isinstance(body, dict) and isinstance(values := body.get("values"), dict):
        # A dotted key can be longer than what it adds to the document, which is at least "k":
        check_document_size(str(body.get("path"))[:400], size_of([*values.values()]) + 4 * len(values))


def check_document_size(path: str, size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise ApiError(
            "too_large",
            f"{path} would be {size // 1024} KiB, over the limit of {MAX_DOCUMENT_BYTES // 1024} KiB. "
            "Split it over several documents.",
        )


def _check(value: Any, where: _Where, max_depth: int) -> None:
    if not _is_sound(value, max_depth - len(where)):
        _FaultFinder(max_depth).value(value, where)


def _is_sound(value: Any, max_depth: int) -> bool:
    """Judges a whole level at a time, which is ten times quicker than naming each value. In doubt, False."""
    count = -1
    key_length = 0
    for depth, level in enumerate(levels(value)):
        count += len(level.values)
        if count > MAX_VALUES:
            raise _too_many_values()
        keys = [*chain.from_iterable(level.of(dict))]
        key_length += max(map(len, keys), default=1) + 1
        text = "".join(keys) + "".join(level.of(str))
        if (
            not level.kinds <= _JSON_KINDS
            or (depth >= max_depth and level.kinds & {dict, list})
            or key_length > _LONG_KEY
            or not (text.isascii() or well_formed(text) == text)
            or not all(map(math.isfinite, level.of(float)))
            or max(map(abs, level.of(int)), default=0) > _MAX_INTEGER
        ):
            return False
    return True


class _FaultFinder:
    def __init__(self, max_depth: int) -> None:
        self._max_depth = max_depth
        self._values = 0
        self._long_key_characters = 0

    def value(self, value: Any, where: _Where, key_length: int = 0) -> None:
        if isinstance(value, dict | list):
            self._container(value, where, key_length)
        elif isinstance(value, str):
            if not value.isascii() and well_formed(value) != value:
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
            self.value(member, (*where, index), key_length + 2)


def _too_many_values() -> ApiError:
    return ApiError("too_large", f"This JSON holds more than {MAX_VALUES:,} values. Send less at a time.")


def _refusal(code: ErrorCode, where: _Where, problem: str) -> ApiError:
    key = ".".join(map(str, where))[:200].encode(errors="replace").decode()
    return ApiError(code, f'The value at "{key}" {problem}.')
