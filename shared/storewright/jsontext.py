"""JSON as this product writes and compares it."""

import json
from typing import Any

Json = dict[str, Any]


def encode(value: Any) -> bytes:
    """Compact UTF-8. Half a surrogate pair, which models do emit, becomes its JSON escape."""
    # Here, since a page is served without it, and importing it is a tenth of the site's start.
    import pydantic_core

    try:
        return pydantic_core.to_json(value)
    except pydantic_core.PydanticSerializationError:
        return as_text(value).encode("utf-8", "backslashreplace")


def as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def size_of(value: Any) -> int:
    return len(encode(value))


def same(left: Any, right: Any) -> bool:
    """JSON equality: unlike in Python, `true` is not `1`."""
    return bool(left == right) and _has_same_booleans(left, right)


def _has_same_booleans(left: Any, right: Any) -> bool:
    """Whether two values that Python holds equal also have booleans in the same places."""
    if left is right:
        return True
    if isinstance(left, dict):
        return all(map(_has_same_booleans, left.values(), map(right.get, left)))
    if isinstance(left, list):
        return all(map(_has_same_booleans, left, right))
    return isinstance(left, bool) == isinstance(right, bool)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def are_texts(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(item, str) for item in items)


def well_formed(text: str) -> str:
    """The text without the half surrogate pairs that JSON can carry and UTF-8 cannot."""
    return text.encode("utf-8", "replace").decode()
