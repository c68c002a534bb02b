"""Holds every answer that core gives, in any test, to the type that its route declares."""

from functools import cache
from typing import get_args, get_type_hints

from pydantic import TypeAdapter, ValidationError
from typing_extensions import is_typeddict

from storewright.core.gateway import Core
from storewright.core.routes import implementation_of

_adapter = cache(TypeAdapter)


def undeclared_answers(monkeypatch):
    """A list that gains a line for each answer that lacks a key, has an unknown one or has a wrong type."""
    found = []
    call = Core.call

    async def checked_call(core, caller, path, data):
        answer = await call(core, caller, path, data)
        declared = implementation_of(path).route.answer
        try:
            _adapter(declared).validate_python(answer, strict=True, extra="forbid")
        except ValidationError as error:
            faults = [fault for fault in error.errors() if not _is_allowed_key(declared, fault)]
            found.extend(f"{path}: {fault['loc']}: {fault['msg']}" for fault in faults[:5])
        return answer

    monkeypatch.setattr(Core, "call", checked_call)
    return found


def _is_allowed_key(declared, fault):
    """Whether the fault is only an unknown key, in a record that is declared open to any."""
    if fault["type"] != "extra_forbidden":
        return False
    for step in fault["loc"][:-1]:
        is_key = is_typeddict(declared)
        declared = get_type_hints(declared).get(step) if is_key else (get_args(declared) or [None])[-1]
    return getattr(declared, "__pydantic_config__", {}).get("extra") == "allow"
