"""Runs a service's route. Importing this loads the sandbox, so import it only where one is about to run."""

import base64
import logging
import time
from dataclasses import field
from typing import Literal

from pydantic import Base64Bytes, Field

from storewright.api.contracts.site import SERVICES_PREFIX
from storewright.api.shapes import Shape
from storewright.clock import iso_time
from storewright.content.services.check import CodeFinding
from storewright.content.services.declarations import match_route
from storewright.content.services.records import LoggedRequest, LogLine, ServiceFailure
from storewright.core.hosts import Hosts
from storewright.core.services.content import content
from storewright.core.services.documents import live_service
from storewright.core.services.effects import EffectGuard
from storewright.core.services.egress import egress
from storewright.core.services.handles import Handles
from storewright.core.services.hashing import hashing
from storewright.core.services.operations import Header, Operations
from storewright.core.services.orders import orders
from storewright.core.services.request_log import record_request
from storewright.core.services.sandbox.limits import Limits, RunFailure
from storewright.core.services.sandbox.run import Run
from storewright.core.services.sealed_secrets import stored_secrets
from storewright.core.services.slots import slot
from storewright.core.services.state import state
from storewright.core.space import View
from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json, size_of
from storewright.logs import log_event
from storewright.net.fetch import Fetcher

LIMITS = Limits()
MAX_REQUEST_BYTES = 2**20
_MAX_HEADER_BYTES = 16 * 1024
_CHECK_OF_FAILURE = {"no_handler": "handler", "import": "unsupported"}
_log = logging.getLogger(__name__)


@frozen
class Platform:
    signer: Signer
    hosts: Hosts
    fetcher: Fetcher


@frozen
class ServiceRequest:
    # The code reads it as env.caller: the open web, a token's holder, or the store's own code.
    caller: Literal["visitor", "admin", "store"]
    method: str
    # Under {SERVICES_PREFIX}{id}, percent-encoded, with any query.
    target: str
    headers: list[tuple[str, str]] = field(default_factory=list)
    body: bytes = b""
    # Left out: the site's own address.
    origin: str | None = None


@frozen
class ServiceResponse:
    version: int
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    lines: list[LogLine]
    # Set if the code gave no answer. The status is then 500.
    failure: ServiceFailure | None = None


class _CodeResponse(Shape):
    status: int = Field(ge=200, le=599)
    headers: list[Header]
    body: Base64Bytes


async def run_service(
    platform: Platform,
    view: View,
    service_id: str,
    request: ServiceRequest,
    bindings: Operations | None = None,
    guard: EffectGuard | None = None,
) -> ServiceResponse:
    """Runs the live version, and logs it. `bindings` adds to `env`. An `ApiError` means that nothing ran.

    Under a `guard` it has no effect, and leaves no log.
    """
    service = await live_service(view, service_id)
    route, params = match_route(service["routes"], request.method, request.target.partition("?")[0])
    if len(request.body) > MAX_REQUEST_BYTES:
        raise ApiError("too_large", "A request to a service is at most 1 MiB.")
    stored = await stored_secrets(view, service_id) if service["secrets"] else {}
    handles = Handles(platform.signer, view.space, service_id, service["secrets"], stored)
    bindings = state(view, service_id) | content(view) | await orders(view, service_id) | (bindings or {})
    built_in = hashing(handles) | egress(platform.fetcher, service["egress"], handles)
    origin = request.origin or platform.hosts.origin_of(view.space) or "http://localhost"
    store = {"id": view.space.store_id, "env": view.space.env, "url": origin, "locales": await view.locales()}
    start = {
        "request": {
            "url": f"{origin}{SERVICES_PREFIX}{service_id}{request.target}",
            "method": request.method,
            "headers": request.headers,
            "body": base64.b64encode(request.body).decode(),
            "route": route["path"],
            "params": params,
        },
        "env": service["env"] | handles.by_name | {"store": store, "caller": request.caller},
        "bindings": list(bindings),
    }
    operations = bindings | built_in
    if guard:
        operations = guard.guarded(operations)
    async with slot(view):
        started = time.monotonic()
        response = await _response(Run(service["code"], operations, LIMITS), start, service["version"])
    if guard:
        return response
    ms = round((time.monotonic() - started) * 1000)
    log_event(
        "service",
        storeId=view.space.store_id,
        env=view.space.env,
        service=service_id,
        version=response.version,
        status=response.status,
        ms=ms,
    )
    logged: LoggedRequest = {
        "at": iso_time(),
        "route": f"{route['method']} {route['path']}",
        "lines": response.lines,
        "version": response.version,
        "status": response.status,
        "ms": ms,
    }
    try:
        await record_request(view, service_id, logged)
    except ApiError:
        # The code has run: failing now would have its caller run it again.
        _log.exception("A service's log could not be saved")
    return response


async def load_problem(view: View, code: str) -> CodeFinding | None:
    """Runs the module's top level, with nothing to reach."""
    try:
        async with slot(view):
            await Run(code, {}, LIMITS).finish({})
    except RunFailure as failure:
        if failure.message.startswith("SyntaxError"):
            check = "syntax"
        else:
            check = _CHECK_OF_FAILURE.get(failure.code, "load")
        return CodeFinding(check, failure.message, failure.line)
    return None


async def _response(run: Run, start: Json, version: int) -> ServiceResponse:
    try:
        answer = _checked(await run.finish(start))
    except RunFailure as failure:
        shown: ServiceFailure = {"error": failure.code, "message": failure.message}
        if failure.line:
            shown["message"] += f" (line {failure.line})"
            shown["line"] = failure.line
        last_line: LogLine = {"level": "error", "text": shown["message"]}
        return ServiceResponse(version, 500, [], b"", [*run.log.lines, last_line], shown)
    return ServiceResponse(version, answer.status, answer.headers, answer.body, run.log.lines)


def _checked(outcome: Json) -> _CodeResponse:
    try:
        answer = _CodeResponse.parse(outcome)
    except ApiError as error:
        raise RunFailure("no_response", f"The response cannot be sent: {error.message}") from None
    if len(answer.body) > LIMITS.response_bytes or size_of(answer.headers) > _MAX_HEADER_BYTES:
        raise RunFailure(
            "size_limit", "The response is too large: its limit is 1 MiB, with 16 KiB of headers."
        )
    return answer
