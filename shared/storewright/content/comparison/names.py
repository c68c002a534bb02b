"""What a sentence for an owner calls a document, a thing that others use, or a key."""

from typing import Any

from storewright.content.comparison.headlines import Versions, nouns_of, title_of
from storewright.content.comparison.labels import UNKNOWN, document_slot, placement_slot
from storewright.content.comparison.values import name_of
from storewright.content.comparison.vocabulary import Vocabulary, language
from storewright.content.documents.keys import list_index
from storewright.content.documents.paths import LAYOUT_PATH, DocPath
from storewright.content.fields.typed import is_placement, is_rich_text
from storewright.jsontext import Json


def document_name(path: DocPath, values: Json | None, words: Vocabulary) -> str:
    """Such as: the product “Morning mug” (French). Only an entry goes by a name that a write can choose."""
    if str(path) == LAYOUT_PATH:
        return "the layout"
    is_titled = path.is_content or path.folder in ("redirects", "slugs")
    title = title_of(Versions(path, None, values if is_titled else None), words)
    if path.folder in ("store", "setup"):
        return f"“{title}”"
    in_language = f" ({language(path.locale)})" if path.is_content and path.locale != words.locales[0] else ""
    return f"the {nouns_of(path, words)[0]} “{title}”{in_language}"


def key_name(path: DocPath, key: str, values: Json | None, words: Vocabulary) -> str:
    """A conflict's dotted key, in which a list's row has its place or its own name, by the labels."""
    slot = document_slot(path, words)
    value: Any = values
    labels = []
    for step in key.split("."):
        if is_rich_text(value):
            break
        if isinstance(value, list) or slot.kind == "list":
            slot = slot.each or UNKNOWN
            value = _row(value, step)
            labels.append((name_of(value, slot, words) if value else None) or step)
            continue
        if is_placement(value):
            slot = placement_slot(value["id"], words)
        slot = slot.member(step, words)
        value = value.get(step) if isinstance(value, dict) else None
        labels.append(slot.label or "")
    return " › ".join(filter(None, labels))


def _row(rows: Any, step: str) -> Any:
    if not isinstance(rows, list):
        return None
    for row in rows:
        if isinstance(row, dict) and step in (row.get("key"), row.get("id"), row.get("sku")):
            return row
    place = list_index(step)
    return rows[place] if place is not None and place < len(rows) else None
