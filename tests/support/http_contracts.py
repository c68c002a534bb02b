"""Holds every answer that a function sends over HTTP, in any test, to what its operation declares."""

from functools import cache

from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import Headers
from starlette.routing import Router, compile_path

from scripts.reference.declarations import declared_operations
from storewright.api.contracts.operation import JSON

_adapter = cache(TypeAdapter)


def undeclared_http_answers(monkeypatch):
    """A list that gains a line for each answer, or item of a stream, that is not as it is declared."""
    found = []
    route = Router.__call__

    async def checked_route(router, scope, receive, send):
        operation = _operation_for(scope)
        if operation is None:
            return await route(router, scope, receive, send)
        media_type = None

        async def checked_send(message):
            nonlocal media_type
            if message["type"] == "http.response.start" and message["status"] in (200, 201):
                media_type = Headers(raw=message["headers"]).get("content-type", "").partition(";")[0]
                if media_type == JSON and message["status"] != operation.status:
                    found.append(f"{operation.method} {operation.path}: the status is {message['status']}")
            elif body := message.get("body"):
                for declared, text in _items(operation, media_type, body):
                    found.extend(f"{operation.method} {operation.path}: {f}" for f in _faults(declared, text))
            await send(message)

        return await route(router, scope, receive, checked_send)

    monkeypatch.setattr(Router, "__call__", checked_route)
    return found


@cache
def _typed_operations():
    return [
        (compile_path(each.path)[0], each) for each in declared_operations() if each.answer or each.stream
    ]


def _operation_for(scope):
    # The fakes of outside services are Starlette apps too.
    if scope["type"] != "http" or not _is_a_function(scope["app"]):
        return None
    for pattern, operation in _typed_operations():
        if operation.method == scope["method"] and pattern.match(scope["path"]):
            return operation
    return None


def _is_a_function(app):
    first = next(iter(getattr(app, "routes", ())), None)
    return getattr(getattr(first, "endpoint", None), "__module__", "").startswith("storewright.")


def _items(operation, media_type, body):
    """Each JSON text in this piece of an answer, with the type that it must have."""
    if media_type == JSON:
        return [(operation.answer, body)]
    if operation.stream is None or media_type != operation.stream.media_type:
        return []
    lines = [line for line in body.split(b"\n") if line]
    if media_type == "text/event-stream":
        lines = [line.removeprefix(b"data: ") for line in lines if line.startswith(b"data: ")]
    return [(operation.stream.item, line) for line in lines]


def _faults(declared, text):
    extra = getattr(declared, "__pydantic_config__", {}).get("extra", "forbid")
    try:
        _adapter(declared).validate_json(text, strict=True, extra=extra)
    except ValidationError as error:
        return [f"{fault['loc']}: {fault['msg']}, in {text[:300]}" for fault in error.errors()[:5]]
    return []
