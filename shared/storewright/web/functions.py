"""What each folder in `functions/` runs. A missing setting stops it at start-up, and is named."""

import gc
import os
import sys
from collections.abc import Mapping
from importlib import import_module

from starlette.types import ASGIApp

from storewright.errors import ApiError
from storewright.loading import without_collecting
from storewright.logs import log_to
from storewright.web.backend import Backend
from storewright.web.common.http import api_app
from storewright.web.settings import Settings


@without_collecting(freeze=True)
def function_app(name: str, env: Mapping[str, str] | None = None) -> ASGIApp:
    log_to(sys.stdout)
    # At the default of 700, a busy instance stalls every stream for a full collection each second.
    gc.set_threshold(50_000)
    # Pydantic would read every installed package's metadata to find plugins, and we use none.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    module = import_module(f"storewright.web.{name}.app")
    try:
        settings = Settings(os.environ if env is None else env)
        # Cloud Run sets this.
        if settings.optional("K_SERVICE"):
            _require_deployed_settings(settings, name)
        backend = Backend(settings)
        app: ASGIApp
        if hasattr(module, "app"):
            app = module.app(backend)
        else:
            app = api_app(backend.settings, module.routes(backend))
    except ApiError as error:
        raise SystemExit(f"The {name} function cannot start. {error.message}") from None
    return app


def _require_deployed_settings(settings: Settings, name: str) -> None:
    """An instance's own disk is gone with it, and a request does not show its function's public address."""
    settings.required("STOREWRIGHT_FIRESTORE_PROJECT", "the project whose Firestore holds the records")
    settings.required("STOREWRIGHT_BUCKET", "the Cloud Storage bucket that holds the files")
    own = {"admin": ("admin", "agent", "mcp"), "mcp": ("mcp",)}.get(name, ())
    for function in (*own, "site", "uploads"):
        settings.required(f"STOREWRIGHT_{function.upper()}_URL", f"the {function} function's public address")
