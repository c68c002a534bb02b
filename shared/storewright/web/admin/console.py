"""Serves the console: its page, the sandboxed frame of its preview, and the files that both show."""

from typing import cast

from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from storewright.api.contracts import admin
from storewright.core.access.makers import LinkClaims, link_allows
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.net.resumable import storage_host
from storewright.web.backend import Backend
from storewright.web.common import sign_in
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.files import serve_file
from storewright.web.common.http import origin_of

# With no origin of its own, a store's script can reach neither the console nor its storage.
_FRAME_HEADERS = {"Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'self'"}
_FRAME = '<!doctype html><title>Preview</title><script src="../console/inside.js"></script>'


def routes(backend: Backend) -> list[Route]:
    functions = (backend.settings.optional(f"STOREWRIGHT_{name}_URL") for name in ("AGENT", "UPLOADS"))
    others = {origin_of(url) for url in functions if url}
    if backend.blobs.is_remote:
        others.add(storage_host())
    bindings = Bindings(backend)

    @bindings.serves(admin.CONSOLE)
    async def home(request: ApiRequest) -> Response:
        return sign_in.page("home", "Console", sign_in.addresses(backend), connects=sorted(others))

    @bindings.serves(admin.CANVAS_FRAME)
    async def frame(request: ApiRequest) -> Response:
        return HTMLResponse(_FRAME, headers=_FRAME_HEADERS)

    @bindings.serves(admin.CANVAS_FILE)
    async def file(request: ApiRequest) -> Response:
        claims = cast(LinkClaims | None, backend.signer.verify("files", request.path_params["key"]))
        if claims is None or not await link_allows(backend.documents, claims, "store.read"):
            raise ApiError("forbidden", "This link has expired. Reload the console.")
        view = View(backend.documents, Space(claims["store"], "demo"))
        response = await serve_file(backend, view, f"files/{request.path_params['name']}", request)
        response.headers["Access-Control-Allow-Origin"] = "*"
        response.headers["Cache-Control"] = "private, no-cache"
        return response

    return bindings.routes()
