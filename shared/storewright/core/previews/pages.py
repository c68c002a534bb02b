"""Shows a page to whoever is checking their work: rendered here, or through a signed link."""

from storewright.api.contracts import previews
from storewright.api.contracts.previews import (
    PageExtent,
    PageLink,
    RenderedPage,
    RenderedTemplate,
    RenderPageBody,
    RenderTemplateBody,
    SiteAddressBody,
)
from storewright.content.documents.paths import DocPath
from storewright.core.access.makers import link_claims
from storewright.core.calls import Call, implements
from storewright.core.commerce.papers.built_in import built_in
from storewright.core.documents.site_reader import StoreReader
from storewright.core.hosts import PREVIEW_SECONDS, preview_url
from storewright.core.previews.cart import is_cart, sample_cart
from storewright.core.render.mail import render_store_template
from storewright.core.render.page import PageResponse, render_page
from storewright.core.routing.domain_lists import domains_of
from storewright.core.stored import document_in
from storewright.errors import ApiError


@implements(previews.RENDER_PAGE)
async def render(call: Call, body: RenderPageBody) -> RenderedPage:
    view = await call.edition(body)
    if is_cart(body.address):
        page = await sample_cart(view, body.address)
    else:
        page = await render_page(StoreReader(view), body.address, check=True)
    answer: RenderedPage = {
        "status": page.status,
        "findings": page.findings,
        "html": _markup(page, body.show),
    }
    if page.path is not None:
        answer["path"] = page.path
    if page.location is not None:
        answer["location"] = page.location
    if page.path and (record := await view.record(view.space.document(DocPath.stored(page.path)))):
        answer["rev"] = document_in(record)["rev"]
    return answer


def _markup(page: PageResponse, extent: PageExtent) -> str:
    if extent == "page" and page.content is not None:
        return page.content.encode("utf-8", "replace").decode()
    if extent == "all":
        return page.html
    *styled, rest = page.html.split("</style>")
    return "".join(piece.partition("<style")[0] for piece in styled) + rest


@implements(previews.RENDER_TEMPLATE)
async def render_sample(call: Call, body: RenderTemplateBody) -> RenderedTemplate:
    reader = StoreReader(await call.edition(body))
    rendered = await render_store_template(
        reader, body.template_id, locale=body.locale, fallback=built_in(body.template_id)
    )
    return {"subject": rendered.subject, "html": rendered.html, "findings": rendered.findings}


@implements(previews.MAKE_PAGE_LINK)
async def make_link(call: Call, body: SiteAddressBody) -> PageLink:
    view = call.view(body)
    await view.root()
    origin = call.hosts.origin_of(view.space, await domains_of(view, call.hosts))
    if origin is None:
        raise ApiError(
            "unavailable",
            "This site has no address yet. The operator sets STOREWRIGHT_SITE_DOMAIN or, for one store's "
            "demo, STOREWRIGHT_DEMO_URL.",
        )
    if body.env == "prod":
        return {"url": origin + body.address}
    url = preview_url(call.signer, origin, link_claims(call.caller, body.store_id), body.address)
    return {"url": url, "expiresIn": PREVIEW_SECONDS}
