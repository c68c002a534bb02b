import functions_framework.aio
from starlette.requests import Request
from starlette.types import ASGIApp

from storewright.web.browser.app import browser_app

app = browser_app()


@functions_framework.aio.http  # type: ignore[arg-type]  # An ASGI app is mounted, though it is no Response.
async def browser(request: Request) -> ASGIApp:
    return app
