"""Tools that edit a document by its nodes."""

import re
from typing import Annotated

from pydantic import Field

from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.documents import NodeDocument, ScopeName, layout_of, open_node
from storewright.ai.tools.scopes.props import patch_node
from storewright.ai.tools.scopes.scope_tool import scope_tool
from storewright.api.shapes import Shape
from storewright.content.design.sheet import Sheet
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.content.templates.nodes.intake import taken_in
from storewright.content.templates.nodes.tree import Tree
from storewright.errors import ApiError
from storewright.jsontext import Json

NodeId = Annotated[str, Field(max_length=500, description="A uid, or a rootNodeId.")]
Html = Annotated[str, Field(max_length=200_000)]
_CREATED_SHOWN = 200


class Node(Shape):
    node_id: NodeId


class InsertHtml(Shape):
    parent_id: NodeId
    html: Html
    index: int | None = Field(default=None, ge=0, description="Among the parent's children. Default: last.")


class ReplaceHtml(Node):
    html: Html


class UpdateProps(Node):
    patch: Json = Field(description="text, html, tag, or any attribute; null removes an attribute.")


class UpdateSiteProps(UpdateProps):
    breakpoint_id: str | None = None
    locale: str | None = Field(
        default=None, description="For bound text. Default: the editor's, or the store's first."
    )


class MoveNode(Node):
    new_parent_id: NodeId
    new_index: int = Field(ge=0)


class RenameNode(Node):
    label: str = Field(max_length=100)


class DuplicateNode(Node):
    count: int = Field(default=1, ge=1, le=50)


class NodeClass(Node):
    class_id: str = Field(pattern=r"^\.?-?[_a-zA-Z][\w-]{0,100}$", description="Its name.")


async def _place(
    buffer: DocumentBuffer, scope: ScopeName, node_id: str, html: str, index: int | None, replaces: bool
) -> Result:
    """Puts the HTML into a node, or in place of its children, and its CSS into the site-wide sheet."""
    document, key = await open_node(buffer, node_id, scope)
    tree = document.tree
    intake = taken_in(html, is_template=tree.is_template)
    before = set(map(tree.key_of, tree.parsed.elements))
    result: Result = {"nodeIds": []}
    if replaces or intake.html.strip():
        keys = tree.replace_children(key, intake.html) if replaces else tree.insert(key, intake.html, index)
        created = [each for each in map(tree.key_of, tree.parsed.elements) if each not in before]
        result["nodeIds"] = document.ids(keys)
        result["created"] = [_described(document, each) for each in created[:_CREATED_SHOWN]]
        result |= await document.save()
    if intake.css.strip() and scope == "content":
        intake.warnings.append("A <style> was dropped: rich text has no CSS of its own.")
    elif intake.css.strip():
        layout = await layout_of(buffer)
        sheet = Sheet.of(layout.get("css", ""))
        sheet.apply(intake.css, "skip" if intake.html.strip() else "merge")
        await buffer.put(LAYOUT_PATH, layout | {"css": str(sheet)})
        if skipped := sheet.counts.pop("cssRulesSkipped", 0):
            intake.warnings.append(f"{skipped} rule(s) exist already, and were left. Use site_apply_css.")
        result |= sheet.counts
    if intake.warnings:
        result["warnings"] = intake.warnings
    return result


def _described(document: NodeDocument, key: str) -> Result:
    module = f"base.{document.tree.find(key).tag}"
    return {"id": document.prefix + key, "moduleId": module, "classes": classes_of(document.tree, key)}


def classes_of(tree: Tree, key: str) -> list[str]:
    """The classes that the node spells out, and not any that a binding prints."""
    attribute = tree.attribute(key, "class")
    names = tree.parsed.masked[slice(*attribute.value)].split() if attribute and attribute.value else []
    return [name for name in names if name.isascii()]


def remove_class_from(tree: Tree, key: str, name: str) -> bool:
    attribute = tree.attribute(key, "class")
    if not attribute or not attribute.value or name not in classes_of(tree, key):
        return False
    start, end = attribute.value
    source = tree.source[start:end]
    masked = tree.parsed.masked[start:end]
    for found in reversed(list(re.finditer(rf"(?<!\S){re.escape(name)}(?!\S)", masked))):
        source = source[: found.start()].removesuffix(" ") + source[found.end() :]
    tree.set_attribute(key, "class", source.strip() or None)
    return True


@scope_tool("site_insert_html", "write", "templates.write")
async def insert_html(buffer: DocumentBuffer, args: InsertHtml) -> Result:
    """Insert HTML, which may hold Handlebars, into a node. Scripts are dropped. Rules in a <style> join the
    site-wide sheet, unless their selector is there already."""
    return await _place(buffer, "site", args.parent_id, args.html, args.index, replaces=False)


@scope_tool("site_replace_node_html", "write", "templates.write")
async def replace_node_html(buffer: DocumentBuffer, args: ReplaceHtml) -> Result:
    """Replace a node's children. The node stays. Keep any {{markers}} that should go on working."""
    return await _place(buffer, "site", args.node_id, args.html, None, replaces=True)


@scope_tool("site_delete_node", "write", "templates.write")
async def delete_node(buffer: DocumentBuffer, args: Node) -> Result:
    """Delete a node, with all that is in it."""
    document, key = await open_node(buffer, args.node_id, "site")
    document.tree.delete(key)
    return await document.save()


@scope_tool("site_update_node_props", "write", "content.write")
async def update_node_props(buffer: DocumentBuffer, args: UpdateSiteProps) -> Result:
    """Change a node's text, tag or attributes. Where one is bound to a field, the field is written and the
    binding stays."""
    if args.breakpoint_id not in (None, "desktop"):
        raise ApiError(
            "invalid", "Props are the same at every width. Use site_apply_css, with an @media rule."
        )
    document, key = await open_node(buffer, args.node_id, "site", args.locale)
    return await patch_node(document, key, args.patch)


@scope_tool("site_move_node", "write", "templates.write")
async def move_node(buffer: DocumentBuffer, args: MoveNode) -> Result:
    """Move a node within its document, but not into or out of a {{#block}}."""
    document, key = await open_node(buffer, args.node_id, "site")
    other, parent = await open_node(buffer, args.new_parent_id, "site")
    if other.path != document.path:
        raise ApiError(
            "invalid", "These nodes are in different documents. Insert a copy, and delete this one."
        )
    document.tree.move(key, parent, args.new_index)
    return await document.save()


@scope_tool("site_rename_node", "write", "templates.write")
async def rename_node(buffer: DocumentBuffer, args: RenameNode) -> Result:
    """Give a node a label, which only editors see."""
    document, key = await open_node(buffer, args.node_id, "site")
    document.tree.labels[key] = args.label
    return await document.save()


@scope_tool("site_duplicate_node", "write", "templates.write")
async def duplicate_node(buffer: DocumentBuffer, args: DuplicateNode) -> Result:
    """Put copies of a node straight after it."""
    document, key = await open_node(buffer, args.node_id, "site")
    copies = document.ids(document.tree.duplicate(key, args.count))
    return {"nodeId": copies[0], "nodeIds": copies, **await document.save()}


@scope_tool("site_assign_class", "write", "styles.write")
async def assign_class(buffer: DocumentBuffer, args: NodeClass) -> Result:
    """Give a node a class that the site-wide sheet, or its document's own, defines."""
    document, key = await open_node(buffer, args.node_id, "site")
    name = args.class_id.lstrip(".")
    sheets = ((await layout_of(buffer)).get("css", ""), document.values.get("css", ""))
    if not any(name in Sheet.of(css).classes for css in sheets):
        raise ApiError("not_found", f'There is no class "{name}". Define it with site_apply_css first.')
    tree = document.tree
    if name in classes_of(tree, key):
        return {}
    old = ""
    if attribute := tree.attribute(key, "class"):
        start, end = attribute.value or attribute.span
        old = tree.source[start:end].removeprefix(" class=")
    tree.set_attribute(key, "class", f"{old} {name}".strip())
    return await document.save()


@scope_tool("site_remove_class", "write", "styles.write")
async def remove_class(buffer: DocumentBuffer, args: NodeClass) -> Result:
    """Take a class off a node."""
    document, key = await open_node(buffer, args.node_id, "site")
    if not remove_class_from(document.tree, key, args.class_id.lstrip(".")):
        raise ApiError(
            "not_found", f"This node's classes are: {', '.join(classes_of(document.tree, key)) or 'none'}."
        )
    return await document.save()


@scope_tool("content_insert_html", "write", "content.write")
async def insert_rich_text(buffer: DocumentBuffer, args: InsertHtml) -> Result:
    """Insert HTML into a node of an entry's rich text."""
    return await _place(buffer, "content", args.parent_id, args.html, args.index, replaces=False)


@scope_tool("content_replace_node_html", "write", "content.write")
async def replace_rich_text(buffer: DocumentBuffer, args: ReplaceHtml) -> Result:
    """Replace the children of a node of an entry's rich text."""
    return await _place(buffer, "content", args.node_id, args.html, None, replaces=True)


@scope_tool("content_update_node_props", "write", "content.write")
async def update_rich_text(buffer: DocumentBuffer, args: UpdateProps) -> Result:
    """Change the text, tag or attributes of a node of an entry's rich text."""
    document, key = await open_node(buffer, args.node_id, "content")
    return await patch_node(document, key, args.patch)
