"""What a node id names: a page, a template, a component or an entry's rich text, as a tree."""

import re
from dataclasses import dataclass
from typing import Literal

from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.entries import ScopedEntry, find_entry
from storewright.ai.tools.scopes.snapshots import Ref, SiteSnapshot
from storewright.content.documents.paths import LAYOUT, LAYOUT_PATH
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.typed import is_rich_text
from storewright.content.templates import defaults
from storewright.content.templates.blank import unless_blank
from storewright.content.templates.nodes.identity import NODES
from storewright.content.templates.nodes.tree import ROOT, Tree
from storewright.errors import ApiError
from storewright.jsontext import Json

ScopeName = Literal["site", "content"]
TEMPLATES = "templates/web"
# The key under which a template that was made from a page says so.
MADE_FROM = "_from"
_NODE_ID = re.compile(r"(page|template|visualComponent|entry):([^#]+)#(\w+)")


def without(values: Json, *keys: str) -> Json:
    return {key: value for key, value in values.items() if key not in keys}


def root_of(kind: str, name: str) -> str:
    return f"{kind}:{name}#{ROOT}"


def own_template(page_id: str) -> str:
    return f"{TEMPLATES}/general/pages/{page_id}"


async def layout_of(buffer: DocumentBuffer) -> Json:
    return await buffer.find(LAYOUT_PATH) or dict(defaults.LAYOUT)


@dataclass
class NodeDocument:
    """Markup that is open to be edited by its nodes."""

    buffer: DocumentBuffer
    kind: str
    id: str
    # Where it is saved. A page that has shown its collection's template gets one of its own.
    path: str
    values: Json
    tree: Tree
    # Whose fields it shows, for a page; whose field it is, for rich text.
    entry: ScopedEntry | None = None

    @property
    def prefix(self) -> str:
        return f"{self.kind}:{self.id}#"

    def ids(self, keys: list[str]) -> list[str]:
        return [self.prefix + key for key in keys]

    async def save(self) -> Result:
        """Puts the tree in the buffer, and returns what the result should say of the change's reach."""
        if self.kind == "entry":
            assert self.entry
            rich = {"type": "html", "value": self.tree.source, NODES: self.tree.kept}
            field = self.id.rpartition(":")[2]
            await self.buffer.put(self.path, self.entry.values | {field: rich})
            return {}
        is_new = await self.buffer.find(self.path) is None
        await self.buffer.put(self.path, self.values | {"html": self.tree.source, NODES: self.tree.kept})
        if self.kind == "template":
            return {"pagesAffected": await pages_showing(self.buffer, self.id)}
        return {"forked": True} if is_new and self.kind == "page" else {}


async def pages_showing(buffer: DocumentBuffer, template_id: str) -> int:
    """How many pages of the default locale are shown through this template."""
    if template_id.startswith("general/"):
        return 1
    routed = ["pages", *(row["key"] for row in await buffer.collections() if row.get("route"))]
    folders = [f"{await buffer.default_locale()}/{key}" for key in routed if template_id in (LAYOUT, key)]
    total = sum((await buffer.counts(folders)).values())
    async for template in buffer.listed(TEMPLATES, fields=["name"]):
        # An entry that has a template of its own.
        if template["id"].startswith(f"general/{template_id}/"):
            total -= 1
    return max(0, total)


async def open_document(buffer: DocumentBuffer, ref: Ref, locale: str | None = None) -> NodeDocument:
    entry = None
    if ref.type == "page":
        entry = await find_entry(buffer, f"pages/{ref.id}", locale)
        path = own_template(ref.id)
        shared = await buffer.find(f"{TEMPLATES}/pages") or dict(defaults.PAGE)
        own = await buffer.find(path)
        # Until a page has more than its title, an empty template is where an agent starts to build it.
        if any(entry.values.get(key) for key in ("intro", "image", "body", "sections")):
            own = unless_blank(own)
        values: Json | None = own or without(shared, MADE_FROM)
    else:
        folder = "elements" if ref.type == "visualComponent" else TEMPLATES
        path = f"{folder}/{ref.id}"
        values = await layout_of(buffer) if path == LAYOUT_PATH else await buffer.find(path)
    if values is None:
        raise ApiError("not_found", f"There is no {path}. site_list_documents shows what there is.")
    tree = Tree(values.get("html", ""), values.get(NODES))
    return NodeDocument(buffer, ref.type, ref.id, path, values, tree, entry)


async def open_rich_text(buffer: DocumentBuffer, entry: ScopedEntry, key: str) -> NodeDocument:
    value = entry.values.get(key) or {"type": "html", "value": ""}
    declared = next((field for field in await entry.fields(buffer) if field["key"] == key), None)
    if not is_rich_text(value) or (key not in entry.values and not kind_of(declared).is_rich_text):
        raise ApiError("invalid", f'"{key[:60]}" is not a rich-text field of {entry.path}.')
    tree = Tree(value["value"], value.get(NODES), is_template=False)
    return NodeDocument(buffer, "entry", f"{entry.path}:{key}", entry.path, {}, tree, entry)


def _scope_of(kind: str) -> ScopeName:
    return "content" if kind == "entry" else "site"


async def open_node(
    buffer: DocumentBuffer, node_id: str, scope: ScopeName, locale: str | None = None
) -> tuple[NodeDocument, str]:
    """The document that owns the node, and the node's key there."""
    if scope == "site" and node_id in (ROOT, "activePage.rootNodeId"):
        return await open_document(buffer, SiteSnapshot.parse(buffer.ctx.editor).current, locale), ROOT
    found = _NODE_ID.fullmatch(node_id)
    if not found or scope != _scope_of(found[1]):
        raise ApiError(
            "not_found", f'There is no node "{node_id[:80]}". Use a uid from {scope}_read_document.'
        )
    kind, name, key = found.groups()
    if kind == "entry":
        path, _, field = name.rpartition(":")
        document = await open_rich_text(buffer, await find_entry(buffer, path), field)
    else:
        document = await open_document(buffer, Ref.parse({"type": kind, "id": name}), locale)
    document.tree.find(key)
    return document, key
