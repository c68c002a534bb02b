"""Values as a spreadsheet's cells."""

import json
from typing import Any

from storewright.content.fields.typed import is_rich_text


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and strips a number's zeros."""
    is_at_risk = cell.lstrip().startswith(tuple("=+-@")) or cell.startswith(("\t", "\r")) or cell.isdigit()
    return f"'{cell}" if is_at_risk else cell


def as_cell(value: Any) -> str:
    """Rich text is its HTML, and a list of words is joined by commas. Any other structure is JSON."""
    if value in (None, [], {}):
        return ""
    if is_rich_text(value):
        value = value.get("value") or ""
    elif isinstance(value, list) and all(isinstance(item, str) and "," not in item for item in value):
        value = ", ".join(value)
    return as_text(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
