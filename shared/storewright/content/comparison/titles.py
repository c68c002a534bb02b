"""People's own words as a change's title: one short line of plain text."""

import re

from storewright.jsontext import well_formed

MAX_TITLE_CHARACTERS = 100
_READ_CHARACTERS = 2000
# Controls, and the marks that would turn the text around a title from right to left.
_UNPRINTED = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SENTENCE_END = re.compile(r"[.!?](?= )|[。！？]")
_ASSENT = re.compile(
    r"(\W*+\b(yes|yeah|yep|ok|okay|sure|please|thanks|go ahead|go on|do it|do that|continue)\b)*\W*", re.I
)


def as_title(text: str) -> str | None:
    """A long text is cut after a sentence or, failing that, a word. None if it has nothing to show."""
    line = " ".join(_UNPRINTED.sub(" ", well_formed(text.lstrip()[:_READ_CHARACTERS])).split())
    if len(line) <= MAX_TITLE_CHARACTERS:
        return line or None
    start = line[:MAX_TITLE_CHARACTERS]
    ends = [found.end() for found in _SENTENCE_END.finditer(start)]
    if ends and ends[-1] > MAX_TITLE_CHARACTERS // 3:
        return start[: ends[-1]]
    words = start.rpartition(" ")[0]
    kept = words if len(words) > MAX_TITLE_CHARACTERS // 2 else start[:-1]
    return f"{kept.rstrip(' ,;:')}…"


def title_of_request(message: str) -> str | None:
    """None for a mere "yes, please", which says less than the change's own documents do."""
    title = as_title(message)
    return None if title is None or _ASSENT.fullmatch(title) else title


def title_of_import(file: str) -> str | None:
    return as_title(f"Imported {file.rpartition('/')[2]}")
