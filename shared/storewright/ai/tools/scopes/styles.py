"""The Site scope's tool for the site-wide sheet."""

from typing import Annotated, Literal

from pydantic import Field

from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.documents import TEMPLATES, layout_of
from storewright.ai.tools.scopes.nodes import remove_class_from
from storewright.ai.tools.scopes.scope_tool import scope_tool
from storewright.api.shapes import Shape
from storewright.content.design.sheet import Sheet
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.content.templates.nodes.identity import NODES
from storewright.content.templates.nodes.tree import Tree
from storewright.errors import ApiError

_NEEDED = {
    "merge": ["css"],
    "replace": ["css"],
    "remove-properties": ["selectors", "properties"],
    "delete": ["selectors"],
}
Texts = Annotated[list[str], Field(max_length=100)]


class ApplyCss(Shape):
    operation: Literal["merge", "replace", "remove-properties", "delete"]
    css: str = Field(default="", max_length=200_000, description="For merge and replace.")
    selectors: Texts = Field(
        default_factory=list, description="For the other two; exactly as they are written."
    )
    properties: Texts = Field(default_factory=list)


@scope_tool("site_apply_css", "write", "styles.write")
async def apply_css(buffer: DocumentBuffer, args: ApplyCss) -> Result:
    """Change the site-wide sheet. merge lays declarations over a selector's; replace makes them its only
    ones; delete also takes a deleted class off every node."""
    needed = _NEEDED[args.operation]
    if not all(getattr(args, name) for name in needed):
        raise ApiError("invalid", f"{args.operation} needs {' and '.join(needed)}.")
    layout = await layout_of(buffer)
    sheet = Sheet.of(layout.get("css", ""))
    defined = sheet.classes
    if args.operation == "delete":
        sheet.delete(args.selectors)
    elif args.operation == "remove-properties":
        sheet.remove_properties(args.selectors, args.properties)
    else:
        sheet.apply(args.css, args.operation)
    await buffer.put(LAYOUT_PATH, layout | {"css": str(sheet)})
    if gone := {name for name in defined - sheet.classes if f".{name}" in args.selectors}:
        await _unassign(buffer, gone)
    return dict(sheet.counts)


async def _unassign(buffer: DocumentBuffer, classes: set[str]) -> None:
    """Takes the classes off every node of every template and element."""
    for folder in (TEMPLATES, "elements"):
        async for listed in buffer.listed(folder, fields=["name"]):
            values = await buffer.values(listed["path"])
            mentioned = {name for name in classes if name in values.get("html", "")}
            # A class that the template's own CSS styles is still in use there.
            names = mentioned - Sheet.of(values.get("css", "")).classes
            if not names:
                continue
            tree = Tree(values["html"], values.get(NODES))
            keys = [tree.key_of(element) for element in tree.parsed.elements]
            removed = [remove_class_from(tree, key, name) for key in keys for name in sorted(names)]
            if any(removed):
                await buffer.put(listed["path"], values | {"html": tree.source, NODES: tree.kept})
