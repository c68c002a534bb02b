"""The mcp function: hosted MCP, its OAuth server, and the sign-in that its consent page needs."""

from starlette.routing import Route
from starlette.types import ASGIApp

from storewright.web.backend import Backend
from storewright.web.common import checkup, sign_in
from storewright.web.common.http import api_app
from storewright.web.common.tool_access import check_tool_settings
from storewright.web.mcp import consent, discovery, hosted, oauth


def routes(backend: Backend) -> list[Route]:
    modules = (hosted, discovery, oauth, consent, sign_in)
    check_tool_settings(backend)
    own = [route for module in modules for route in module.routes(backend)]
    return [*own, *checkup.routes(backend, "mcp")]


def app(backend: Backend) -> ASGIApp:
    # Without its address the function must not start.
    discovery.public_url(backend.settings)
    return api_app(backend.settings, routes(backend))
