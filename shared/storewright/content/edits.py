"""Verbatim search-and-replace edits, for texts too long to send whole."""

from collections.abc import Iterable, Mapping

from storewright.content.limits import MAX_EDITS
from storewright.content.spelling import composed, offset_in
from storewright.errors import ApiError


def apply_edits(texts: Mapping[str, str], edits: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Apply each (search, replace) in turn. Every search must occur exactly once in all the texts.

    A search matches whatever the Unicode form of either; the text around it stays as it was written.
    """
    edited = dict(texts)
    comparable = {name: composed(text) for name, text in texts.items()}
    for number, (given, replacement) in enumerate(edits, 1):
        if number > MAX_EDITS:
            raise ApiError("too_large", f"One call makes at most {MAX_EDITS} edits. No edit was applied.")
        search = composed(given)
        holders = [name for name, text in comparable.items() if search in text]
        if not search or not holders:
            raise ApiError(
                "invalid",
                f"Edit {number} changed nothing: its search text is not in {' or '.join(edited)}. "
                "No edit was applied. Read the text again and copy the span exactly, whitespace included.",
            )
        name = holders[0]
        text = comparable[name]
        if len(holders) > 1 or text.find(search) != text.rfind(search):
            raise ApiError(
                "invalid",
                f"Edit {number} is ambiguous: its search text occurs more than once. "
                "No edit was applied. Include enough of what surrounds it to make it unique.",
            )
        start = text.find(search)
        end = start + len(search)
        comparable[name] = text[:start] + composed(replacement) + text[end:]
        written = edited[name]
        if written != text:
            start, end = offset_in(written, start), offset_in(written, end)
        edited[name] = written[:start] + replacement + written[end:]
    return edited
