"""Every core route, by path. Modules load in this order, and only as far as a call needs."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Any

from storewright.core.calls import Route, Routes
from storewright.errors import ApiError

_MODULES = (
    *("documents.reads", "documents.writes", "history.changes", "history.undo", "history.publish"),
    *("previews.pages", "previews.canvas", "previews.designs", "routing.addresses", "routing.redirects"),
    *("files.texts", "files.images", "files.upload_start", "files.upload_finish", "files.upload_links"),
    *("services.routes", "commerce.customers", "commerce.routes", "routing.domains", "console_settings"),
    *("stores", "backups.reading", "backups.restoring", "access.tokens", "access.members", "access.invites"),
    "billing.routes",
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
