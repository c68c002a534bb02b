"""Every core route, by path. Modules load in this order, and only as far as a call needs."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Any

from storewright.core.calls import Route, Routes
from storewright.errors import ApiError

_MODULES = (
    *("reads", "writes", "changes", "undo", "publish", "preview", "canvas", "design_previews", "addresses"),
    *("redirects", "file_texts", "file_images", "uploads", "upload_finish", "upload_links"),
    *("services.routes", "customers", "commerce.routes", "domains", "console_settings", "stores"),
    *("backups.reading", "backups.restoring", "access", "members", "invites", "wallet_routes"),
)


def _tables() -> Iterator[Routes]:
    return (import_module(f"storewright.core.{name}").ROUTES for name in _MODULES)


@cache
def all_routes() -> Routes:
    return {path: route for table in _tables() for path, route in table.items()}


@cache
def route_at(path: str) -> Route[Any]:
    for table in _tables():
        if path in table:
            return table[path]
    raise ApiError("not_found", f"There is no route {path}.")
