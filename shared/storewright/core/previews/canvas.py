"""What an editor needs to show a store: pages with node ids, one element alone, and text as a tree."""

import asyncio
from urllib.parse import urlsplit

from storewright.api.contracts import previews
from storewright.api.contracts.admin import CANVAS_FILE
from storewright.api.contracts.previews import CanvasBody, CanvasFilesLink, CanvasPage, MarkupBody, MarkupTree
from storewright.api.contracts.route import StoreBody
from storewright.content.documents.paths import LAYOUT_PATH, DocPath
from storewright.content.fields.unshown import left_out_of, named
from storewright.content.templates.markdown import html_of
from storewright.content.templates.nodes.identity import NODES
from storewright.content.templates.nodes.tree import Tree
from storewright.core.access.makers import link_claims
from storewright.core.calls import Call, implements
from storewright.core.commits.originals import original_of
from storewright.core.documents.site_reader import StoreReader
from storewright.core.hosts import PREVIEW_SECONDS
from storewright.core.previews.tracing import Tracer
from storewright.core.render.markup_tree import markup_tree
from storewright.core.render.page import render_page
from storewright.core.render.site import Site
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json

_BARE_LAYOUT = "<!doctype html><html><head>{{@head}}</head><body>{{@content}}</body></html>"
_PREFIXES = {"templates/web/": "template:", "elements/": "visualComponent:"}
_MAX_REDIRECTS = 5


class _CanvasReader(StoreReader):
    """Reads templates with an id on each node. `overrides` replace some keys of some documents."""

    def __init__(self, view: View, overrides: dict[str, Json], tracer: Tracer | None) -> None:
        super().__init__(view)
        self._overrides = overrides
        self._tracer = tracer
        self._prepared: dict[str, Json | None] = {}

    async def read(self, path: str) -> Json | None:
        if path not in self._prepared:
            values = await self._annotated(path)
            if values and self._tracer:
                values = await self._tracer.traced(path, values)
            self._prepared[path] = values
        return self._prepared[path]

    async def _annotated(self, path: str) -> Json | None:
        values = await super().read(path)
        if path in self._overrides:
            return (values or {}) | self._overrides[path]
        for folder, kind in _PREFIXES.items():
            if values and path.startswith(folder):
                tree = Tree(values.get("html") or "", values.get(NODES))
                html = tree.annotated(f"{kind}{path.removeprefix(folder)}#")
                if self._tracer:
                    html = self._tracer.with_words_marked(path, tree.parsed, html)
                return values | {"html": html}
        return values


@implements(previews.RENDER_CANVAS)
async def canvas(call: Call, body: CanvasBody) -> CanvasPage:
    view = await call.edition(body)
    await view.root()
    address = body.address
    overrides: dict[str, Json] = {}
    if body.element_id:
        address = "/"
        overrides = await _home_with_only(view, body.element_id)
    elif body.path:
        address, overrides = await _entry_as_published(view, await view.path(body.path))
    # An element's sample is no page's value, so there is nothing to trace.
    tracer = Tracer(await Site.load(StoreReader(view))) if body.sources and not body.element_id else None
    reader = _CanvasReader(view, overrides, tracer)
    for _ in range(_MAX_REDIRECTS):
        page = await render_page(reader, address, check=True, marker=tracer.marker if tracer else None)
        if not page.location or not page.location.startswith("/"):
            break
        address = page.location
    answer: CanvasPage = {
        "address": address,
        "status": page.status,
        "path": page.path,
        "location": page.location,
        "html": page.html,
        "findings": page.findings,
    }
    if tracer:
        routing = await view.routing()
        answer["sources"] = await tracer.sources(routing.split(urlsplit(address).path)[0])
    return answer


async def _home_with_only(view: View, element_id: str) -> dict[str, Json]:
    """Gives the overrides with which the home page shows this element alone, with its sample."""
    locale = (await view.locales())[0]
    element = await view.values(await view.path(f"elements/{element_id}")) or {}
    placement = {"type": "element", "id": element_id, "data": element.get("sample") or {}}
    return {
        f"{locale}/pages/home": {"shown": placement, "status": "published"},
        "templates/web/general/pages/home": {"html": "{{{shown}}}", "css": ""},
        LAYOUT_PATH: {"html": _BARE_LAYOUT},
    }


async def _entry_as_published(view: View, path: DocPath) -> tuple[str, dict[str, Json]]:
    """Gives an entry's address, and the overrides with which it shows there even if it is a draft."""
    original = path
    values = None
    if path.is_content:
        original = await original_of(view, path)
        values = await view.values(path)
        if values is None:
            values = await view.values(original)
    routing = await view.routing()
    locale = path.folder.partition("/")[0]
    if not (address := routing.address(locale, path.collection, path.id, values or {})):
        raise ApiError("not_found", "This has no page of its own, because its collection has no route.")
    overrides: dict[str, Json] = {}
    for each in (path, original):
        if await view.values(each) is not None:
            overrides[str(each)] = {"status": "published"}
    return address, overrides


@implements(previews.MAKE_CANVAS_FILES_LINK)
async def make_files_link(call: Call, body: StoreBody) -> CanvasFilesLink:
    await call.view(body).root()
    key = call.signer.sign("files", link_claims(call.caller, body.store_id), PREVIEW_SECONDS)
    return {"path": f"{CANVAS_FILE.prefix}{key}/", "expiresIn": PREVIEW_SECONDS}


@implements(previews.PARSE_MARKUP)
async def parse_markup(call: Call, body: MarkupBody) -> MarkupTree:
    # A long text takes seconds to parse.
    return await asyncio.to_thread(_tree_of, body)


def _tree_of(body: MarkupBody) -> MarkupTree:
    source = html_of(body.markdown) if body.html is None else body.html
    answer: MarkupTree = {"nodes": markup_tree(source)}
    if lost := left_out_of(source):
        answer["warning"] = f"The site does not show {named(lost)}, so editing this text leaves that out."
    return answer
