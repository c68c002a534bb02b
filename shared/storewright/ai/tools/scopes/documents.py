"""What a node id names: a page, a template, a component or an entry's rich text, as a tree."""

import re
from dataclasses import dataclass

from storewright.ai.tools.scopes.entries import Entry, find_entry
from storewright.ai.tools.scopes.snapshots import Ref, SiteSnapshot
from storewright.ai.tools.scopes.workbench import Workbench
from storewright.content.documents.paths import LAYOUT, LAYOUT_PATH
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.typed import is_rich_text
from storewright.content.templates import defaults
from storewright.content.templates.nodes.identity import NODES
from storewright.content.templates.nodes.tree import ROOT, Tree
from storewright.errors import ApiError
from storewright.jsontext import Json

TEMPLATES = "templates/web"
_NODE_ID = re.compile(r"(page|template|visualComponent|entry):([^#]+)#(\w+)")


def root_of(kind: str, name: str) -> str:
    return f"{kind}:{name}#{ROOT}"


def own_template(page_id: str) -> str:
    return f"{TEMPLATES}/general/pages/{page_id}"


async def layout_of(bench: Workbench) -> Json:
    return await bench.find(LAYOUT_PATH) or dict(defaults.LAYOUT)


@dataclass
class Document:
    bench: Workbench
    kind: str
    id: str
    # Where it is saved. A page that has shown its collection's template gets one of its own.
    path: str
    values: Json
    tree: Tree
    # Whose fields it shows, for a page; whose field it is, for rich text.
    entry: Entry | None = None

    @property
    def prefix(self) -> str:
        return f"{self.kind}:{self.id}#"

    def ids(self, keys: list[str]) -> list[str]:
        return [self.prefix + key for key in keys]

    async def save(self) -> Json:
        """Returns what the result should say of its reach."""
        if self.kind == "entry":
            assert self.entry
            rich = {"type": "html", "value": self.tree.source, NODES: self.tree.kept}
            await self.bench.put(self.path, self.entry.values | {self.id.rpartition(":")[2]: rich})
            return {}
        is_new = await self.bench.find(self.path) is None
        await self.bench.put(self.path, self.values | {"html": self.tree.source, NODES: self.tree.kept})
        if self.kind == "template":
            return {"pagesAffected": await pages_showing(self.bench, self.id)}
        return {"forked": True} if is_new and self.kind == "page" else {}


async def pages_showing(bench: Workbench, template_id: str) -> int:
    """Counted in the default locale."""
    if template_id.startswith("general/"):
        return 1
    routed = ["pages", *(row["key"] for row in await bench.collections() if row.get("route"))]
    folders = [f"{(await bench.locales())[0]}/{key}" for key in routed if template_id in (LAYOUT, key)]
    total = sum((await bench.ctx.store.ask("/admin/counts", paths=folders))["counts"].values())
    own = [
        t
        async for t in bench.listed(TEMPLATES, fields=["name"])
        if t["id"].startswith(f"general/{template_id}/")
    ]
    return max(0, int(total) - len(own))


async def open_document(bench: Workbench, ref: Ref, locale: str | None = None) -> Document:
    entry = None
    if ref.type == "page":
        entry, path = await find_entry(bench, f"pages/{ref.id}", locale), own_template(ref.id)
        shared = await bench.find(f"{TEMPLATES}/pages") or dict(defaults.PAGE)
        values: Json | None = await bench.find(path) or {k: v for k, v in shared.items() if k != "_from"}
    else:
        path = f"{'elements' if ref.type == 'visualComponent' else TEMPLATES}/{ref.id}"
        values = await layout_of(bench) if path == LAYOUT_PATH else await bench.find(path)
    if values is None:
        raise ApiError("not_found", f"There is no {path}. site_list_documents shows what there is.")
    return Document(
        bench, ref.type, ref.id, path, values, Tree(values.get("html", ""), values.get(NODES)), entry
    )


async def open_rich_text(bench: Workbench, entry: Entry, key: str) -> Document:
    value = entry.values.get(key) or {"type": "html", "value": ""}
    declared = next((field for field in await entry.fields(bench) if field["key"] == key), None)
    if not is_rich_text(value) or (key not in entry.values and not kind_of(declared).is_rich_text):
        raise ApiError("invalid", f'"{key[:60]}" is not a rich-text field of {entry.path}.')
    tree = Tree(value["value"], value.get(NODES), is_template=False)
    return Document(bench, "entry", f"{entry.path}:{key}", entry.path, {}, tree, entry)


async def open_node(
    bench: Workbench, node_id: str, scope: str, locale: str | None = None
) -> tuple[Document, str]:
    """The document that owns the node, and the node's key there."""
    if scope == "site" and node_id in (ROOT, "activePage.rootNodeId"):
        return await open_document(bench, SiteSnapshot.parse(bench.ctx.editor).current, locale), ROOT
    if not (found := _NODE_ID.fullmatch(node_id)) or (found[1] == "entry") != (scope == "content"):
        raise ApiError(
            "not_found", f'There is no node "{node_id[:80]}". Use a uid from {scope}_read_document.'
        )
    kind, name, key = found.groups()
    if kind == "entry":
        path, _, field = name.rpartition(":")
        document = await open_rich_text(bench, await find_entry(bench, path), field)
    else:
        document = await open_document(bench, Ref.parse({"type": kind, "id": name}), locale)
    document.tree.find(key)
    return document, key
