"""One value as another kind of field holds it, where that loses nothing."""

import html
import re
from decimal import Decimal
from typing import Any

from storewright.content.documents.keys import MISSING
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import ValueDeclaration
from storewright.content.fields.typed import is_rich_text
from storewright.jsontext import is_number

# No leading zero, as a postcode has, and not "1.500", which is 1500 in many languages.
_NUMBER = re.compile(r"(?!-?[1-9][0-9]{0,2}\.[0-9]{3}$)-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,15})?")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_MIDNIGHT = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})T00:00(:00)?")
_ADDRESS = re.compile(r"(/|https?://)\S+")
_PARAGRAPH_BREAK = re.compile(r"</p>\s*<p>")
_LINE_BREAK = re.compile(r"<br\s*/?>")


def converted(value: Any, field: ValueDeclaration) -> Any:
    """The value for a field that is no list; `MISSING` for an empty one that the kind cannot hold.

    What cannot be converted comes back as it is, for the check of values to refuse.
    """
    kind = kind_of(field)
    if kind.fits(value) and not kind.has_options:
        return value
    if (text := _as_text(value)) is None:
        return value
    if kind.is_rich_text:
        return {"type": "html", "value": _as_html(text)}
    if not text.strip():
        return text if kind.fits(text) and not kind.has_options else MISSING
    if kind.holds == "a number":
        return _as_number(text.strip(), value)
    if kind.holds == "true or false":
        return _FLAGS.get(text.strip().lower(), value)
    if kind.is_stored_file:
        return {"src": text} if _ADDRESS.fullmatch(text) else value
    if kind.holds == "a date or time" and (midnight := _MIDNIGHT.fullmatch(text)):
        return midnight[1]
    return text if kind.is_text else value


def _as_text(value: Any) -> str | None:
    """None where a text cannot say all of it."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if is_number(value):
        return format(Decimal(str(value)).normalize(), "f")
    if is_rich_text(value) and isinstance(value.get("value"), str):
        inner = value["value"].strip().removeprefix("<p>").removesuffix("</p>")
        inner = _LINE_BREAK.sub("\n", _PARAGRAPH_BREAK.sub("\n\n", inner))
        return None if "<" in inner else html.unescape(inner)
    if isinstance(value, dict) and value.keys() == {"src"}:
        return _as_text(value["src"])
    return None


def _as_html(text: str) -> str:
    paragraphs = html.escape(text, quote=False).replace("\r\n", "\n").split("\n\n")
    return "".join("<p>" + each.replace("\n", "<br>") + "</p>" for each in paragraphs if each.strip())


def _as_number(text: str, otherwise: Any) -> Any:
    if not _NUMBER.fullmatch(text):
        return otherwise
    exact = Decimal(text)
    if exact == int(exact):
        return int(exact)
    return float(text) if Decimal(str(float(text))) == exact else otherwise
