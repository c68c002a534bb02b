"""Holds every answer that core gives, in any test, to the type that its route declares."""

from functools import cache

from pydantic import TypeAdapter, ValidationError

from storewright.core.gateway import Core
from storewright.core.routes import implementation_of

_adapter = cache(TypeAdapter)


def undeclared_answers(monkeypatch):
    """A list that gains a line for each answer that lacks a key, has an unknown one or has a wrong type."""
    found = []
    call = Core.call

    async def checked_call(core, caller, path, data):
        answer = await call(core, caller, path, data)
        try:
            _adapter(implementation_of(path).route.answer).validate_python(
                answer, strict=True, extra="forbid"
            )
        except ValidationError as error:
            found.extend(f"{path}: {fault['loc']}: {fault['msg']}" for fault in error.errors()[:5])
        return answer

    monkeypatch.setattr(Core, "call", checked_call)
    return found
