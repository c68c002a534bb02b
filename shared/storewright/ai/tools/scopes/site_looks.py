"""The Site scope's picture of the open page. An attached editor draws its own instead."""

from typing import Literal

import tinycss2

from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.looks import look
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.documents import TEMPLATES, NodeDocument, open_node
from storewright.ai.tools.scopes.entries import find_entry
from storewright.ai.tools.scopes.nodes import NodeId, classes_of
from storewright.ai.tools.scopes.scope_tool import scope_tool
from storewright.ai.tools.scopes.site_catalog import BREAKPOINTS
from storewright.ai.tools.scopes.snapshots import Ref, SiteSnapshot
from storewright.api.shapes import Shape
from storewright.content.design.css import scope_selector
from storewright.content.documents.paths import LAYOUT, LAYOUT_PATH
from storewright.content.routing.addresses import HOME
from storewright.content.templates.nodes.parsing import Element
from storewright.content.templates.nodes.tree import ROOT, Tree
from storewright.errors import ApiError

_CANDIDATES = 50


class RenderSnapshot(Shape):
    breakpoint_id: Literal["mobile", "tablet", "desktop"] | None = None
    node_id: NodeId | None = None


@scope_tool("site_render_snapshot", "read")
async def render_snapshot(buffer: DocumentBuffer, args: RenderSnapshot) -> Result:
    """See the open page, or one node, as a browser lays it out: a picture, and findings such as overflow and
    broken images."""
    from storewright.api.contracts import previews

    snapshot = SiteSnapshot.parse(buffer.ctx.editor)
    breakpoint_id = args.breakpoint_id or snapshot.active_breakpoint_id
    document, key = await open_node(buffer, args.node_id or ROOT, "site")
    shown = Ref.parse({"type": document.kind, "id": document.id})
    page = await buffer.ctx.store.call(
        previews.RENDER_CANVAS, path=await _entry_with(buffer, shown, snapshot)
    )
    is_whole = key == ROOT and shown.type != "visualComponent"
    options = {
        "address": page["address"],
        "width": BREAKPOINTS.get(breakpoint_id, BREAKPOINTS["desktop"]),
        "element": None if is_whole else await _selector(document, key),
    }
    try:
        seen = await look(buffer.ctx, options)
    except ApiError as error:
        if error.code != "not_found":
            raise
        message = f"It does not show on {page['address']}. Use lookAtPage on a page that has it."
        raise ApiError("not_found", message) from None
    if seen["status"] != page["status"]:
        seen["note"] = "This entry is not published, so the site shows no page for it. Do not mend this one."
    return seen


async def _entry_with(buffer: DocumentBuffer, shown: Ref, snapshot: SiteSnapshot) -> str:
    """The path of an entry whose page shows this document."""
    name = f"pages/{snapshot.page.id if snapshot.page else HOME}"
    if shown.type == "page":
        name = f"pages/{shown.id}"
    elif shown.type == "template" and shown.id.startswith("general/"):
        name = shown.id.removeprefix("general/")
    elif shown.type == "template" and shown.id != LAYOUT:
        folder = f"{await buffer.default_locale()}/{shown.id}"
        listed = (await buffer.ctx.store.list_page(folder, limit=_CANDIDATES, fields=["status"]))["documents"]
        if not listed:
            raise ApiError("not_found", f"{shown.id} has no entry yet, so no page shows this template.")
        return min(listed, key=lambda entry: entry["values"].get("status") == "draft")["path"]
    return (await find_entry(buffer, name)).path


async def _selector(document: NodeDocument, key: str) -> str:
    """Selects the node in a rendered page, which has no node ids."""
    steps: list[str] = []
    element = document.tree.find(key)
    while element.parent:
        steps.insert(0, _step(document.tree, element))
        element = element.parent
    if document.path == LAYOUT_PATH:
        return " ".join(steps)
    # A page with no template of its own shows its collection's.
    path = document.path if await document.buffer.find(document.path) else f"{TEMPLATES}/pages"
    return " ".join([scope_selector(path), *steps])


def _step(tree: Tree, element: Element) -> str:
    assert element.parent

    def named(each: Element) -> str:
        names = [each.tag, *classes_of(tree, tree.key_of(each))]
        return ".".join(map(tinycss2.serialize_identifier, names))

    own = named(element)
    alike = [each for each in element.parent.children if f"{named(each)}.".startswith(f"{own}.")]
    return f"{own}:nth-child({alike.index(element) + 1} of {own})" if len(alike) > 1 else own
