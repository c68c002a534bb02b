"""Finds a route's handler, and imports only the module that has it."""

from importlib import import_module

from storewright.api.contracts.route import AnyRoute, Route
from storewright.core.calls import IMPLEMENTATIONS, Implementation
from storewright.core.route_table import MODULE_OF
from storewright.errors import ApiError


def implementation_of(path: str) -> Implementation:
    if path not in IMPLEMENTATIONS:
        if path not in MODULE_OF:
            raise ApiError("not_found", f"There is no route {path}.")
        module = import_module(f"storewright.core.{MODULE_OF[path]}")
        for name, old in getattr(module, "ROUTES", {}).items():
            IMPLEMENTATIONS[name] = Implementation(
                Route(name, "", old.body, dict, needs=old.needs), old.handle
            )
    return IMPLEMENTATIONS[path]


def all_routes() -> dict[str, AnyRoute]:
    """Every route, by path. This imports all of them."""
    return {path: implementation_of(path).route for path in MODULE_OF}
