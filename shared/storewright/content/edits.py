"""Verbatim search-and-replace edits, for texts too long to send whole."""

from collections.abc import Iterable, Mapping

from storewright.content.limits import MAX_EDITS
from storewright.errors import ApiError


def apply_edits(texts: Mapping[str, str], edits: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Apply each (search, replace) in turn. Every search must occur exactly once in all the texts."""
    edited = dict(texts)
    for number, (search, replacement) in enumerate(edits, 1):
        if number > MAX_EDITS:
            raise ApiError("too_large", f"One call makes at most {MAX_EDITS} edits. No edit was applied.")
        holders = [name for name, text in edited.items() if search in text]
        if not search or not holders:
            raise ApiError(
                "invalid",
                f"Edit {number} changed nothing: its search text is not in {' or '.join(edited)}. "
                "No edit was applied. Read the text again and copy the span exactly, whitespace included.",
            )
        text = edited[holders[0]]
        if len(holders) > 1 or text.find(search) != text.rfind(search):
            raise ApiError(
                "invalid",
                f"Edit {number} is ambiguous: its search text occurs more than once. "
                "No edit was applied. Include enough of what surrounds it to make it unique.",
            )
        edited[holders[0]] = text.replace(search, replacement)
    return edited
