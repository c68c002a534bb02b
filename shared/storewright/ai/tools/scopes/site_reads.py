"""The Site scope's reads of documents."""

from itertools import zip_longest

from pydantic import Field

from storewright.ai.tools.kit.parts import part_index, split_text
from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.documents import TEMPLATES, layout_of, open_document, open_node, root_of
from storewright.ai.tools.scopes.nodes import Node, classes_of
from storewright.ai.tools.scopes.placements import described_placements
from storewright.ai.tools.scopes.scope_tool import scope_tool
from storewright.ai.tools.scopes.snapshots import Ref, SiteSnapshot
from storewright.api.shapes import Shape
from storewright.content.design.sheet import Sheet
from storewright.content.documents.paths import LAYOUT, LAYOUT_PATH
from storewright.content.routing.addresses import HOME, slug_of
from storewright.content.templates.nodes.tree import ROOT
from storewright.jsontext import Json

MAX_DOCUMENTS = 200
_PART_BYTES = 25_000


class MaybeDocument(Shape):
    document: Ref | None = Field(default=None, description="Default: the current one.")


class ReadSiteDocument(MaybeDocument):
    part: int | None = Field(default=None, ge=1)
    locale: str | None = None


class OpenDocument(Shape):
    document: Ref


def paged(pieces: list[Result], part: int | None) -> Result:
    """The piece that is asked for, with its place among the others."""
    number = part_index(part, len(pieces)) + 1
    following = number + 1 if number < len(pieces) else None
    return pieces[number - 1] | {
        "pageInfo": {"part": number, "totalParts": len(pieces), "nextPart": following}
    }


class ListDocuments(Shape):
    offset: int = Field(default=0, ge=0, description="The nextOffset of the last result, for more.")


@scope_tool("site_list_documents", "read", browser=False)
async def list_documents(buffer: DocumentBuffer, args: ListDocuments) -> Result:
    """The site's pages, templates and components, and which is open."""
    snapshot = SiteSnapshot.parse(buffer.ctx.editor)
    pages = await _pages(buffer, snapshot)
    templates: dict[str, Json] = {LAYOUT: {}}
    async for template in buffer.listed(TEMPLATES, fields=["name"]):
        if not template["id"].startswith("general/pages/"):
            templates[template["id"]] = template["values"]
    elements = {each["id"]: each["values"] async for each in buffer.listed("elements", fields=["name"])}
    documents = []
    for kind, named in (("template", templates), ("page", pages), ("visualComponent", elements)):
        for name, values in named.items():
            is_open = (kind, name) == (snapshot.current.type, snapshot.current.id)
            row: Result = {
                "document": {"type": kind, "id": name},
                "title": values.get("title") or values.get("name") or name,
                "rootNodeId": root_of(kind, name),
                "active": is_open,
                "current": is_open,
            }
            if kind == "page":
                row |= {"slug": slug_of(name, values), "isHomepage": name == HOME}
            documents.append(row)
    documents.sort(key=lambda row: not row["current"])
    result: Result = {
        "currentDocument": snapshot.current.model_dump(),
        "documents": documents[args.offset : args.offset + MAX_DOCUMENTS],
        "total": len(documents),
    }
    if args.offset + MAX_DOCUMENTS < len(documents):
        result["nextOffset"] = args.offset + MAX_DOCUMENTS
    return result


async def _pages(buffer: DocumentBuffer, snapshot: SiteSnapshot) -> dict[str, Json]:
    """Each page's title and slug: as the editor has them, else in its locale, else in the default one."""
    pages: dict[str, Json] = {}
    for locale in dict.fromkeys((await buffer.default_locale(), await buffer.locale())):
        async for stored in buffer.listed(f"{locale}/pages", fields=["title", "slug"]):
            pages[stored["id"]] = stored["values"]
            buffer.ctx.store.shown.part(stored["path"], stored["rev"], ["title", "slug"])
    for page in (*snapshot.site.pages, snapshot.page):
        if page:
            on_screen = page.model_dump(include={"title", "slug"}, exclude_none=True)
            pages[page.id] = pages.get(page.id, {}) | on_screen
    return pages


@scope_tool("site_read_document", "read")
async def read_document(buffer: DocumentBuffer, args: ReadSiteDocument) -> Result:
    """A document's HTML, with a uid on each node, and the CSS that applies to it. {{markers}} print fields:
    a page's are in `fields`."""
    ref = args.document or SiteSnapshot.parse(buffer.ctx.editor).current
    document = await open_document(buffer, ref, args.locale)
    tree = document.tree
    entry = document.entry
    used = {name for element in tree.parsed.elements for name in classes_of(tree, tree.key_of(element))}
    site_wide = ""
    if ref.id != LAYOUT:
        layout = await layout_of(buffer)
        site_wide = Sheet.of(layout.get("css", "")).relevant_to(used)
    html_parts = split_text(tree.annotated(document.prefix), _PART_BYTES)
    css_parts = split_text(f"{site_wide}\n{document.values.get('css', '')}".strip(), _PART_BYTES)
    pieces: list[Result] = [
        {"html": html, "css": css} for html, css in zip_longest(html_parts, css_parts, fillvalue="")
    ]
    await buffer.show(document.path)
    await buffer.show(LAYOUT_PATH, ["css"])
    if entry:
        await buffer.show(entry.path)
        await buffer.show(f"{await buffer.default_locale()}/{entry.name}")
    title = entry.values.get("title") if entry else None
    result: Result = {
        "document": ref.model_dump(),
        "title": title or ref.id,
        "rootNodeId": document.prefix + ROOT,
    }
    result |= paged(pieces, args.part)
    if entry and args.part in (None, 1):
        result["locale"] = entry.locale
        result["fields"] = {key: text[:200] for key, text in entry.values.items() if isinstance(text, str)}
    if args.part in (None, 1) and (placements := described_placements(document)):
        result["placements"] = placements
    return result


@scope_tool("site_get_node_html", "read")
async def get_node_html(buffer: DocumentBuffer, args: Node) -> Result:
    """One node's HTML, with a uid on it and on each node inside."""
    document, key = await open_node(buffer, args.node_id, "site")
    await buffer.show(document.path, ["html"])
    return {"html": document.tree.annotated(document.prefix, key)}


@scope_tool("site_open_document", "read")
async def show_document(buffer: DocumentBuffer, args: OpenDocument) -> Result:
    """Show a document in the editor. Editing one does not need this."""
    document = await open_document(buffer, args.document)
    return {"document": args.document.model_dump(), "rootNodeId": document.prefix + ROOT}
