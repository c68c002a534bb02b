"""Applies a patch of props to a node. What is bound to a field is written to that field."""

import re
from typing import Any

from storewright.ai.tools.scopes.documents import Document
from storewright.content.documents.keys import value_at
from storewright.content.documents.merge import Merge
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.typed import is_rich_text
from storewright.content.templates.handlebars.expressions import output_of
from storewright.content.templates.handlebars.nodes import Call, Literal, Path
from storewright.content.templates.nodes.intake import as_source, runs_code, taken_in
from storewright.errors import ApiError
from storewright.jsontext import Json

# Inside any other block, a name is not the page's own field.
_SAME_CONTEXT = ("if", "unless", "else")
_NOT_TAGS = re.compile("script|style|iframe|object|embed|base", re.IGNORECASE)


async def patch_node(document: Document, key: str, patch: Json) -> Json:
    tree, fields = document.tree, []
    before = tree.source
    for name, value in patch.items():
        if isinstance(value, dict | list):
            raise ApiError("invalid", f'"{name[:60]}" takes text, a number, true, or null to remove it.')
        text = "" if value is None or isinstance(value, bool) else str(value)
        element, attribute = (
            tree.find(key),
            None if name in ("text", "html", "tag") else tree.attribute(key, name),
        )
        span = (
            (element.inner_start, element.inner_end)
            if name in ("text", "html")
            else attribute and attribute.value
        )
        if span and value is not None and _markers_in(document, span):
            fields.append(await _write_bound(document, span, name, value))
        elif name == "tag":
            if _NOT_TAGS.fullmatch(text):
                raise ApiError("invalid", f"A node cannot become a <{text}>.")
            tree.set_tag(key, text)
        elif name in ("text", "html"):
            if span and (_markers_in(document, span) or (name == "text" and element.children)):
                raise ApiError(
                    "invalid", "This node holds more than text. Edit a child, or replace its HTML."
                )
            html = as_source(text) if name == "text" else taken_in(text, is_template=tree.is_template).html
            tree.replace_children(key, html)
        elif runs_code(name, text) or name.lower().startswith("uid"):
            raise ApiError(
                "invalid", f'"{name[:60]}" cannot be set to this. Scripts go in site_write_code_asset.'
            )
        else:
            tree.set_attribute(key, name, None if value is None or value is False else as_source(text))
    return (await document.save() if tree.source != before else {}) | (
        {"fieldsWritten": fields} if fields else {}
    )


def _markers_in(document: Document, span: tuple[int, int]) -> list[Any]:
    return [marker for marker in document.tree.parsed.markers if span[0] <= marker.start < span[1]]


async def _write_bound(document: Document, span: tuple[int, int], prop: str, value: Any) -> Json:
    bench, entry, parsed = document.bench, document.entry, document.tree.parsed
    (marker, *others), bound = _markers_in(document, span), parsed.source[slice(*span)].strip()
    expression = output_of(marker) if marker.kind in ("output", "raw") and bound == marker.source else None
    if isinstance(expression, Call) and len(expression.arguments) == 1 and not expression.options:
        (argument,) = expression.arguments
        if expression.name == "t" and isinstance(argument, Literal):
            key = f"{entry.locale if entry else await bench.locale()}.{argument.value}"
            texts = await bench.find("setup/translations") or {}
            await bench.put("setup/translations", Merge().apply(texts, {key: str(value)}))
            return {"path": "setup/translations", "key": key}
        expression = argument if expression.name in ("link", "money", "number", "date") else None
    is_own = all(name in _SAME_CONTEXT for _, name in parsed.region_at(span[0]))
    if others or not (entry and is_own and isinstance(expression, Path)) or expression.data or expression.up:
        raise ApiError(
            "invalid",
            f"This shows {bound[:120]}, which is not simply one of this page's fields, so nothing was "
            "changed. Write the document that holds the value, or replace the node's HTML to drop the "
            "binding.",
        )
    key = ".".join(expression.segments)
    fields = {field["key"]: field for field in await entry.fields(bench)}
    if kind_of(fields.get(key)).is_rich_text or is_rich_text(
        value_at(entry.values, list(expression.segments))
    ):
        html = (
            taken_in(str(value), is_template=False).html
            if prop == "html"
            else f"<p>{as_source(str(value))}</p>"
        )
        value = {"type": "html", "value": html}
    entry.values = Merge().apply(entry.values, {key: value})
    await bench.put(entry.path, entry.values)
    return {"path": entry.path, "key": key}
