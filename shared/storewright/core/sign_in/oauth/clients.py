"""Dynamically registered clients (RFC 7591), and the addresses that they may be sent back to."""

import hmac
import re
import secrets
import time
from typing import cast
from urllib.parse import urlsplit

from pydantic import ValidationError

from storewright.api.contracts.oauth import Registration
from storewright.api.contracts.sign_in import AppMetadata, AppSecret, RegisteredApp
from storewright.core.access.loopback import is_confidential, is_loopback
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.storage.records import DocumentStore, Put, Record, Shelf, get

GRANT_TYPES = ["authorization_code", "refresh_token"]

_CLIENTS = Shelf("oauth-clients")
_CLIENT_ID = re.compile(r"app_[0-9a-f]{20}")
_APP_SCHEMES = ("claude", "cursor", "vscode", "vscode-insiders", "windsurf", "zed")
# Anyone can register, so a client that nobody lets in is forgotten.
_UNUSED_SECONDS = 30 * 24 * 3600
_NAME_CHARACTERS = 80


class StoredApp(AppMetadata):
    # A hash of the client's secret, if it has one.
    secret: str | None


def app_in(record: Record) -> StoredApp:
    return cast(StoredApp, record.data)


async def register(documents: DocumentStore, metadata: object) -> RegisteredApp:
    try:
        asked = Registration.model_validate(metadata)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "body"
        raise ApiError("invalid_client_metadata", f"{where}: {problem['msg']}.") from None
    if not all(map(_may_receive_codes, asked.redirect_uris)):
        raise ApiError(
            "invalid_redirect_uri",
            "A redirect URI is https://, http:// on localhost, or an app's own scheme, with no fragment.",
        )
    # Without control and direction marks, a name cannot disguise the words around it.
    name = "".join(filter(str.isprintable, asked.client_name or "")).strip()[:_NAME_CHARACTERS]
    client: AppMetadata = {
        "client_id": new_id("app"),
        "client_id_issued_at": int(time.time()),
        "client_name": name or "An app",
        "redirect_uris": asked.redirect_uris,
        "token_endpoint_auth_method": asked.token_endpoint_auth_method or "none",
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
    }
    secret = None if client["token_endpoint_auth_method"] == "none" else secrets.token_urlsafe(32)
    stored: StoredApp = {**client, "secret": digest(secret) if secret else None}
    key = _CLIENTS.key(client["client_id"])
    await documents.commit([Put(key, dict(stored), expires=time.time() + _UNUSED_SECONDS)])
    shown_once = AppSecret(client_secret=secret, client_secret_expires_at=0) if secret else AppSecret()
    return {**client, **shown_once}


async def find(documents: DocumentStore, client_id: str) -> Record:
    record = await get(documents, _CLIENTS.key(client_id)) if _CLIENT_ID.fullmatch(client_id) else None
    if record is None:
        raise ApiError(
            "invalid_client", "This app is not registered here. Remove the connection and add it again."
        )
    return record


async def authenticate(documents: DocumentStore, client_id: str, secret: str) -> None:
    expected = app_in(await find(documents, client_id))["secret"]
    if expected and not hmac.compare_digest(expected, digest(secret)):
        raise ApiError("invalid_client", "The client secret is wrong.")


def kept(client: Record) -> Put:
    """Lifts the expiry from a client that someone has let in."""
    return Put(client.key, client.data, client)


def is_registered(client: AppMetadata, redirect_uri: str) -> bool:
    """The match is exact but for a loopback address's port, which a desktop app picks anew (RFC 8252)."""
    registered = [_portless(uri) for uri in client["redirect_uris"]]
    return _may_receive_codes(redirect_uri) and _portless(redirect_uri) in registered


def _portless(uri: str) -> str:
    return re.sub(r"^(http://[^/?]+?):\d+(?=[/?]|$)", r"\1", uri) if is_loopback(uri) else uri


def _may_receive_codes(uri: str) -> bool:
    # A browser reads a backslash as a slash, and would go to another host than the one shown.
    if not re.fullmatch(r"[!-~]{1,2000}", uri) or "#" in uri or "\\" in uri:
        return False
    try:
        parts = urlsplit(uri)
        parts.port  # noqa: B018 (raises unless it is a port)
    except ValueError:
        return False
    if parts.scheme in ("http", "https"):
        return is_confidential(uri) and bool(parts.hostname) and "@" not in parts.netloc
    return parts.scheme in _APP_SCHEMES or "." in parts.scheme
