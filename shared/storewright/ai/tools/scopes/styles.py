"""The Site scope's tool for the site-wide sheet."""

from typing import Annotated, Literal

from pydantic import Field

from storewright.ai.tools.scopes.documents import TEMPLATES, layout_of
from storewright.ai.tools.scopes.nodes import remove_class_from
from storewright.ai.tools.scopes.workbench import Workbench, scope_tool
from storewright.api.shapes import Shape
from storewright.content.design.sheet import Sheet
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.content.templates.nodes.identity import NODES
from storewright.content.templates.nodes.tree import Tree
from storewright.errors import ApiError
from storewright.jsontext import Json

Texts = Annotated[list[str], Field(max_length=100)]


class ApplyCss(Shape):
    operation: Literal["merge", "replace", "remove-properties", "delete"]
    css: str = Field(default="", max_length=200_000, description="For merge and replace.")
    selectors: Texts = Field(
        default_factory=list, description="For the other two; exactly as they are written."
    )
    properties: Texts = Field(default_factory=list)


@scope_tool("site_apply_css", "write", "styles.write")
async def apply_css(bench: Workbench, args: ApplyCss) -> Json:
    """Change the site-wide sheet. merge lays declarations over a selector's; replace makes them its only
    ones; delete also takes a deleted class off every node."""
    needed = {"delete": ["selectors"], "remove-properties": ["selectors", "properties"]}.get(
        args.operation, ["css"]
    )
    if not all(getattr(args, name) for name in needed):
        raise ApiError("invalid", f"{args.operation} needs {' and '.join(needed)}.")
    layout = await layout_of(bench)
    sheet = Sheet.of(layout.get("css", ""))
    defined = sheet.classes
    if args.operation == "delete":
        sheet.delete(args.selectors)
    elif args.operation == "remove-properties":
        sheet.remove_properties(args.selectors, args.properties)
    else:
        sheet.apply(args.css, args.operation)
    await bench.put(LAYOUT_PATH, layout | {"css": str(sheet)})
    if gone := {name for name in defined - sheet.classes if f".{name}" in args.selectors}:
        await _unassign(bench, gone)
    return dict(sheet.counts)


async def _unassign(bench: Workbench, classes: set[str]) -> None:
    for path in [
        each["path"] for f in (TEMPLATES, "elements") async for each in bench.listed(f, fields=["name"])
    ]:
        values = await bench.find(path) or {}
        # A class that the template's own CSS styles is still in use there.
        names = {name for name in classes if name in values.get("html", "")} - Sheet.of(
            values.get("css", "")
        ).classes
        if names:
            tree = Tree(values["html"], values.get(NODES))
            keys = [tree.key_of(element) for element in tree.parsed.elements]
            if sum(remove_class_from(tree, key, name) for key in keys for name in sorted(names)):
                await bench.put(path, values | {"html": tree.source, NODES: tree.kept})
