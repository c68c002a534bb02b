"""A refusal as a page in the visitor's language."""

from starlette.responses import HTMLResponse, Response

from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.fallbacks import error_page
from storewright.core.render.site import Site
from storewright.core.space import View
from storewright.errors import ApiError


async def refusal_page(view: View, locale: str | None, error: ApiError) -> Response:
    site = await Site.load(StoreReader(view))
    if locale is None or locale not in site.routing.locales:
        locale = site.routing.default_locale
    is_lost = error.code == "not_found"
    text = site.word(locale, "notFound.text") if is_lost else site.worded(locale, error)
    return HTMLResponse(error_page(site, locale, text), error.status)
