"""How a record is laid out as Firestore documents, at `shelves/{scope}/{kind}/{id}`.

Firestore sees a JSON string and index fields, so its limits on nesting and key names never
apply to the data. Text that outgrows one document continues in that document's `parts`.
"""

import re

from storewright.ids import digest

# Leaves room, under Firestore's 1 MiB, for the index fields and search terms.
PART_BYTES = 800_000
_PLAIN_NAME = re.compile(r"\w{1,60}", re.ASCII)


def document_id(text: str) -> str:
    """Any text as a legal id that sorts as the text does: no slash, and never `__x__` or a dot."""
    return "~" + text.replace(".", "..").replace("/", ".~")


def text_of(document_id: str) -> str:
    return re.sub(r"\.(.)", lambda escape: "/" if escape[1] == "~" else ".", document_id[1:])


def field_name(name: str) -> str:
    return f"f_{name}" if _PLAIN_NAME.fullmatch(name) else f"h_{digest(name)[:24]}"


def split(encoded: bytes) -> list[str]:
    pieces = []
    start = 0
    while start < len(encoded):
        # Dropping a character that the cut went through leaves it for the next piece.
        pieces.append(encoded[start : start + PART_BYTES].decode(errors="ignore"))
        start += len(pieces[-1].encode())
    return pieces
