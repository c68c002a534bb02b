"""Shows a page to whoever is checking their work: rendered here, or through a signed link."""

from pydantic import Field, field_validator

from storewright.api.contracts.route import StoreBody
from storewright.content.documents.paths import DocPath
from storewright.core.access.makers import link_claims
from storewright.core.calls import Call, Route, Routes
from storewright.core.documents.site_reader import StoreReader
from storewright.core.hosts import PREVIEW_SECONDS, preview_url
from storewright.core.render.mail import render_store_template
from storewright.core.render.page import render_page
from storewright.core.routing.domains import domains_of
from storewright.errors import ApiError
from storewright.jsontext import Json


class AddressBody(StoreBody):
    address: str = Field(default="/", max_length=2000)

    @field_validator("address")
    @classmethod
    def _is_on_the_site(cls, address: str) -> str:
        if not address.startswith("/") or address[1:2] in ("/", "\\") or not address.isprintable():
            raise ValueError('give a path on the site, such as "/" or "/fr/about"')
        return address


class TemplateBody(StoreBody):
    template_id: str = Field(max_length=128)
    locale: str | None = None


async def render(call: Call, body: AddressBody) -> Json:
    view = call.view(body)
    await view.root()
    page = await render_page(StoreReader(view), body.address, check=True)
    answer = {"status": page.status, "path": page.path, "location": page.location, "findings": page.findings}
    if page.path and (record := await view.record(view.space.document(DocPath.stored(page.path)))):
        answer["rev"] = record.data["rev"]
    return {key: value for key, value in answer.items() if value is not None} | {"html": page.html}


async def render_sample(call: Call, body: TemplateBody) -> Json:
    rendered = await render_store_template(StoreReader(call.view(body)), body.template_id, locale=body.locale)
    return {"subject": rendered.subject, "html": rendered.html, "findings": rendered.findings}


async def link(call: Call, body: AddressBody) -> Json:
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


ROUTES: Routes = {
    "/project/render": Route(AddressBody, "store.read", render),
    "/project/render/template": Route(TemplateBody, "store.read", render_sample),
    "/project/preview": Route(AddressBody, "store.read", link),
}
