"""`fetch` for a service: to its declared hosts only, through the guarded fetcher."""

import base64
from collections.abc import Callable
from contextlib import suppress
from typing import TypedDict
from urllib.parse import quote

import httpx
from pydantic import Base64Bytes, Field

from storewright.api.shapes import Shape
from storewright.content.services.declarations import is_listed
from storewright.core.services.handles import Bound, Handles, as_in_json, as_in_url
from storewright.core.services.operations import Header, Operations, operation
from storewright.errors import ApiError
from storewright.net.fetch import Fetcher

MAX_FETCHES = 10
MAX_BODY_BYTES = 2**20


class OutgoingRequest(Shape):
    method: str = Field(pattern=r"^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$")
    url: str = Field(max_length=8000)
    headers: list[Header] = Field(max_length=50)
    body: Base64Bytes


class FetchResult(TypedDict):
    status: int
    headers: list[tuple[str, str]]
    # In base64.
    body: str


def egress(fetcher: Fetcher, declared: list[str], handles: Handles) -> Operations:
    made = 0

    async def fetch(request: OutgoingRequest) -> FetchResult:
        nonlocal made
        made += 1
        if made > MAX_FETCHES:
            raise ApiError("too_large", f"One request may make at most {MAX_FETCHES} outgoing calls.")
        if len(request.body) > MAX_BODY_BYTES:
            raise ApiError("too_large", "An outgoing body is at most 1 MiB.")
        try:
            url = httpx.URL(request.url)
        except (httpx.InvalidURL, UnicodeError):
            raise ApiError("invalid", "This is not a URL that can be fetched.") from None
        place = (url.scheme, url.raw_host.decode(), url.port)
        if url.scheme not in ("http", "https") or url.userinfo:
            raise ApiError("invalid", "Only http and https addresses, with no password, are fetched.")
        if not is_listed(declared, *place):
            raise ApiError("forbidden", f'{url.netloc.decode()} is not in this service\'s "egress".')
        # The operator's own private hosts may do without TLS.
        is_private = is_listed(list(fetcher.allowed), *place)

        def is_bound_here(hosts: list[str]) -> bool:
            return is_listed(hosts, *place)

        def may_send(hosts: list[str]) -> bool:
            return (url.scheme == "https" or is_private) and is_bound_here(hosts)

        return await _exchange(fetcher, handles, request, url, may_send, handles.hider(is_bound_here))

    return {"fetch": operation(OutgoingRequest, fetch)}


async def _exchange(
    fetcher: Fetcher,
    handles: Handles,
    request: OutgoingRequest,
    url: httpx.URL,
    bound: Bound,
    hidden: Callable[[bytes], bytes],
) -> FetchResult:
    # Never in the host, which has been checked as it stands.
    path, mark, query = url.raw_path.partition(b"?")
    path = handles.in_request(path, bound, lambda value: quote(value, safe=":"))
    target = path + mark + handles.in_request(query, bound, as_in_url)
    spell = _spelling_for(dict(request.headers).get("content-type", "").lower())
    # A range could have an echo of a secret come back in pieces too small to recognise.
    headers = [(name, _header(handles, value, bound)) for name, value in request.headers if name != "range"]
    body = handles.in_request(request.body, bound, spell)
    try:
        answer = await fetcher.request(
            request.method,
            f"{url.scheme}://{url.netloc.decode()}{target.decode()}",
            headers=headers,
            body=body or None,
            max_bytes=MAX_BODY_BYTES,
            follow_redirects=False,
        )
    except ApiError as error:
        raise ApiError(error.code, hidden(error.message.encode()).decode()) from None
    return {
        "status": answer.status,
        "headers": [(name, hidden(value.encode()).decode("latin-1")) for name, value in answer.headers],
        "body": base64.b64encode(hidden(answer.content)).decode(),
    }


def _spelling_for(content_type: str) -> Callable[[str], str]:
    """Gives the function that writes a secret in a body of this type."""
    if "json" in content_type:
        return as_in_json
    if "urlencoded" in content_type:
        return as_in_url
    return str


def _header(handles: Handles, value: str, bound: Bound) -> str:
    scheme, _, credentials = value.partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            pair = handles.in_request(base64.b64decode(credentials, validate=True), bound)
            return f"{scheme} {base64.b64encode(pair).decode()}"
    return handles.in_request(value.encode(), bound).decode()
