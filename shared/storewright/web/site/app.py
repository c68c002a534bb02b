"""The site function: a store's pages, forms and files, chosen by host name."""

import logging
from collections.abc import Awaitable, Callable
from typing import cast
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from storewright.api.contracts import site as operations
from storewright.api.contracts.health import HEALTH
from storewright.api.contracts.look_transport import CLAIMS_KEY, SITE_PREFIX
from storewright.api.contracts.operation import AnyOperation
from storewright.content.documents.paths import WEB_SETTINGS
from storewright.content.routing.redirects import encoded_query
from storewright.core.access.makers import LinkClaims, link_allows
from storewright.core.documents.site_reader import StoreReader
from storewright.core.hosts import CLIENT_LINK_PURPOSE, PREVIEW_COOKIE, PREVIEW_SECONDS
from storewright.core.render.metadata import image_source
from storewright.core.render.page import render_page
from storewright.core.render.resolving import follow
from storewright.core.render.site import Site
from storewright.core.routing import sitemap
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.web.backend import Backend
from storewright.web.common import checkup
from storewright.web.common.caching import shared_for, text_response, with_site_headers
from storewright.web.common.files import serve_file
from storewright.web.common.http import health
from storewright.web.site.arrivals import Arrivals
from storewright.web.site.forms import FormReceiver
from storewright.web.site.page_cache import ARRIVAL, PageCache
from storewright.web.site.refusals import failure_page

_log = logging.getLogger(__name__)


class _PreviewClaims(LinkClaims):
    # The address that the link opens.
    to: str


@frozen
class Visit:
    request: Request
    # Of one edition, whatever is published meanwhile.
    view: View
    # The percent-encoded path and query.
    address: str
    # The site's canonical origin.
    origin: str

    @property
    def is_look(self) -> bool:
        """Whether the browser function is asking, with a pass."""
        return CLAIMS_KEY in self.request.scope


_VisitHandler = Callable[[Visit], Awaitable[Response]]


class _SiteHandlers:
    def __init__(self, backend: Backend, routed: ASGIApp) -> None:
        settings = backend.settings
        self._backend = backend
        self._hosts = backend.hosts
        env = settings.optional("STOREWRIGHT_SITE_ENV") or "prod"
        if env not in ("prod", "demo"):
            raise ApiError("unavailable", f'STOREWRIGHT_SITE_ENV must be prod or demo, not "{env}".')
        self._only = Space(self._hosts.default_store, "demo") if env == "demo" else None
        self._cache_control = shared_for(int(settings.number("STOREWRIGHT_PAGE_CACHE_SECONDS", 60)))
        self._forms = FormReceiver(backend)
        self._arrivals = Arrivals(backend.documents, backend.hosts)
        self.page_cache = PageCache(routed, self._arrivals)

    def endpoint(
        self, handle: _VisitHandler, *, is_open: bool = False
    ) -> Callable[[Request], Awaitable[Response]]:
        """Makes an endpoint of a handler. On demo, all but an open endpoint need the preview cookie."""

        async def respond(request: Request) -> Response:
            if CLAIMS_KEY in request.scope:
                return await self._under_pass(handle, request)
            host = _host_of(request)
            if ARRIVAL not in request.scope:
                arriving = self._arrivals.at(self._only) if self._only else self._arrivals.at_host(host)
                request.scope[ARRIVAL] = await arriving
            arrival = request.scope[ARRIVAL]
            space = arrival.space
            domains = arrival.domains
            origin = self._hosts.origin_of(space, domains) or str(request.base_url).rstrip("/")
            address = _address_of(request)
            if space.env == "demo" and not is_open:
                key = request.cookies.get(PREVIEW_COOKIE, "")
                if self._backend.signer.verify(CLIENT_LINK_PURPOSE, key):
                    response = await self._through_link(handle, request, space, key, address, origin)
                    return with_site_headers(response, space)
                await self._preview_claims(space, key)
            # Stripe takes a redirect for a failure.
            if space.env == "prod" and host in domains[1:] and handle != self.stripe_webhook:
                response = self._redirect(origin + address, 301 if request.method in ("GET", "HEAD") else 308)
            else:
                view = await self._backend.catalogues.edition(space, arrival.head)
                response = await handle(Visit(request, view, address, origin))
            return with_site_headers(response, space)

        return respond

    async def _under_pass(self, handle: _VisitHandler, request: Request) -> Response:
        """The pass, and not the host name, says which store and view a look is shown."""
        from storewright.web.site.looks import view_of_look, within_size

        arrival, view = await view_of_look(self._backend, self._arrivals, request.scope[CLAIMS_KEY])
        origin = self._hosts.origin_of(arrival.space, arrival.domains) or ""
        response = await handle(Visit(request, view, _address_of(request), origin))
        return with_site_headers(within_size(response), arrival.space)

    async def _through_link(
        self, handle: _VisitHandler, request: Request, space: Space, key: str, address: str, origin: str
    ) -> Response:
        """A client's link shows pages and files, of the live site with its changes, and nothing else."""
        from storewright.web.site.client_link.visits import LinkVisit, ended, read_only

        if (link := await LinkVisit.of(self._backend, request, space, key)) is None:
            return ended()
        if handle in (self.file, self.favicon):
            return await handle(Visit(request, await link.edition(), address, origin))
        if handle == self.page and request.method != "POST":
            return await link.page(address, origin)
        return read_only()

    async def client_link(self, request: Request) -> Response:
        from storewright.web.site.client_link.visits import LinkVisit, ended

        space = self._only or await self._hosts.space_at(self._backend.documents, _host_of(request))
        link = await LinkVisit.of(self._backend, request, space, request.path_params["key"])
        response = await link.review(self._hosts.origin_of(space) or "") if link else ended()
        # Its address is its key.
        response.headers["Referrer-Policy"] = "no-referrer"
        return with_site_headers(response, Space(space.store_id, "demo"))

    async def _preview_claims(self, space: Space, key: str) -> _PreviewClaims:
        claims = cast(_PreviewClaims | None, self._backend.signer.verify("preview", key))
        if claims is None or Space(claims["store"], "demo") != space:
            raise ApiError(
                "forbidden", "This is a working copy. Open it with a preview link that has not expired."
            )
        if not await link_allows(self._backend.documents, claims, "store.read"):
            raise ApiError(
                "forbidden", "This preview link has ended with its maker's access. Ask for a new one."
            )
        return claims

    def _redirect(self, location: str, status: int) -> Response:
        return RedirectResponse(location, status, {"Cache-Control": self._cache_control})

    async def enter_preview(self, visit: Visit) -> Response:
        key = visit.request.query_params.get("key", "")
        claims = await self._preview_claims(visit.view.space, key)
        response = RedirectResponse(claims["to"], 303)
        is_secure = visit.origin.startswith("https:")
        response.set_cookie(PREVIEW_COOKIE, key, PREVIEW_SECONDS, httponly=True, secure=is_secure)
        return response

    async def page(self, visit: Visit) -> Response:
        if visit.request.method == "POST":
            response = await self._forms.receive(visit.request, visit.view, visit.address, visit.origin)
            response.headers["Cache-Control"] = "no-store"
            return response
        view = visit.view
        page = await render_page(StoreReader(view), visit.address, origin=visit.origin)
        if page.location:
            return self._redirect(page.location, page.status)
        if page.status == 404:
            locale, rest = (await view.routing()).split(visit.address.partition("?")[0])
            # The cart has one address for all locales, but links are often written with a prefix.
            if f"/{rest}" == operations.CART_PAGE.path:
                return self._redirect(f"{operations.CART_PAGE.path}?locale={locale}", 302)
        if page.status >= 500:
            store_id = visit.view.space.store_id
            _log.error("%s could not be rendered in %s: %s", page.path, store_id, page.findings[-1:])
        cache_control = "private, no-cache" if page.is_filtered else self._cache_control
        if page.status >= 500:
            cache_control = "no-store"
        response = text_response(visit.request, page.html, page.media_type, cache_control, page.status)
        if page.status == 200 and not page.is_filtered and view.space.env == "prod" and not visit.is_look:
            arrival = visit.request.scope[ARRIVAL]
            self.page_cache.keep(visit.request.scope, _host_of(visit.request), arrival, response)
        return response

    async def file(self, visit: Visit) -> Response:
        path = f"files/{visit.request.path_params['name']}"
        response = await serve_file(self._backend, visit.view, path, visit.request)
        if response.status_code == 404:
            answers = await follow(await Site.load(StoreReader(visit.view)), visit.address)
            if answers and answers[0].location:
                return self._redirect(answers[0].location, answers[0].status)
        return response

    async def service(self, visit: Visit) -> Response:
        from storewright.web.site.services import serve_service

        return await serve_service(self._backend, visit.view, visit.request, is_look=visit.is_look)

    async def cart(self, visit: Visit) -> Response:
        """The cart, checkout and orders."""
        from storewright.web.site.cart import CartRequest

        return await CartRequest(self._backend, self._forms, visit.request, visit.view, visit.origin).answer()

    async def stripe_webhook(self, visit: Visit) -> Response:
        from storewright.web.site.stripe_webhook import receive_event

        return await receive_event(self._backend, self._forms.outbox, visit.view, visit.request)

    async def specimen(self, visit: Visit) -> Response:
        from storewright.core.previews.designs import find_preview

        preview = await find_preview(visit.view, visit.request.path_params["id"])
        return text_response(visit.request, preview["html"], "text/html", "no-store")

    async def robots(self, visit: Visit) -> Response:
        text = sitemap.robots(visit.origin) if visit.view.space.env == "prod" else sitemap.CLOSED_ROBOTS
        return text_response(visit.request, text, "text/plain", self._cache_control)

    async def sitemap(self, visit: Visit) -> Response:
        text = await sitemap.sitemap(visit.view, visit.origin, visit.request.query_params.get("part"))
        if text is None:
            message = f"There is no such part. {operations.SITEMAP.path} lists those that there are."
            return text_response(visit.request, message, "text/plain", self._cache_control, 404)
        return text_response(visit.request, text, "application/xml", self._cache_control)

    async def favicon(self, visit: Visit) -> Response:
        icon = image_source((await visit.view.stored(WEB_SETTINGS) or {}).get("favicon"))
        if icon and icon != "/favicon.ico":
            return self._redirect(icon, 302)
        return text_response(visit.request, "This site has no icon.", "text/plain", self._cache_control, 404)


def _address_of(request: Request) -> str:
    query = request.scope["query_string"].decode(errors="replace")
    return quote(request.scope["path"], errors="replace") + encoded_query(query)


def _host_of(request: Request) -> str:
    return request.headers.get("host", "").partition(":")[0].lower().rstrip(".")


async def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, ApiError)
    message = "There is no site here." if error.code == "not_found" else error.message
    return with_site_headers(PlainTextResponse(message, error.status), None)


@frozen
class _SiteApp:
    """Sends a visitor's request through the page cache, and a look's past it."""

    backend: Backend
    app: ASGIApp
    cached: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].startswith(f"{SITE_PREFIX}/"):
            from storewright.web.site.looks import answer_look

            await answer_look(self.backend, self.app, scope, receive, send)
        else:
            await self.cached(scope, receive, send)


def app(backend: Backend) -> ASGIApp:
    routed = Starlette(exception_handlers={ApiError: _refused, Exception: failure_page})
    site = _SiteHandlers(backend, routed)

    def route(handle: _VisitHandler, *served: AnyOperation) -> Route:
        """Routes the operations, which share a path, to the handler."""
        endpoint = site.endpoint(handle, is_open=served[0].admits != "visitor")
        return Route(served[0].path, endpoint, methods=[operation.method for operation in served])

    routed.router.routes += [
        Route(HEALTH.path, health),
        *checkup.routes(backend, "site"),
        route(site.enter_preview, operations.ENTER_PREVIEW),
        Route(operations.CLIENT_LINK.path, site.client_link),
        route(site.stripe_webhook, operations.STRIPE_WEBHOOK),
        route(site.specimen, operations.SPECIMEN),
        route(site.robots, operations.ROBOTS),
        route(site.sitemap, operations.SITEMAP),
        route(site.favicon, operations.FAVICON),
        route(site.file, operations.FILE),
        route(site.service, *operations.SERVICE),
        # Its POST is `cart.PRICE_CART`, whose contracts load with the cart's first request.
        Route(operations.CART_PAGE.path, site.endpoint(site.cart), methods=["GET", "POST"]),
        route(site.cart, operations.CART_STEP, operations.POST_CART_STEP),
        route(site.page, operations.PAGE, operations.POST_FORM),
    ]
    return _SiteApp(backend, routed, site.page_cache)
