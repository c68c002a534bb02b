"""A service's declarations: which requests reach it, where it may call, and what is a credential."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from storewright.content.services.records import ServiceRoute
from storewright.errors import ApiError

SERVICE_ID = re.compile(r"[A-Za-z0-9][\w-]{0,63}", re.ASCII)
NAME = re.compile(r"[A-Z][A-Z0-9_]{0,63}")
ROUTE_PATH = re.compile(r"/|/\*|(/(:[A-Za-z]\w*|[\w~-][\w.~-]*))+(/\*)?", re.ASCII)
HOST = re.compile(r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?(:[1-9]\d{0,4})?", re.ASCII)
ORIGIN = re.compile(rf"\*|https?://{HOST.pattern}", re.ASCII)
SAFE_METHODS = ("GET", "HEAD")
HOW_TO_SET_A_SECRET = (
    'List its name in "secretNames" and read it as env.NAME; a person sets the value with '
    "`storewright service secret set`."
)

_CREDENTIAL_NAME = re.compile(
    r"secret|password|(?:token|key|passphrase|credentials?|(?<![a-z])(?:pass|pwd|auth))$", re.IGNORECASE
)
_PUBLIC_NAME = re.compile(r"public|publishable|site_?key", re.IGNORECASE)
_CREDENTIAL = re.compile(
    r"""
    \b(?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|shp(?:at|ss|ca)_)\w{8,}
    | \b(?:sk-|xox[abprs]-|xkeysib-|glpat-|AIza|SG\.|eyJ[\w-]{10,200}\.eyJ)(?=[\w.-]{0,60}\d)[\w.-]{20,}
    | \bAKIA[A-Z0-9]{16}\b
    | -----BEGIN[A-Z\ ]{1,20}PRIVATE\ KEY
    | \b(?:Bearer|Basic)\ (?=[\w.+/=-]{0,60}\d)[\w.+/=-]{20,}
    | ://[^\s/:@"'`$]{1,100}:[^\s/@"'`$]{1,200}@
    | hooks\.slack\.com/services/\w+/\w+/\w+
    | (?i:secret|password|token|api[_-]?key)["']?\s{0,9}[:=]\s{0,9}["'`]
      (?=[\w+/=.-]{0,60}\d)(?![A-Z0-9]+_[A-Z0-9_]+["'`])[\w+/=.-]{16,200}["'`]
    """,
    re.VERBOSE | re.ASCII,
)


def is_credential_name(name: str) -> bool:
    return bool(_CREDENTIAL_NAME.search(name)) and not _PUBLIC_NAME.search(name)


def credentials_in(text: str) -> Iterator[int]:
    """Gives each offset at which something that looks like a credential starts."""
    return (found.start() for found in _CREDENTIAL.finditer(text))


def is_listed(hosts: list[str], scheme: str, host: str, port: int | None) -> bool:
    """Tells whether the hosts include this one. An entry with no port stands for the scheme's own."""
    default_port = 443 if scheme == "https" else 80
    if port is None:
        port = default_port
    return f"{host}:{port}" in hosts or (port == default_port and host in hosts)


def match_route(routes: list[ServiceRoute], method: str, path: str) -> tuple[ServiceRoute, dict[str, str]]:
    """Finds the first declared route that takes this percent-encoded path, with its parameters."""
    fitting = [(route, found) for route in routes if (found := _parameters(route["path"], path)) is not None]
    for route, parameters in fitting:
        if route["method"] == ("GET" if method == "HEAD" else method):
            return route, parameters
    if allowed := sorted({route["method"] for route, _ in fitting}):
        raise ApiError("method_not_allowed", f"This route takes {', '.join(allowed)}.", allow=allowed)
    raise ApiError("not_found", "The service declares no such route.")


def _parameters(pattern: str, path: str) -> dict[str, str] | None:
    wanted = pattern.rstrip("/").split("/")
    given = [unquote(segment) for segment in path.removesuffix("/").split("/")]
    # The handler's URL would resolve these, and so show it a path that was never declared.
    if "\\" in path or any(segment in (".", "..") for segment in given):
        return None
    found = {}
    if wanted[-1] == "*":
        wanted.pop()
        found["*"] = "/".join(given[len(wanted) :])
        given = given[: len(wanted)]
    if len(given) != len(wanted):
        return None
    for part, segment in zip(wanted, given, strict=True):
        if part.startswith(":") and segment:
            found[part[1:]] = segment
        elif part != segment:
            return None
    return found
