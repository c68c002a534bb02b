"""Every route of every function, read from the apps themselves."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module

from starlette.routing import Route

from scripts.reference.declarations import declared_operations
from storewright.web.common.http import api_app


@cache
def _tokenless():
    guarded = ("token", "operator", "scheduler", "mcp")
    return {(each.method, each.path) for each in declared_operations() if each.admits not in guarded}


@dataclass(frozen=True)
class Endpoint:
    function: str
    method: str
    route: Route

    @property
    def path(self):
        return self.route.path_format

    @property
    def name(self):
        return f"{self.method} {self.path}"

    @property
    def is_public(self):
        """Whether it is declared to need no token. The access matrix holds the rest to needing one."""
        return (self.method, self.route.path) in _tokenless()


def endpoints(backend):
    found = []
    for function in ("admin", "agent", "mcp", "uploads", "site"):
        module = import_module(f"storewright.web.{function}.app")
        app = module.app(backend) if function == "site" else api_app(backend.settings, module.routes(backend))
        while not hasattr(app, "routes"):
            app = app.app
        for route in app.routes:
            found += [Endpoint(function, method, route) for method in sorted(route.methods - {"HEAD"})]
    return found
