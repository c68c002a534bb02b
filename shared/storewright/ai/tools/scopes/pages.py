"""The Site scope's tools for whole pages."""

from typing import Literal, TypedDict

from pydantic import Field

from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.documents import (
    MADE_FROM,
    TEMPLATES,
    NodeDocument,
    layout_of,
    open_document,
    own_template,
    pages_showing,
    root_of,
    without,
)
from storewright.ai.tools.scopes.entries import find_entry, free_id, name_from, require_collection
from storewright.ai.tools.scopes.scope_tool import scope_tool
from storewright.ai.tools.scopes.snapshots import Ref
from storewright.api.shapes import Shape
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.content.fields.declarations import SCHEMA_STAMP
from storewright.content.routing.addresses import HOME, NOT_FOUND
from storewright.content.templates.nodes.identity import NODES
from storewright.content.templates.nodes.tree import Tree
from storewright.errors import ApiError
from storewright.jsontext import Json

_OUTLET = "{{@content}}"


class _PageOrigin(TypedDict):
    """Which page a template was made from, with what priority, and the version that it replaced."""

    page: str
    priority: float
    version: int


class Titled(Shape):
    title: str = Field(min_length=1, max_length=300)
    slug: str | None = Field(default=None, max_length=200)


class OnePage(Shape):
    page_id: str = Field(pattern=r"^[^/]{1,200}$")


class Retitled(Titled, OnePage):
    pass


class TemplateTarget(Shape):
    kind: Literal["everywhere", "notFound", "postTypes"]
    table_slugs: list[str] = Field(default_factory=list, max_length=20)


class SetTemplate(OnePage):
    target: TemplateTarget
    priority: float = 100


async def _translations(buffer: DocumentBuffer, page_id: str) -> list[str]:
    return [f"{locale}/pages/{page_id}" for locale in await buffer.locales()]


async def _own_paths(buffer: DocumentBuffer, page_id: str) -> list[str]:
    """The paths of all that is this page's alone, whether or not each exists."""
    return [f"schemas/general/pages/{page_id}", own_template(page_id), *await _translations(buffer, page_id)]


async def _copies(buffer: DocumentBuffer, source: str, target: str) -> dict[str, Json | None]:
    """What to put at each of the target page's paths to make it a copy of the source page."""
    copies = {}
    for path, to in zip(await _own_paths(buffer, source), await _own_paths(buffer, target), strict=True):
        values = await buffer.find(path)
        copies[to] = None if values is None else without(values, "slug", SCHEMA_STAMP, MADE_FROM)
    return copies


@scope_tool("site_add_page", "write", "templates.write")
async def add_page(buffer: DocumentBuffer, args: Titled) -> Result:
    """Add an empty page. A slug that is taken gets -2."""
    page_id = await free_id(buffer, "pages", name_from(args.slug or args.title))
    await buffer.put(own_template(page_id), {"html": "", "css": ""})
    await buffer.put(f"{await buffer.default_locale()}/pages/{page_id}", {"title": args.title})
    return {"pageId": page_id, "rootNodeId": root_of("page", page_id)}


@scope_tool("site_delete_page", "destructive", "templates.write")
async def delete_page(buffer: DocumentBuffer, args: OnePage) -> Result:
    """Delete a page in every locale, with its own template and its place in the menu."""
    await find_entry(buffer, f"pages/{args.page_id}")
    folder = f"{await buffer.default_locale()}/pages"
    if args.page_id == HOME or (await buffer.counts([folder]))[folder] == 1:
        raise ApiError("invalid", "A site keeps its front page, and its last.")
    for path in reversed(await _own_paths(buffer, args.page_id)):
        await buffer.put(path, None)
    web = await buffer.values("setup/web")
    if isinstance(web.get("nav"), dict):
        nav = {
            key: item
            for key, item in web["nav"].items()
            if not isinstance(item, dict) or item.get("page") != args.page_id
        }
        await buffer.put("setup/web", web | {"nav": nav})
    return {}


@scope_tool("site_rename_page", "write", "content.write")
async def rename_page(buffer: DocumentBuffer, args: Retitled) -> Result:
    """Change a page's title and slug, in the active locale. The old address redirects. The slug "index"
    makes it the front page, and the former one takes its id."""
    page_id = args.page_id
    await find_entry(buffer, f"pages/{page_id}")
    if args.slug == "index" and page_id != HOME:
        new_home = await _copies(buffer, page_id, HOME)
        former_home = await _copies(buffer, HOME, page_id)
        for path, values in (new_home | former_home).items():
            await buffer.put(path, values)
        page_id = HOME
    entry = await find_entry(buffer, f"pages/{page_id}")
    entry.values["title"] = args.title
    if args.slug and args.slug != "index":
        entry.values["slug"] = args.slug.strip("/")
    await buffer.put(entry.path, entry.values)
    return {"pageId": page_id}


@scope_tool("site_duplicate_page", "write", "templates.write")
async def duplicate_page(buffer: DocumentBuffer, args: Retitled) -> Result:
    """Copy a page, with its translations and its own template."""
    await find_entry(buffer, f"pages/{args.page_id}")
    page_id = await free_id(buffer, "pages", name_from(args.slug or args.title))
    for path, values in (await _copies(buffer, args.page_id, page_id)).items():
        await buffer.put(path, values)
    entry = await find_entry(buffer, f"pages/{page_id}")
    await buffer.put(entry.path, entry.values | {"title": args.title})
    return {"pageId": page_id, "rootNodeId": root_of("page", page_id)}


@scope_tool("site_set_page_template", "write", "templates.write")
async def set_page_template(buffer: DocumentBuffer, args: SetTemplate) -> Result:
    """Make a page's markup the body of the layout (everywhere; it needs the outlet {{@content}}), the 404
    page, or the template of these collections' entries. The page becomes a draft: from then on, edit the
    documents that are returned."""
    page = await open_document(buffer, Ref(type="page", id=args.page_id))
    documents = []
    for path in await _template_paths(buffer, args.target):
        earlier = await _origin_of(buffer, path)
        if earlier and earlier["page"] != args.page_id and earlier["priority"] > args.priority:
            raise ApiError("conflict", f'"{earlier["page"]}" is that template, with a higher priority.')
        version = earlier["version"] if earlier else await buffer.rev(path)
        origin = _PageOrigin(page=args.page_id, priority=args.priority, version=version)
        await buffer.put(path, await _as_template(page, path) | {MADE_FROM: origin})
        name = path.removeprefix(f"{TEMPLATES}/")
        documents.append({"type": "template", "id": name, "pagesAffected": await pages_showing(buffer, name)})
    assert page.entry
    if args.target.kind == "notFound":
        not_found = f"{await buffer.default_locale()}/pages/{NOT_FOUND}"
        if await buffer.find(not_found) is None:
            await buffer.put(not_found, without(page.entry.values, "slug", "status", SCHEMA_STAMP))
    if args.page_id not in (HOME, NOT_FOUND):
        await _set_status(buffer, args.page_id, "draft")
    return {"documents": documents}


async def _template_paths(buffer: DocumentBuffer, target: TemplateTarget) -> list[str]:
    if target.kind == "postTypes" and not target.table_slugs:
        raise ApiError("invalid", 'Name the collections in "tableSlugs".')
    for key in target.table_slugs:
        await require_collection(buffer, key)
    if target.kind == "everywhere":
        return [LAYOUT_PATH]
    if target.kind == "notFound":
        return [own_template(NOT_FOUND)]
    return [f"{TEMPLATES}/{key}" for key in target.table_slugs]


async def _origin_of(buffer: DocumentBuffer, template_path: str) -> _PageOrigin | None:
    return (await buffer.values(template_path)).get(MADE_FROM)


async def _as_template(page: NodeDocument, path: str) -> Json:
    html = page.tree.source
    css = page.values.get("css", "")
    if path != LAYOUT_PATH:
        return {"html": html.replace(_OUTLET, "{{{body}}}"), "css": css}
    if _OUTLET not in html:
        raise ApiError("invalid", f"Insert the outlet, {_OUTLET}, where each page should appear.")
    layout = await layout_of(page.buffer)
    tree = Tree(layout["html"], layout.get(NODES))
    body = next((each for each in tree.parsed.elements if each.tag == "body"), None)
    if body is None:
        raise ApiError("invalid", "The layout has no <body> to put this in. Edit the layout itself.")
    tree.replace_children(tree.key_of(body), html)
    return layout | {"html": tree.source, "css": f"{layout.get('css', '')}\n{css}".rstrip(), NODES: tree.kept}


@scope_tool("site_clear_page_template", "write", "templates.write")
async def clear_page_template(buffer: DocumentBuffer, args: OnePage) -> Result:
    """Undo site_set_page_template: the earlier templates come back, and this is a page again."""
    made: dict[str, _PageOrigin] = {}
    async for template in buffer.listed(TEMPLATES, fields=[MADE_FROM]):
        if not template["values"]:
            continue
        # Read again through the buffer, whose commit holds each template to what was decided from.
        origin = await _origin_of(buffer, template["path"])
        if origin and origin.get("page") == args.page_id:
            made[template["path"]] = origin
    if not made:
        raise ApiError("invalid", "This page is not a template.")
    for path, origin in made.items():
        if origin["version"]:
            earlier = await buffer.ctx.store.read(path, rev=origin["version"], editing=True)
            await buffer.put(path, earlier["values"])
        else:
            await buffer.put(path, None)
    await _set_status(buffer, args.page_id, None)
    return {}


async def _set_status(buffer: DocumentBuffer, page_id: str, status: str | None) -> None:
    for path in await _translations(buffer, page_id):
        if (values := await buffer.find(path)) is not None:
            values.pop("status", None)
            if status:
                values["status"] = status
            await buffer.put(path, values)
