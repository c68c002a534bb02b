"""Finds a route's handler, and imports only the module that has it."""

from importlib import import_module

from storewright.api.contracts.route import AnyRoute
from storewright.core.calls import IMPLEMENTATIONS, Implementation
from storewright.core.route_table import MODULE_OF
from storewright.errors import ApiError


def implementation_of(path: str) -> Implementation:
    if path not in IMPLEMENTATIONS:
        if path not in MODULE_OF:
            raise ApiError("not_found", f"There is no route {path}.")
        import_module(f"storewright.core.{MODULE_OF[path]}")
    return IMPLEMENTATIONS[path]


def all_routes() -> dict[str, AnyRoute]:
    """Every route, by path. This imports all of them."""
    return {path: implementation_of(path).route for path in MODULE_OF}
