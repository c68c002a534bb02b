"""What an editor needs to show a store: pages with node ids, one element alone, and text as a tree."""

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.content.fields.unshown import left_out_of, named
from storewright.content.templates.markdown import html_of
from storewright.content.templates.nodes.identity import NODES
from storewright.content.templates.nodes.tree import Tree
from storewright.core.access.makers import link_claims
from storewright.core.calls import Call, Route, Routes
from storewright.core.commits.originals import original_of
from storewright.core.documents.site_reader import StoreReader
from storewright.core.hosts import PREVIEW_SECONDS
from storewright.core.previews.pages import AddressBody
from storewright.core.render.markup_tree import markup_tree
from storewright.core.render.page import render_page
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json

FILES_PATH = "/canvas/files"
_BARE_LAYOUT = "<!doctype html><html><head>{{@head}}</head><body>{{@content}}</body></html>"
_PREFIXES = {"templates/web/": "template:", "elements/": "visualComponent:"}
_MAX_REDIRECTS = 5


class CanvasBody(AddressBody):
    path: str | None = Field(default=None, description="Show this entry's page, even if it is a draft.")
    element_id: str | None = Field(default=None, description="Show this element alone, with its sample.")


class MarkupBody(StoreBody):
    html: str | None = None
    markdown: str = Field(default="", max_length=400_000)


class _CanvasReader(StoreReader):
    """Each node of a template carries its id. `overrides` replace some keys of some documents."""

    def __init__(self, view: View, overrides: dict[str, Json]) -> None:
        super().__init__(view)
        self._overrides = overrides

    async def read(self, path: str) -> Json | None:
        values = await super().read(path)
        if path in self._overrides:
            return (values or {}) | self._overrides[path]
        for folder, kind in _PREFIXES.items():
            if values and path.startswith(folder):
                tree = Tree(values.get("html") or "", values.get(NODES))
                return values | {"html": tree.annotated(f"{kind}{path.removeprefix(folder)}#")}
        return values


async def canvas(call: Call, body: CanvasBody) -> Json:
    """A page for an editor's frame, each node with its `uid`. Redirects within the site are followed."""
    view = call.view(body)
    locale, address = (await view.locales())[0], body.address
    overrides: dict[str, Json] = {}
    if body.element_id:
        element = await view.values(await view.path(f"elements/{body.element_id}")) or {}
        placement = {"type": "element", "id": body.element_id, "data": element.get("sample") or {}}
        address = "/"
        overrides[f"{locale}/pages/home"] = {"shown": placement, "status": "published"}
        overrides["templates/web/general/pages/home"] = {"html": "{{{shown}}}", "css": ""}
        overrides[LAYOUT_PATH] = {"html": _BARE_LAYOUT}
    elif body.path:
        path = await view.path(body.path)
        own = await view.values(path) if path.is_content else None
        original = await original_of(view, path) if path.is_content else path
        values = own if own is not None or not path.is_content else await view.values(original)
        routing, locale = await view.routing(), path.folder.partition("/")[0]
        if not (found := routing.address(locale, path.collection, path.id, values or {})):
            raise ApiError("not_found", "This has no page of its own, because its collection has no route.")
        address = found
        for each in (path, original):
            if await view.values(each) is not None:
                overrides[str(each)] = {"status": "published"}
    reader = _CanvasReader(view, overrides)
    for _ in range(_MAX_REDIRECTS):
        page = await render_page(reader, address, check=True)
        if not page.location or not page.location.startswith("/"):
            break
        address = page.location
    shown = {"address": address, "status": page.status, "path": page.path, "location": page.location}
    return shown | {"html": page.html, "findings": page.findings}


async def files_link(call: Call, body: StoreBody) -> Json:
    """A path on the admin function, under which demo's public files can be read with no token for a day."""
    await call.view(body).root()
    key = call.signer.sign("files", link_claims(call.caller, body.store_id), PREVIEW_SECONDS)
    return {"path": f"{FILES_PATH}/{key}/", "expiresIn": PREVIEW_SECONDS}


async def markup(call: Call, body: MarkupBody) -> Json:
    """Sanitised HTML or Markdown as `nodes`: each a text, or `{tag, attributes, children}`."""
    source = html_of(body.markdown) if body.html is None else body.html
    answer: Json = {"nodes": markup_tree(source)}
    if lost := left_out_of(source):
        answer["warning"] = f"The site does not show {named(lost)}, so editing this text leaves that out."
    return answer


ROUTES: Routes = {
    "/project/canvas": Route(CanvasBody, "store.read", canvas),
    "/project/canvas/files": Route(StoreBody, "store.read", files_link),
    "/project/markup": Route(MarkupBody, "store.read", markup),
}
