"""One value, as a person would say it."""

import re
from typing import Any
from urllib.parse import unquote

from storewright.content.comparison.labels import FIELD_KINDS, Slot
from storewright.content.comparison.lists import NAMES
from storewright.content.comparison.records import Shown
from storewright.content.comparison.vocabulary import Vocabulary, in_words, language, short
from storewright.content.fields.typed import is_placement
from storewright.jsontext import is_number, size_of

_PICTURE = re.compile(r"\.(avif|gif|ico|jpe?g|png|svg|webp)(\?|$)", re.IGNORECASE)
_STORED_FILE_BYTES = 4000


def is_stored_file(value: Any) -> bool:
    """Whether it is an image's or a file's value, and small enough to be shown as one thing."""
    if not isinstance(value, dict) or not isinstance(value.get("src"), str):
        return False
    is_flat = not any(isinstance(member, dict | list) for member in value.values())
    return is_flat and size_of(value) < _STORED_FILE_BYTES


def shown(value: Any, slot: Slot, words: Vocabulary) -> Shown:
    if value is None:
        return Shown(text="Nothing")
    if isinstance(value, bool):
        return Shown(text="Yes" if value else "No")
    if is_number(value):
        if slot.kind == "money":
            return Shown(text=words.money(value))
        return Shown(text=f"{value}%" if slot.kind == "percent" else str(value))
    if not value:
        return Shown(text="Empty")
    if is_stored_file(value):
        return _file(value["src"], slot.kind == "image")
    if not isinstance(value, str):
        return Shown(text=name_of(value, slot, words) or "Item")
    if slot.kind == "image":
        return _file(value, True)
    if slot.kind == "color":
        return Shown(text=value, color=value)
    return Shown(text=_text(value, slot, words))


def _text(value: str, slot: Slot, words: Vocabulary) -> str:
    match slot.kind:
        case "date" | "datetime":
            return words.time(value)
        case "reference":
            return words.title(slot.collection, value)
        case "language":
            return language(value)
        case "collection":
            return words.collection(value)
        case "fieldKind":
            return FIELD_KINDS.get(value) or in_words(value)
        case "select":
            return value[:1].upper() + value[1:]
    return value


def _file(src: str, is_picture: bool) -> Shown:
    found = Shown(text=short(unquote(src.partition("?")[0].rpartition("/")[2]) or src))
    if is_picture or _PICTURE.search(src):
        found["image"] = src
    return found


def name_of(item: Any, slot: Slot, words: Vocabulary) -> str | None:
    """What tells this item from the others of its list."""
    if isinstance(item, list):
        return None
    if not isinstance(item, dict) or is_stored_file(item):
        return short(shown(item, slot, words)["text"])
    if is_placement(item):
        data = item.get("data")
        heading = name_of(data, slot, words) if isinstance(data, dict) else None
        return f"{in_words(item['id'])} “{heading}”" if heading else in_words(item["id"])
    if isinstance(options := item.get("options"), dict) and options:
        return short(" / ".join(str(option) for option in options.values()))
    for key in (*NAMES, "sku", "path", "id"):
        if isinstance(item.get(key), str) and item[key].strip():
            return short(item[key])
    return in_words(item["key"]) if isinstance(item.get("key"), str) else None
