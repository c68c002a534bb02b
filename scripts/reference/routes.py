"""Every route of every function, read from the apps themselves."""

import inspect
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from starlette.routing import Route

from storewright.core.route_table import MODULE_OF
from storewright.core.routes import implementation_of
from storewright.web.backend import Backend
from storewright.web.common.http import api_app

# Each needs no bearer token. The access matrix holds every other route to needing one.
_PUBLIC = {
    "GET /",
    "GET /health",
    "GET /invite",
    "GET /authorize",
    "POST /register",
    "POST /token",
    "POST /revoke",
}
_PUBLIC_BELOW = ("/console/", "/canvas/frame", "/.well-known/", "/sign-in")
# A signature, made for one upload, file or check, stands in for the token.
_SIGNED_BELOW = (
    "/canvas/files/",
    "/admin/upload/drop",
    "/admin/upload/session/",
    "/admin/upload/blob/",
    "/health/",
)


@dataclass(frozen=True)
class Endpoint:
    function: str
    method: str
    route: Route

    @property
    def path(self) -> str:
        return self.route.path_format

    @property
    def name(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def is_public(self) -> bool:
        is_listed = self.name in _PUBLIC or self.path.startswith(_PUBLIC_BELOW + _SIGNED_BELOW)
        return is_listed or self.function == "site"

    @property
    def summary(self) -> str | None:
        if self.path in MODULE_OF:
            return implementation_of(self.path).route.summary
        return " ".join((inspect.getdoc(self.route.endpoint) or "").partition("\n\n")[0].split()) or None


def endpoints(backend: Backend) -> list[Endpoint]:
    found = []
    for function in ("admin", "agent", "mcp", "uploads", "site"):
        module = import_module(f"storewright.web.{function}.app")
        app: Any = (
            module.app(backend) if function == "site" else api_app(backend.settings, module.routes(backend))
        )
        while not hasattr(app, "routes"):
            app = app.app
        for route in app.routes:
            found += [Endpoint(function, method, route) for method in sorted(route.methods - {"HEAD"})]
    return found
