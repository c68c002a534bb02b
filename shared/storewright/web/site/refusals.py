"""A refusal as a page in the visitor's language."""

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from storewright.content.words.table import LANGUAGES
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.fallbacks import error_page, error_page_in
from storewright.core.render.site import Site
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.web.common.caching import with_site_headers


async def refusal_page(view: View, locale: str | None, error: ApiError) -> Response:
    site = await Site.load(StoreReader(view))
    if locale is None or locale not in site.routing.locales:
        locale = site.routing.default_locale
    is_lost = error.code == "not_found"
    text = site.word(locale, "notFound.text") if is_lost else site.worded(locale, error)
    return HTMLResponse(error_page(site, locale, text), error.status)


async def failure_page(request: Request, error: Exception) -> Response:
    """For a fault that nothing foresaw. The store may be unreadable, so the browser names the language."""
    wanted = (each.strip()[:2].lower() for each in request.headers.get("accept-language", "").split(","))
    language = next((each for each in wanted if each in LANGUAGES), "en")
    return with_site_headers(HTMLResponse(error_page_in(language), 500, {"Cache-Control": "no-store"}), None)
