"""The OpenAPI description of all the functions, made from the declarations in `api/contracts`."""

import re
from collections.abc import Iterable
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from scripts.reference import rights
from scripts.reference.declarations import declared_operations, declared_routes
from storewright import __version__
from storewright.ai.agents.modes import MODES, agent_for
from storewright.api.contracts.operation import JSON, AnyOperation, Operation, Refusal
from storewright.api.contracts.route import AnyRoute
from storewright.api.contracts.turns import TurnRequest
from storewright.jsontext import Json

# By the type that each describes.
Schemas = dict[object, Json]

_ABOUT = (
    "Tags name the functions that serve an operation, and GET /config lists their addresses. "
    "Each operation's description says who may call it, and `x-rights` has the same as data."
)


def description() -> Json:
    routes = declared_routes()
    own = declared_operations()
    operations = [*map(_as_operation, routes), *own]
    contexts = [agent_for(mode).context for mode in MODES]
    schemas, components = _schemas([Refusal, *contexts, *_types_in(operations)])
    # The `mode` chooses among these, so the request's own shape takes any object.
    components[TurnRequest.__name__]["properties"]["ctx"] = {"anyOf": [schemas[each] for each in contexts]}

    paths: dict[str, Json] = {}

    def add(operation: AnyOperation, words: str, data: dict[str, object]) -> None:
        methods = paths.setdefault(operation.path.replace(":path}", "}"), {})
        methods[operation.method.lower()] = _described(operation, words, data, schemas)

    for route in routes:
        add(_as_operation(route), rights.route_rights_in_words(route), rights.route_rights(route))
    # These come second, as a function may serve a core route with an answer of its own.
    for operation in own:
        add(operation, rights.operation_rights_in_words(operation), rights.operation_rights(operation))
    refusal = {"description": "A refusal.", "content": {JSON: {"schema": schemas[Refusal]}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Storewright", "version": __version__, "description": _ABOUT},
        "servers": [{"url": "http://localhost:8080", "description": "storewright dev: all but the site"}],
        "security": [{"bearer": []}],
        "paths": dict(sorted(paths.items())),
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "responses": {"Refusal": refusal},
            "schemas": components,
        },
    }


def _as_operation(route: AnyRoute) -> AnyOperation:
    return Operation(
        "POST",
        route.path,
        route.summary,
        functions=("admin",),
        admits="token",
        body=route.body,
        answer=route.answer,
    )


def _types_in(operations: Iterable[AnyOperation]) -> list[object]:
    types: list[object] = []
    for operation in operations:
        types += [operation.body, operation.answer]
        if operation.stream:
            types.append(operation.stream.item)
    return [each for each in types if each]


def _schemas(types: Iterable[Any]) -> tuple[Schemas, Json]:
    """Gives each type's schema, and the named schemas that those refer to."""
    mode: JsonSchemaMode = "validation"
    adapters = [(each, mode, TypeAdapter(each)) for each in dict.fromkeys(types)]
    found, shared = TypeAdapter.json_schemas(adapters, ref_template="#/components/schemas/{model}")
    return {each: schema for (each, _), schema in found.items()}, shared["$defs"]


def _described(operation: AnyOperation, words: str, data: dict[str, object], schemas: Schemas) -> Json:
    described: Json = {
        "operationId": _id_of(operation),
        "summary": operation.summary,
        "description": words,
        "x-rights": data,
        "tags": operation.functions,
    }
    if parameters := _parameters(operation):
        described["parameters"] = parameters
    if operation.admits not in ("token", "operator", "scheduler", "mcp"):
        described["security"] = []
    if operation.body:
        content = {operation.body_type: {"schema": schemas[operation.body]}}
        described["requestBody"] = {"required": True, "content": content}
    described["responses"] = {str(operation.status): _success(operation, schemas)}
    # A site's pages refuse in plain text.
    if operation.answer or "site" not in operation.functions:
        described["responses"]["default"] = {"$ref": "#/components/responses/Refusal"}
    return described


def _id_of(operation: AnyOperation) -> str:
    words = re.findall(r"[a-z]+", f"{operation.method} {operation.path.replace(':path}', '}')}".lower())
    if operation.path.endswith("/"):
        words.append("")
    return "_".join(words)


def _success(operation: AnyOperation, schemas: Schemas) -> Json:
    content: Json = {}
    if operation.stream:
        content[operation.stream.media_type] = {"schema": schemas[operation.stream.item]}
    if operation.answer:
        content[JSON] = {"schema": schemas[operation.answer]}
    if operation.sends:
        content[operation.sends] = {}
    if not content:
        return {"description": "Success, with no body."}
    if operation.stream:
        return {"description": "Success. A stream's schema is that of each of its items.", "content": content}
    return {"description": "Success.", "content": content}


def _parameters(operation: AnyOperation) -> list[Json]:
    parameters: list[Json] = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in operation.parameters
    ]
    if operation.query:
        query = TypeAdapter(operation.query).json_schema()
        for name, schema in query["properties"].items():
            is_required = name in query.get("required", [])
            parameters.append({"name": name, "in": "query", "required": is_required, "schema": schema})
    if operation.stream and operation.stream.is_resumable:
        parameters.append({"name": "Last-Event-ID", "in": "header", "schema": {"type": "integer"}})
    return parameters
