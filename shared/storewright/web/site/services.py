"""Serves a store's services at /fn."""

import re
from urllib.parse import quote, urlsplit

from starlette.requests import Request
from starlette.responses import Response

from storewright.core.services.documents import live_service
from storewright.core.services.effects import EffectGuard
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.web.backend import Backend
from storewright.web.common.http import json_response, read_body
from storewright.web.site.looks import refusal

# The connection's framing, and what would reach beyond the one response.
_NOT_THE_SERVICES = re.compile(
    r"connection|keep-alive|upgrade|te|trailer|transfer-encoding|content-(length|encoding)|proxy-.*|date|server"
    r"|access-control-(?!expose-headers).*|strict-transport-security|alt-svc|service-worker-allowed|clear-site-data"
)
# The site's own cookies, such as the key to a preview, which a service neither reads nor sets.
_SITE_COOKIE = re.compile(r"[\s=]*(__\w+-)?sw_", re.IGNORECASE)
_FOR_OTHER_HOSTS = re.compile(r";\s*domain\s*=", re.IGNORECASE)
_BODILESS = (204, 205, 304)


async def serve_service(backend: Backend, view: View, request: Request, *, is_look: bool) -> Response:
    service_id = request.path_params["rest"].partition("/")[0]
    cors: dict[str, str] = {}
    try:
        cors = _cors(backend, view, request, (await live_service(view, service_id))["origins"])
        if request.method == "OPTIONS":
            response = _preflight(request)
        else:
            response = await _run(backend, view, service_id, request, EffectGuard() if is_look else None)
    except ApiError as error:
        response = _refusal(error)
    response.headers.update(cors | {"X-Content-Type-Options": "nosniff"})
    response.headers.add_vary_header("Origin")
    response.headers.setdefault("Cache-Control", "no-store")
    if view.space.env == "demo":
        response.headers.update({"Cache-Control": "private, no-store", "X-Robots-Tag": "noindex"})
    return response


def _cors(backend: Backend, view: View, request: Request, origins: list[str]) -> dict[str, str]:
    """The CORS headers. Another site's page is refused, as hiding the answer would not stop a form's POST."""
    origin = request.headers.get("origin")
    if origin is None or origin == backend.hosts.origin_of(view.space):
        return {}
    # Behind a proxy the request's own scheme is not the visitor's.
    if origin.partition("://")[2] == request.headers.get("host"):
        return {}
    if origin not in origins and "*" not in origins:
        raise ApiError("forbidden", "This page's origin is not among the service's \"origins\".")
    return {"Access-Control-Allow-Origin": origin}


def _preflight(request: Request) -> Response:
    headers = {
        "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
        "Access-Control-Allow-Headers": request.headers.get("access-control-request-headers", ""),
        "Access-Control-Max-Age": "600",
    }
    return Response(status_code=204, headers=headers)


async def _run(
    backend: Backend, view: View, service_id: str, request: Request, guard: EffectGuard | None
) -> Response:
    from storewright.core.services.running import MAX_REQUEST_BYTES, Platform, ServiceRequest, run_service

    # Still encoded, so that an escaped slash stays inside its segment.
    path = (request.scope.get("raw_path") or b"").decode("latin-1") or quote(request.scope["path"])
    query = request.scope["query_string"].decode("latin-1")
    # The segments are "", "fn", the service's id, and the rest.
    segments = path.split("/", 3)
    below = segments[3] if len(segments) > 3 else ""
    target = f"/{below}?{query}" if query else f"/{below}"
    headers = [(name, value) for name, value in request.headers.items() if name != "cookie"]
    cookies = ";".join(request.headers.getlist("cookie")).split(";")
    if kept := [cookie.strip() for cookie in cookies if cookie.strip() and not _SITE_COOKIE.match(cookie)]:
        headers.append(("cookie", "; ".join(kept)))
    body = b"" if request.method in ("GET", "HEAD") else await read_body(request, MAX_REQUEST_BYTES)
    scheme = urlsplit(backend.hosts.site_url).scheme or "https"
    incoming = ServiceRequest(
        "visitor", request.method, target, headers, body, f"{scheme}://{request.url.netloc}"
    )
    platform = Platform(backend.signer, backend.hosts, backend.fetcher)
    answer = await run_service(platform, view, service_id, incoming, guard=guard)
    if guard and guard.was_tried:
        return refusal()
    if answer.failure:
        # A limit's message is ours; any other may quote the code or its data.
        is_limit = answer.failure["error"].endswith("_limit")
        message = answer.failure["message"] if is_limit else "The service failed; its log has the cause."
        return json_response({"error": answer.failure["error"], "message": message}, 500)
    response = Response(b"" if answer.status in _BODILESS else answer.body, answer.status)
    for name, value in answer.headers:
        is_foreign = name == "set-cookie" and (_SITE_COOKIE.match(value) or _FOR_OTHER_HOSTS.search(value))
        if not is_foreign and not _NOT_THE_SERVICES.fullmatch(name):
            response.headers.append(name, value.strip())
    return response


def _refusal(error: ApiError) -> Response:
    message = "There is no such service or route." if error.code == "not_found" else error.message
    response = json_response({"error": error.code, "message": message}, error.status)
    if error.code == "method_not_allowed":
        response.headers["Allow"] = ", ".join(error.details["allow"])
    if error.code == "unavailable":
        response.headers["Retry-After"] = "1"
    return response
