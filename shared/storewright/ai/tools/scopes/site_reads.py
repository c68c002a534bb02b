"""The Site scope's reads of documents."""

from typing import Literal

from pydantic import Field

from storewright.ai.tools.kit.parts import part_index, split_text
from storewright.ai.tools.scopes.documents import TEMPLATES, layout_of, open_document, open_node, root_of
from storewright.ai.tools.scopes.nodes import Node, NodeId, classes_of
from storewright.ai.tools.scopes.snapshots import Ref, SiteSnapshot
from storewright.ai.tools.scopes.workbench import Workbench, scope_tool
from storewright.api.shapes import Shape
from storewright.content.design.sheet import Sheet
from storewright.content.documents.paths import LAYOUT, LAYOUT_PATH
from storewright.content.routing.addresses import HOME, slug_of
from storewright.content.templates.nodes.tree import ROOT
from storewright.errors import ApiError
from storewright.jsontext import Json

MAX_DOCUMENTS = 200
_PART_BYTES = 25_000


class MaybeDocument(Shape):
    document: Ref | None = Field(default=None, description="Default: the current one.")


class ReadDocument(MaybeDocument):
    part: int | None = Field(default=None, ge=1)
    locale: str | None = None


class OpenDocument(Shape):
    document: Ref


class RenderSnapshot(Shape):
    breakpoint_id: Literal["mobile", "tablet", "desktop"] | None = None
    node_id: NodeId | None = None


def paged(pieces: list[Json], part: int | None) -> Json:
    index = part_index(part, len(pieces))
    following = index + 2 if pieces[index + 1 :] else None
    return pieces[index] | {"pageInfo": {"part": index + 1, "totalParts": len(pieces), "nextPart": following}}


@scope_tool("site_list_documents", "read", browser=False)
async def list_documents(bench: Workbench, args: Shape) -> Json:
    """The site's pages, templates and components, and which is open."""
    snapshot, locale = SiteSnapshot.parse(bench.ctx.editor), await bench.locale()
    pages: dict[str, Json] = {}
    for source in dict.fromkeys(((await bench.locales())[0], locale)):
        async for each in bench.listed(f"{source}/pages", fields=["title", "slug"]):
            pages[each["id"]] = each["values"]
            bench.ctx.store.shown.part(each["path"], each["rev"], ["title", "slug"])
    for page in (*snapshot.site.pages, *filter(None, [snapshot.page])):
        pages[page.id] = pages.get(page.id, {}) | page.model_dump(
            include={"title", "slug"}, exclude_none=True
        )
    templates: dict[str, Json] = {LAYOUT: {}} | {
        each["id"]: each["values"] async for each in bench.listed(TEMPLATES, fields=["name"])
    }
    elements = {each["id"]: each["values"] async for each in bench.listed("elements", fields=["name"])}
    shared = {name: values for name, values in templates.items() if not name.startswith("general/pages/")}
    documents = []
    for kind, named in (("template", shared), ("page", pages), ("visualComponent", elements)):
        for name, values in named.items():
            is_open = (kind, name) == (snapshot.current.type, snapshot.current.id)
            row = {
                "document": {"type": kind, "id": name},
                "title": values.get("title") or values.get("name") or name,
            }
            row |= {"rootNodeId": root_of(kind, name), "active": is_open, "current": is_open}
            documents.append(
                row | ({"slug": slug_of(name, values), "isHomepage": name == HOME} if kind == "page" else {})
            )
    documents.sort(key=lambda row: not row["current"])
    return {
        "currentDocument": snapshot.current.model_dump(),
        "documents": documents[:MAX_DOCUMENTS],
        "total": len(documents),
    }


@scope_tool("site_read_document", "read")
async def read_document(bench: Workbench, args: ReadDocument) -> Json:
    """A document's HTML, with a uid on each node, and the CSS that applies to it. {{markers}} print fields:
    a page's are in `fields`."""
    ref = args.document or SiteSnapshot.parse(bench.ctx.editor).current
    document = await open_document(bench, ref, args.locale)
    tree, entry = document.tree, document.entry
    used = {name for element in tree.parsed.elements for name in classes_of(tree, tree.key_of(element))}
    site_wide = (
        "" if ref.id == LAYOUT else Sheet.of((await layout_of(bench)).get("css", "")).relevant_to(used)
    )
    html, css = (
        split_text(text, _PART_BYTES)
        for text in (
            tree.annotated(document.prefix),
            f"{site_wide}\n{document.values.get('css', '')}".strip(),
        )
    )
    pieces = [
        {"html": "".join(html[n : n + 1]), "css": "".join(css[n : n + 1])}
        for n in range(max(len(html), len(css)))
    ]
    await bench.show(document.path)
    await bench.show(LAYOUT_PATH, ["css"])
    if entry:
        await bench.show(entry.path)
        await bench.show(f"{(await bench.locales())[0]}/{entry.name}")
    result = {"document": ref.model_dump(), "title": (entry.values.get("title") if entry else None) or ref.id}
    result |= {"rootNodeId": document.prefix + ROOT, **paged(pieces, args.part)}
    if entry and (args.part or 1) == 1:
        result |= {
            "locale": entry.locale,
            "fields": {k: v[:200] for k, v in entry.values.items() if isinstance(v, str)},
        }
    return result


@scope_tool("site_get_node_html", "read")
async def get_node_html(bench: Workbench, args: Node) -> Json:
    """One node's HTML, with a uid on it and on each node inside."""
    document, key = await open_node(bench, args.node_id, "site")
    await bench.show(document.path, ["html"])
    return {"html": document.tree.annotated(document.prefix, key)}


@scope_tool("site_open_document", "read")
async def show_document(bench: Workbench, args: OpenDocument) -> Json:
    """Show a document in the editor. Editing one does not need this."""
    document = await open_document(bench, args.document)
    return {"document": args.document.model_dump(), "rootNodeId": document.prefix + ROOT}


@scope_tool("site_render_snapshot", "screen")
async def render_snapshot(bench: Workbench, args: RenderSnapshot) -> Json:
    """See the open page as the browser lays it out: a picture, boxes, and warnings of overflow, broken images
    and invisible nodes."""
    raise ApiError("unavailable", "Only an open editor can do this. renderPage checks a page without one.")
