"""The layout, templates and sections that new stores and imports share."""

import re
from functools import cache
from pathlib import Path

from storewright.content.design.sheet import Sheet
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.core.starters.folders import documents_in
from storewright.core.starters.texts import texts_in, worded
from storewright.jsontext import Json

# The element that a listing repeats.
ENTRY_CARD = "elements/entry-card"
_FOLDER = Path(__file__).resolve().parent
_CLASS_ATTRIBUTE = re.compile(r'class="([^"]*)"')


@cache
def _classes() -> str:
    return (_FOLDER / "classes.css").read_text("utf-8")


@cache
def _documents() -> dict[str, Json]:
    documents = documents_in(_FOLDER / "documents")
    documents[LAYOUT_PATH]["css"] += f"\n{_classes()}"
    return documents


def kit_document(path: str, locale: str) -> Json:
    """One document of the kit. An element's sample is in the locale's language."""
    values: Json = worded(_documents()[path], texts_in(locale))
    return values


def kit_elements(locale: str) -> dict[str, Json]:
    return {path: kit_document(path, locale) for path in _documents() if path.startswith("elements/")}


def fitted_to(layout: Json | None, values: Json) -> Json:
    """The template or element, with its own copy of the kit's classes that this layout does not style."""
    used = set(re.findall(r"[\w-]+", " ".join(_CLASS_ATTRIBUTE.findall(values["html"]))))
    styled = set(re.findall(r"\.([\w-]+)", (layout or {}).get("css") or ""))
    if lacking := Sheet.of(_classes()).relevant_to(used - styled):
        return values | {"css": f"{lacking}\n{values.get('css', '')}"}
    return values
