"""Cuts a long text into parts that each fit in one result."""

from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.errors import ApiError
from storewright.jsontext import size_of


def split_text(text: str, budget: int = MAX_READ_BYTES) -> list[str]:
    """Cuts the text into parts of at most `budget` bytes each, counted as JSON with its escapes."""
    parts = []
    start = 0
    while start < len(text):
        length = min(budget, len(text) - start)
        while (size := size_of(text[start : start + length])) > budget:
            length = min(length - 1, length * budget // size)
        parts.append(text[start : start + length])
        start += length
    return parts or [""]


def part_index(part: int | None, count: int) -> int:
    if (part or 1) > count:
        raise ApiError("invalid", f"There is no part {part}: the last is {count}.")
    return (part or 1) - 1
