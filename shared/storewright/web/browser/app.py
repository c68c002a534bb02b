"""The browser function. It has no key, database or bucket: all that it can read, a look's pass allows."""

import os
import sys
from collections.abc import Mapping

import httpx
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from storewright.api.contracts.look_transport import ORDER_PATH
from storewright.api.contracts.looks import LookOrder
from storewright.errors import ApiError
from storewright.logs import log_to
from storewright.net.tls import tls_context
from storewright.web.browser.pool import BrowserPool
from storewright.web.common.http import api_app, json_response, read_json
from storewright.web.settings import Settings


def browser_app(env: Mapping[str, str] | None = None) -> ASGIApp:
    log_to(sys.stdout)
    settings = Settings(os.environ if env is None else env)
    try:
        # Never from a request, so that no caller can send the function elsewhere.
        site_url = settings.required("STOREWRIGHT_SITE_URL", "the site function's public address")
        pool = BrowserPool(settings, site_url, httpx.AsyncHTTPTransport(verify=tls_context()))
    except ApiError as error:
        raise SystemExit(f"The browser function cannot start. {error.message}") from None

    async def look(request: Request) -> Response:
        return json_response(await pool.look(LookOrder.parse(await read_json(request))))

    # With no settings, no page's origin may call it.
    return api_app(Settings({}), [Route(ORDER_PATH, look, methods=["POST"])])
