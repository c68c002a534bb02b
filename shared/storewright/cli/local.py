"""The data folder: a whole install on one machine."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from storewright.api.contracts import stores
from storewright.api.rights import OPERATOR
from storewright.api.seam import StoreClient, call_route
from storewright.errors import ApiError, naming_a_full_disk
from storewright.web.backend import Backend
from storewright.web.settings import Settings

_SECRET_FILES = {"STOREWRIGHT_OWNER_TOKEN": "owner-token", "STOREWRIGHT_SECRET_KEY": "secret-key"}
# Where `dev` last served the site, so that other commands' links point at it.
_SITE_URL_FILE = "site-url"


async def open_local(data: Path, **overrides: str) -> Backend:
    """On first use, makes the folder, its secrets and the published sample store."""
    try:
        with naming_a_full_disk():
            env = _environment(data, overrides)
    except OSError as error:
        raise ApiError("invalid", f"{data} cannot be the data folder: {error.strerror}.") from None
    backend = Backend(Settings(env))
    api = partial(backend.core.call, OPERATOR)
    listed = await call_route(api, stores.LIST)
    if not listed["stores"]:
        try:
            await StoreClient(api, "sample").call(stores.CREATE, sample=True)
        except ApiError as error:
            # Another command may have made it in the same moment.
            if error.code != "conflict":
                raise
    return backend


def _environment(data: Path, overrides: dict[str, str]) -> dict[str, str]:
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    site_url = data / _SITE_URL_FILE
    if "STOREWRIGHT_SITE_URL" in overrides:
        with _draft_of(site_url, overrides["STOREWRIGHT_SITE_URL"]) as draft:
            draft.replace(site_url)
    env = {
        "STOREWRIGHT_SITE_DOMAIN": "localhost",
        "STOREWRIGHT_SITE_URL": site_url.read_text() if site_url.exists() else "http://localhost:8081",
        **overrides,
        **{name: value for name, value in os.environ.items() if value},
        "STOREWRIGHT_DATA": str(data),
    }
    for name, file in _SECRET_FILES.items():
        if name not in env:
            env[name] = _kept_secret(data / file)
    return env


def _kept_secret(file: Path) -> str:
    if not file.exists():
        # Linked into place, so that two first commands agree on one whole secret.
        with _draft_of(file, f"sw_{secrets.token_urlsafe(32)}\n") as draft, suppress(FileExistsError):
            file.hardlink_to(draft)
    return file.read_text().strip()


@contextmanager
def _draft_of(file: Path, text: str) -> Iterator[Path]:
    """The text in a file beside its place, so that a failed write leaves no half of it there."""
    draft = file.with_suffix(f".{os.getpid()}")
    try:
        draft.touch(mode=0o600)
        draft.write_text(text)
        yield draft
    finally:
        draft.unlink(missing_ok=True)
