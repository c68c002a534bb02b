"""Applies a patch of props to a node. What is bound to a field is written to that field."""

import re
from typing import TypedDict

from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.documents import NodeDocument
from storewright.content.documents.keys import value_at
from storewright.content.documents.merge import Merge
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.typed import is_rich_text
from storewright.content.templates.handlebars.expressions import output_of
from storewright.content.templates.handlebars.nodes import HelperCall, Literal, Path
from storewright.content.templates.handlebars.scanner import Tag
from storewright.content.templates.nodes.intake import as_source, runs_code, taken_in
from storewright.content.templates.nodes.tree import Tree
from storewright.errors import ApiError
from storewright.jsontext import Json

# Inside any other block, a name is not the page's own field.
_SAME_CONTEXT = ("if", "unless", "else")
_NOT_TAGS = re.compile("script|style|iframe|object|embed|base", re.IGNORECASE)


class _WrittenField(TypedDict):
    path: str
    key: str


async def patch_node(document: NodeDocument, key: str, patch: Json) -> Result:
    before = document.tree.source
    fields = []
    for name, value in patch.items():
        if isinstance(value, dict | list):
            raise ApiError("invalid", f'"{name[:60]}" takes text, a number, true, or null to remove it.')
        span = _span_of(document, key, name)
        is_bound = bool(span and _markers_in(document, span))
        if span and is_bound and value is not None:
            fields.append(await _write_bound(document, span, name, value))
        else:
            _set_prop(document.tree, key, name, value, is_bound)
    result = await document.save() if document.tree.source != before else {}
    if fields:
        result["fieldsWritten"] = fields
    return result


def _span_of(document: NodeDocument, key: str, prop: str) -> tuple[int, int] | None:
    """Where the source holds the prop's value. A tag cannot be bound, so it has no span."""
    element = document.tree.find(key)
    if prop in ("text", "html"):
        return element.inner_start, element.inner_end
    if prop == "tag":
        return None
    attribute = document.tree.attribute(key, prop)
    return attribute.value if attribute else None


def _set_prop(tree: Tree, key: str, name: str, value: object, is_bound: bool) -> None:
    text = "" if value is None or isinstance(value, bool) else str(value)
    if name == "tag":
        if _NOT_TAGS.fullmatch(text):
            raise ApiError("invalid", f"A node cannot become a <{text}>.")
        tree.set_tag(key, text)
    elif name in ("text", "html"):
        if is_bound or (name == "text" and tree.find(key).children):
            raise ApiError("invalid", "This node holds more than text. Edit a child, or replace its HTML.")
        html = as_source(text) if name == "text" else taken_in(text, is_template=tree.is_template).html
        tree.replace_children(key, html)
    elif runs_code(name, text) or name.lower().startswith("uid"):
        raise ApiError(
            "invalid", f'"{name[:60]}" cannot be set to this. Scripts go in site_write_code_asset.'
        )
    else:
        tree.set_attribute(key, name, None if value is None or value is False else as_source(text))


def _markers_in(document: NodeDocument, span: tuple[int, int]) -> list[Tag]:
    return [marker for marker in document.tree.parsed.markers if span[0] <= marker.start < span[1]]


async def _write_bound(
    document: NodeDocument, span: tuple[int, int], prop: str, value: object
) -> _WrittenField:
    """Writes the value to the field or translation that this span of the source shows."""
    buffer = document.buffer
    entry = document.entry
    parsed = document.tree.parsed
    start, end = span
    marker, *others = _markers_in(document, span)
    bound = parsed.source[start:end].strip()
    expression = output_of(marker) if marker.kind in ("output", "raw") and bound == marker.source else None
    if isinstance(expression, HelperCall) and len(expression.arguments) == 1 and not expression.options:
        (argument,) = expression.arguments
        if expression.name == "t" and isinstance(argument, Literal):
            locale = entry.locale if entry else await buffer.locale()
            key = f"{locale}.{argument.value}"
            texts = await buffer.values("setup/translations")
            await buffer.put("setup/translations", Merge().apply(texts, {key: str(value)}))
            return {"path": "setup/translations", "key": key}
        expression = argument if expression.name in ("link", "money", "number", "date") else None
    is_own = all(name in _SAME_CONTEXT for _, name in parsed.region_at(start))
    if others or not (entry and is_own and isinstance(expression, Path)) or expression.data or expression.up:
        raise ApiError(
            "invalid",
            f"This shows {bound[:120]}, which is not simply one of this page's fields, so nothing was "
            "changed. Write the document that holds the value, or replace the node's HTML to drop the "
            "binding.",
        )
    key = ".".join(expression.segments)
    fields = {field["key"]: field for field in await entry.fields(buffer)}
    stored = value_at(entry.values, list(expression.segments))
    if kind_of(fields.get(key)).is_rich_text or is_rich_text(stored):
        if prop == "html":
            html = taken_in(str(value), is_template=False).html
        else:
            html = f"<p>{as_source(str(value))}</p>"
        value = {"type": "html", "value": html}
    entry.values = Merge().apply(entry.values, {key: value})
    await buffer.put(entry.path, entry.values)
    return {"path": entry.path, "key": key}
