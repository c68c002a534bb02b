"""Answers the requests of someone who has a client's link. Nothing here reads the working copy's content."""

import re
from typing import Self, cast

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from storewright.api.contracts.site import CLIENT_LINK
from storewright.core.comparison.pinned import Pinned
from storewright.core.documents.site_reader import StoreReader
from storewright.core.hosts import CLIENT_LINK_PURPOSE, PREVIEW_COOKIE
from storewright.core.publishing.client_links import pins_behind
from storewright.core.publishing.link_keys import KeyClaims
from storewright.core.publishing.pinned_publish import pinned_edition
from storewright.core.render.page import render_page
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.web.backend import Backend
from storewright.web.common.files import serve_file
from storewright.web.site.client_link.markup import notice_page
from storewright.web.site.client_link.review import ReviewPages

# In place of a key: the link that the browser's cookie names. A store's scripts are shown no key.
_OPENED = "opened"
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")
_BAR = (
    f'<a href="{CLIENT_LINK.url(key=_OPENED)}" lang="en" style="all:initial;position:fixed;'
    "z-index:2147483647;left:50%;bottom:12px;transform:translateX(-50%);padding:12px 18px;"
    "border-radius:99px;background:#19211e;color:#fff;font:600 14px/1.4 system-ui,sans-serif;"
    'white-space:nowrap;cursor:pointer;box-shadow:0 0 0 1px #fff8">Preview · See what changes</a>'
)


def ended() -> Response:
    return notice_page("This link has ended", "Ask whoever sent it for a new one.", 403)


def read_only() -> Response:
    text = "Forms, the cart and services are switched off here. Nothing was sent."
    return notice_page("This is only a preview", text, 403, onward="/")


@frozen
class LinkVisit:
    backend: Backend
    request: Request
    key: str
    claims: KeyClaims
    source: Pinned

    @classmethod
    async def of(cls, backend: Backend, request: Request, space: Space, key: str) -> Self | None:
        """None unless the key is this store's, and still works."""
        key = request.cookies.get(PREVIEW_COOKIE, "") if key == _OPENED else key
        claims = cast(KeyClaims | None, backend.signer.verify(CLIENT_LINK_PURPOSE, key))
        if claims is None or Space(claims["store"], "demo") != space:
            return None
        if (pins := await pins_behind(backend.documents, claims)) is None:
            return None
        source = Pinned.over(backend.own_call, space.store_id, claims["of"], pins)
        return cls(backend, request, key, claims, source)

    async def edition(self) -> View:
        return await pinned_edition(
            self.source.call, self.claims["store"], self.claims["of"], self.source.pins
        )

    async def page(self, address: str, origin: str) -> Response:
        page = await render_page(StoreReader(await self.edition()), address, origin=origin)
        if page.location:
            return RedirectResponse(page.location, 302)
        before, end, after = page.html.rpartition("</body>")
        html = before + _BAR + end + after if end else page.html + _BAR
        # A form that posts to another site would have its effect there.
        return HTMLResponse(html, page.status, {"Content-Security-Policy": "form-action 'self'"})

    async def review(self, origin: str) -> Response:
        query = self.request.query_params
        if (address := query.get("open")) is not None:
            response = RedirectResponse(address if _OWN_ADDRESS.fullmatch(address) else "/", 303)
            response.set_cookie(PREVIEW_COOKIE, self.key, httponly=True, secure=origin.startswith("https:"))
            return response
        if name := query.get("before"):
            live = await self.backend.catalogues.edition(self.source.view.space)
            return await serve_file(self.backend, live, name, self.request)
        if name := query.get("after"):
            return await serve_file(self.backend, await self.edition(), name, self.request)
        try:
            return await ReviewPages(self.source, self.edition, self.claims["exp"]).answer(query)
        except ApiError as error:
            if error.status >= 500:
                raise
            return notice_page("This is not part of the review", "", error.status, onward="?")
