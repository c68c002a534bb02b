"""JSON values as Handlebars sees them: JavaScript's truth and text, and no Python attributes."""

import re
from typing import Any

from storewright.content.documents.keys import list_index
from storewright.content.fields.typed import is_rich_text
from storewright.frozen import frozen
from storewright.jsontext import is_number

_ESCAPES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "'": "&#x27;",
    "`": "&#x60;",
    "=": "&#x3D;",
}
_SPECIAL = re.compile("[&<>\"'`=]")


@frozen
class Markup:
    """HTML that the renderer made. No stored value can be one."""

    html: str


class UnusableValueError(Exception):
    """Content that a helper cannot show. The page still renders, with a finding."""


def escape(text: str) -> str:
    if _SPECIAL.search(text):
        for character, entity in _ESCAPES.items():
            text = text.replace(character, entity)
    return text


def member(value: Any, key: str) -> Any:
    if isinstance(value, dict):
        return value.get(key)
    if isinstance(value, list | str):
        if key == "length":
            return len(value)
        if (index := list_index(key)) is not None and index < len(value):
            return value[index]
    return None


def is_placement(value: object) -> bool:
    return isinstance(value, dict) and value.get("type") == "element"


def is_true(value: object) -> bool:
    """Whether `{{#if}}` holds: an empty list and blank rich text are false, and an empty map true."""
    if isinstance(value, dict):
        return not is_rich_text(value) or bool(text_of(value.get("value")).strip())
    return bool(value)


def text_of(value: object) -> str:
    """A value as JavaScript would print it, except that a map has no text."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return str(int(value))
    if isinstance(value, list):
        return ",".join(map(text_of, value))
    return str(value) if is_number(value) else ""
