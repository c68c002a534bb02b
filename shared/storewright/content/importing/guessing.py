"""The kind of field that holds all of a column's cells. In doubt it is text, which loses nothing."""

import re
from collections.abc import Callable
from datetime import time

from storewright.content.fields.markup import has_tag
from storewright.content.fields.records import FieldDeclaration
from storewright.content.importing.cells import Dates, Numbers, Shown
from storewright.errors import ApiError

_LONGEST_LINE = 200
_MARKUP = re.compile(r"</[a-zA-Z][\w-]*>|<(?:br|hr|img|p|div|li|iframe)\b[^<>]*>", re.IGNORECASE)
_PICTURE = r"(?:https?://|/)[^\s;?#]+\.(?:jpe?g|png|gif|webp|avif|svg)(?:\?[^\s;]*)?"
_FIGURE = r"[-−]?(?:0|[1-9][\d.,'’ \xa0\u202f]*|0?[.,]\d+)"
_SIGN = "[$€£¥₹]"
# Figures that name a thing, and are never reckoned with.
_CODE_HEADING = re.compile(
    r"(?i)(?<![a-z])(id|sku|ean|upc|gtin|isbn|zip|plz|phone|telephone|tel|mobile|fax|version|ref|\w*code)(?![a-z])"
)
_PRICE_HEADING = re.compile(r"(?i)\b(price|cost|fee|prix|preis|precio)\b")
_PATTERNS = {
    "boolean": "true|false|yes|no",
    "image": _PICTURE,
    "url": r"https?://[^\s;]+",
    "email": r"[^@\s:/]+@[^@\s]+\.[a-z]+",
    "color": "#[0-9a-f]{6}",
}


def guessed_field(
    key: str, heading: str, column: list[str], numbers: Numbers, dates: Dates, separator: str
) -> FieldDeclaration:
    """`separator` parts the items of a list."""
    cells = list(dict.fromkeys(cell for cell in column if cell))
    field: FieldDeclaration = {"key": key, "kind": "text", "label": heading}
    if not cells:
        return field
    if any(map(_MARKUP.search, cells)):
        field["kind"] = "html"
    elif key == "tags" or (separator == ";" and _are_lists(r"[a-z0-9-]+", cells)):
        field |= {"kind": "list", "of": {"kind": "text"}}
    elif separator == ";" and _are_lists(_PICTURE, cells):
        field |= {"kind": "list", "of": {"kind": "image"}}
    else:
        field["kind"] = _plain_kind(heading, cells, numbers, dates)
        if any(map(has_tag, cells)):
            # Such as "use <b> for bold", which plain text would refuse and rich text would swallow.
            field["literal"] = True
    return field


def _plain_kind(heading: str, cells: list[str], numbers: Numbers, dates: Dates) -> str:
    if any("\n" in cell or len(cell) > _LONGEST_LINE for cell in cells) and not _all_like(
        _PATTERNS["url"], cells
    ):
        return "textarea"
    for kind, pattern in _PATTERNS.items():
        if _all_like(pattern, cells):
            return kind
    if _CODE_HEADING.search(heading):
        return "text"
    if _all_like(rf"-?{_SIGN}?\s?{_FIGURE}\s?{_SIGN}?", cells) and _all_read(numbers.read, cells):
        signs = set(re.findall(_SIGN, "".join(cells)))
        if len(signs) > 1 or any(re.search(r"\d{12}", cell.partition(".")[0]) for cell in cells):
            return "text"
        return "money" if signs or _PRICE_HEADING.search(heading) else "number"
    if all(map(_may_be_date, cells)) and _all_read(dates.read, cells):
        moments = [dates.read(cell, 0) for cell in cells]
        return "date" if all(moment.time() == time() for moment in moments) else "datetime"
    return "text"


def _may_be_date(cell: str) -> bool:
    if isinstance(cell, Shown):
        return not isinstance(cell.value, int | float)
    return len(re.findall(r"\w+", cell)) >= 3 and bool(re.search(r"\d{4}|/", cell))


def _all_like(pattern: str, cells: list[str]) -> bool:
    return all(map(re.compile(pattern, re.IGNORECASE).fullmatch, cells))


def _are_lists(item: str, cells: list[str]) -> bool:
    return any(";" in cell for cell in cells) and _all_like(rf"{item}(?:; ?{item})*", cells)


def _all_read(read: Callable[[str, int], object], cells: list[str]) -> bool:
    try:
        for cell in cells:
            read(cell, 0)
    except (ValueError, ApiError):
        return False
    return True
