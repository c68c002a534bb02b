"""The Site scope's tools for whole pages."""

from typing import Literal

from pydantic import Field

from storewright.ai.tools.scopes.documents import (
    TEMPLATES,
    Document,
    layout_of,
    open_document,
    own_template,
    pages_showing,
    root_of,
)
from storewright.ai.tools.scopes.entries import find_entry, free_id, name_from, require_collection
from storewright.ai.tools.scopes.snapshots import Ref
from storewright.ai.tools.scopes.workbench import Workbench, scope_tool
from storewright.api.shapes import Shape
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.content.fields.declarations import SCHEMA_STAMP
from storewright.content.routing.addresses import HOME, NOT_FOUND
from storewright.content.templates.nodes.identity import NODES
from storewright.content.templates.nodes.tree import Tree
from storewright.errors import ApiError
from storewright.jsontext import Json

_OUTLET = "{{@content}}"
# In a template that was made from a page: which page, with what priority, and the version that it replaced.
_FROM = "_from"


class Titled(Shape):
    title: str = Field(min_length=1, max_length=300)
    slug: str | None = Field(default=None, max_length=200)


class Page(Shape):
    page_id: str = Field(pattern=r"^[^/]{1,200}$")


class Retitled(Titled, Page):
    pass


class TemplateTarget(Shape):
    kind: Literal["everywhere", "notFound", "postTypes"]
    table_slugs: list[str] = Field(default_factory=list, max_length=20)


class SetTemplate(Page):
    target: TemplateTarget
    priority: float = 100


async def _belongings(bench: Workbench, page_id: str) -> list[str]:
    """The paths of all that is this page's alone, whether or not each exists."""
    entries = [f"{locale}/pages/{page_id}" for locale in await bench.locales()]
    return [f"schemas/general/pages/{page_id}", own_template(page_id), *entries]


async def _copies(bench: Workbench, source: str, target: str) -> dict[str, Json | None]:
    paths = zip(await _belongings(bench, source), await _belongings(bench, target), strict=True)
    found = {to: await bench.find(path) for path, to in paths}
    dropped = ("slug", SCHEMA_STAMP, _FROM)
    return {
        to: values and {k: v for k, v in values.items() if k not in dropped} for to, values in found.items()
    }


@scope_tool("site_add_page", "write", "templates.write")
async def add_page(bench: Workbench, args: Titled) -> Json:
    """Add an empty page. A slug that is taken gets -2."""
    page_id = await free_id(bench, "pages", name_from(args.slug or args.title))
    await bench.put(own_template(page_id), {"html": "", "css": ""})
    await bench.put(f"{(await bench.locales())[0]}/pages/{page_id}", {"title": args.title})
    return {"pageId": page_id, "rootNodeId": root_of("page", page_id)}


@scope_tool("site_delete_page", "destructive", "templates.write")
async def delete_page(bench: Workbench, args: Page) -> Json:
    """Delete a page in every locale, with its own template and its place in the menu."""
    await find_entry(bench, f"pages/{args.page_id}")
    folder = f"{(await bench.locales())[0]}/pages"
    if (
        args.page_id == HOME
        or (await bench.ctx.store.ask("/admin/counts", paths=[folder]))["counts"][folder] == 1
    ):
        raise ApiError("invalid", "A site keeps its front page, and its last.")
    for path in reversed(await _belongings(bench, args.page_id)):
        await bench.put(path, None)
    if (web := await bench.find("setup/web")) and isinstance(web.get("nav"), dict):
        nav = {
            k: item
            for k, item in web["nav"].items()
            if not isinstance(item, dict) or item.get("page") != args.page_id
        }
        await bench.put("setup/web", web | {"nav": nav})
    return {}


@scope_tool("site_rename_page", "write", "content.write")
async def rename_page(bench: Workbench, args: Retitled) -> Json:
    """Change a page's title and slug, in the active locale. The old address redirects. The slug "index"
    makes it the front page, and the former one takes its id."""
    await find_entry(bench, f"pages/{(page_id := args.page_id)}")
    if args.slug == "index" and page_id != HOME:
        for path, values in (
            await _copies(bench, page_id, HOME) | await _copies(bench, HOME, page_id)
        ).items():
            await bench.put(path, values)
        page_id = HOME
    entry = await find_entry(bench, f"pages/{page_id}")
    slug = {"slug": args.slug.strip("/")} if args.slug and args.slug != "index" else {}
    await bench.put(entry.path, entry.values | {"title": args.title} | slug)
    return {"pageId": page_id}


@scope_tool("site_duplicate_page", "write", "templates.write")
async def duplicate_page(bench: Workbench, args: Retitled) -> Json:
    """Copy a page, with its translations and its own template."""
    await find_entry(bench, f"pages/{args.page_id}")
    page_id = await free_id(bench, "pages", name_from(args.slug or args.title))
    for path, values in (await _copies(bench, args.page_id, page_id)).items():
        await bench.put(path, values)
    entry = await find_entry(bench, f"pages/{page_id}")
    await bench.put(entry.path, entry.values | {"title": args.title})
    return {"pageId": page_id, "rootNodeId": root_of("page", page_id)}


@scope_tool("site_set_page_template", "write", "templates.write")
async def set_page_template(bench: Workbench, args: SetTemplate) -> Json:
    """Make a page's markup the body of the layout (everywhere; it needs the outlet {{@content}}), the 404
    page, or the template of these collections' entries. The page becomes a draft: from then on, edit the
    documents that are returned."""
    page, target = await open_document(bench, Ref(type="page", id=args.page_id)), args.target
    if target.kind == "postTypes" and not target.table_slugs:
        raise ApiError("invalid", 'Name the collections in "tableSlugs".')
    paths = [f"{TEMPLATES}/{(await require_collection(bench, key))['key']}" for key in target.table_slugs]
    paths = {"everywhere": [LAYOUT_PATH], "notFound": [own_template(NOT_FOUND)]}.get(target.kind, paths)
    documents = []
    for path in paths:
        earlier = (await bench.find(path) or {}).get(_FROM)
        if earlier and earlier["page"] != args.page_id and earlier["priority"] > args.priority:
            raise ApiError("conflict", f'"{earlier["page"]}" is that template, with a higher priority.')
        made = {"page": args.page_id, "priority": args.priority}
        made["version"] = earlier["version"] if earlier else await bench.rev(path)
        await bench.put(path, await _as_template(page, path) | {_FROM: made})
        name = path.removeprefix(f"{TEMPLATES}/")
        documents.append({"type": "template", "id": name, "pagesAffected": await pages_showing(bench, name)})
    assert page.entry
    if (
        target.kind == "notFound"
        and await bench.find(lost := f"{(await bench.locales())[0]}/pages/{NOT_FOUND}") is None
    ):
        await bench.put(
            lost, {k: v for k, v in page.entry.values.items() if k not in ("slug", "status", SCHEMA_STAMP)}
        )
    if args.page_id not in (HOME, NOT_FOUND):
        await _set_status(bench, args.page_id, "draft")
    return {"documents": documents}


async def _as_template(page: Document, path: str) -> Json:
    html, css = page.tree.source, page.values.get("css", "")
    if path != LAYOUT_PATH:
        return {"html": html.replace(_OUTLET, "{{{body}}}"), "css": css}
    if _OUTLET not in html:
        raise ApiError("invalid", f"Insert the outlet, {_OUTLET}, where each page should appear.")
    layout = await layout_of(page.bench)
    tree = Tree(layout["html"], layout.get(NODES))
    if (body := next((each for each in tree.parsed.elements if each.tag == "body"), None)) is None:
        raise ApiError("invalid", "The layout has no <body> to put this in. Edit the layout itself.")
    tree.replace_children(tree.key_of(body), html)
    return layout | {"html": tree.source, "css": f"{layout.get('css', '')}\n{css}".rstrip(), NODES: tree.kept}


@scope_tool("site_clear_page_template", "write", "templates.write")
async def clear_page_template(bench: Workbench, args: Page) -> Json:
    """Undo site_set_page_template: the earlier templates come back, and this is a page again."""
    listed = [each async for each in bench.listed(TEMPLATES, fields=[_FROM])]
    # Read again on the bench, whose commit holds each template to what was decided from.
    origins = {t["path"]: (await bench.find(t["path"]) or {}).get(_FROM, {}) for t in listed if t["values"]}
    made = {path: origin for path, origin in origins.items() if origin.get("page") == args.page_id}
    if not made:
        raise ApiError("invalid", "This page is not a template.")
    for path, origin in made.items():
        earlier = (
            await bench.ctx.store.read(path, rev=origin["version"], editing=True)
            if origin["version"]
            else None
        )
        await bench.put(path, earlier and earlier["values"])
    await _set_status(bench, args.page_id, None)
    return {}


async def _set_status(bench: Workbench, page_id: str, status: str | None) -> None:
    for path in (await _belongings(bench, page_id))[2:]:
        if (values := await bench.find(path)) is not None:
            values.pop("status", None)
            await bench.put(path, values | ({"status": status} if status else {}))
