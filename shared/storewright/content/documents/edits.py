"""Verbatim search-and-replace edits, for texts too long to send whole."""

from collections.abc import Iterable, Mapping

from storewright.content.documents.limits import MAX_EDITS
from storewright.content.documents.spelling import EditableText, composed
from storewright.errors import ApiError


def apply_edits(texts: Mapping[str, str], edits: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Apply each (search, replace) in turn. Every search must occur exactly once in all the texts.

    A search matches whatever the Unicode form of either; the text around it stays as it was written.
    """
    edited = {name: EditableText(text) for name, text in texts.items()}
    for number, (given, replacement) in enumerate(edits, 1):
        if number > MAX_EDITS:
            raise ApiError("too_large", f"One call makes at most {MAX_EDITS} edits. No edit was applied.")
        search = composed(given)
        holders = [name for name, text in edited.items() if search in text.composed]
        if not search or not holders:
            raise ApiError(
                "invalid",
                f"Edit {number} changed nothing: its search text is not in {' or '.join(edited)}. "
                "No edit was applied. Read the text again and copy the span exactly, whitespace included.",
            )
        text = edited[holders[0]]
        start = text.composed.find(search)
        if len(holders) > 1 or start != text.composed.rfind(search):
            raise ApiError(
                "invalid",
                f"Edit {number} is ambiguous: its search text occurs more than once. "
                "No edit was applied. Include enough of what surrounds it to make it unique.",
            )
        text.replace(start, start + len(search), replacement)
    return {name: text.written for name, text in edited.items()}
