"""The OpenAPI description of all the functions."""

import asyncio
import re
import secrets
from contextlib import aclosing
from tempfile import TemporaryDirectory

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from scripts.reference.events import TurnEvent
from scripts.reference.routes import Endpoint, endpoints
from storewright import __version__
from storewright.ai.agents.modes import MODES, agent_for
from storewright.ai.turns.bridge import ToolAnswer
from storewright.ai.turns.conversations import ConversationChange, NewConversation
from storewright.ai.turns.keyring import Choice, CredentialChange, NewCredential
from storewright.ai.turns.request import TurnRequest
from storewright.api.shapes import Shape
from storewright.content.documents.paths import Env
from storewright.core.files.upload_start import StartBody
from storewright.core.routes import all_routes
from storewright.core.sign_in.oauth.clients import Registration
from storewright.jsontext import Json
from storewright.web.agent.app import SessionsQuery
from storewright.web.agent.conversations import ChatBody
from storewright.web.backend import Backend
from storewright.web.common.sign_in import Credential
from storewright.web.common.tool_calls import ToolRequest
from storewright.web.mcp.consent import ConsentBody
from storewright.web.settings import Settings


class Failure(BaseModel):
    error: str
    message: str


class ToolResult(BaseModel, extra="allow"):
    """With `ok` false, `error` is a code and `message` says what to try. tools.json describes each tool."""

    ok: bool
    error: str | None = None
    message: str | None = None


class McpQuery(Shape):
    env: Env = "demo"
    toolsets: str = "default"


class PageQuery(Shape):
    cursor: str | None = None


_JSON = "application/json"
_MCP = [f"POST /mcp{rest}" for rest in ("", "/", "/{storeId}", "/{storeId}/")]
_BODIES: dict[str, type[BaseModel]] = {
    **{f"POST {path}": route.body for path, route in all_routes().items()},
    "POST /admin/tools/{name}": ToolRequest,
    "POST /agent/{env}": TurnRequest,
    "POST /admin/api/ai/credentials": NewCredential,
    "PUT /admin/api/ai/credentials/{id}": CredentialChange,
    "PUT /admin/api/ai/defaults/{scope}": Choice,
    "POST /admin/api/ai/chat/{scope}": ChatBody,
    "POST /admin/api/ai/tool-result": ToolAnswer,
    "POST /admin/api/ai/conversations": NewConversation,
    "PUT /admin/api/ai/conversations/{id}": ConversationChange,
    "POST /admin/upload/start": StartBody,
    "POST /authorize": ConsentBody,
    "POST /register": Registration,
    "POST /sign-in": Credential,
    "POST /sign-in/invitation": Credential,
}
_OTHER_BODIES = dict.fromkeys(_MCP, _JSON) | dict.fromkeys(
    ("POST /token", "POST /revoke"), "application/x-www-form-urlencoded"
)
_QUERIES: dict[str, type[BaseModel]] = {
    **dict.fromkeys(_MCP, McpQuery),
    "GET /agent/{env}/sessions": SessionsQuery,
    "GET /agent/{env}/sessions/{id}": PageQuery,
}
_ANSWERS: dict[str, tuple[str, type[BaseModel]]] = {
    "POST /admin/tools/{name}": (_JSON, ToolResult),
    "POST /agent/{env}": ("text/event-stream", TurnEvent),
    "GET /agent/{env}/sessions/{id}/events": ("text/event-stream", TurnEvent),
}
_PAGES = ("GET /", "GET /invite", "GET /sign-in", "GET /authorize")


def description() -> Json:
    models: list[type[BaseModel]] = [*_BODIES.values(), Failure, ToolResult, TurnEvent]
    models += [agent.context for agent in map(agent_for, MODES)]
    named, shared = models_json_schema(
        [(model, "validation") for model in models], ref_template="#/components/schemas/{model}"
    )
    refs: dict[type, Json] = {model: ref for (model, _), ref in named.items()}
    schemas = shared["$defs"]
    schemas["TurnRequest"]["properties"]["ctx"] = {
        "anyOf": [refs[agent.context] for agent in map(agent_for, MODES)]
    }
    paths: Json = {}
    for endpoint in asyncio.run(_endpoints()):
        operations = paths.setdefault(endpoint.path, {})
        operation = operations.setdefault(endpoint.method.lower(), _operation(endpoint, refs))
        operation["tags"] = list(dict.fromkeys([*operation["tags"], endpoint.function]))
    about = "Tags name the functions that serve an operation. GET /config lists their addresses."
    return {
        "openapi": "3.1.0",
        "info": {"title": "Storewright", "version": __version__, "description": about},
        "servers": [{"url": "http://localhost:8080", "description": "storewright dev: all but the site"}],
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "responses": {
                "Failure": {"description": "A refusal.", "content": {_JSON: {"schema": refs[Failure]}}}
            },
            "schemas": schemas,
        },
    }


async def _endpoints() -> list[Endpoint]:
    with TemporaryDirectory() as folder:
        env = {f"STOREWRIGHT_{name}": secrets.token_hex() for name in ("OWNER_TOKEN", "SECRET_KEY")}
        async with aclosing(Backend(Settings(env | {"STOREWRIGHT_DATA": folder}))) as backend:
            return endpoints(backend)


def _operation(endpoint: Endpoint, refs: dict[type, Json]) -> Json:
    name, core = endpoint.name, all_routes().get(endpoint.path)
    operation = {
        "operationId": "_".join(re.findall(r"[A-Za-z]+", name.lower())) + "_" * name.endswith("/"),
        "summary": endpoint.summary,
        "description": core and core.needs and f"Needs the right `{core.needs}`.",
        "parameters": _parameters(endpoint),
    }
    described: Json = {key: value for key, value in operation.items() if value} | {"tags": []}
    if endpoint.is_public:
        described["security"] = []
    if name in _BODIES or name in _OTHER_BODIES:
        schema = refs[_BODIES[name]] if name in _BODIES else {"type": "object"}
        described["requestBody"] = {
            "required": True,
            "content": {_OTHER_BODIES.get(name, _JSON): {"schema": schema}},
        }
    responses: Json = {"2XX": {"description": "Success.", "content": _content(endpoint, refs)}}
    if endpoint.function != "site":
        responses["default"] = {"$ref": "#/components/responses/Failure"}
    return described | {"responses": responses}


def _content(endpoint: Endpoint, refs: dict[type, Json]) -> Json:
    if endpoint.name in _ANSWERS:
        media_type, model = _ANSWERS[endpoint.name]
        return {media_type: {"schema": refs[model]}}
    if endpoint.name in _PAGES:
        return {"text/html": {}}
    is_any_file = endpoint.function == "site" or "/assets/" in endpoint.path
    return {"*/*": {}} if is_any_file else {_JSON: {"schema": {"type": "object"}}}


def _parameters(endpoint: Endpoint) -> list[Json]:
    parameters: list[Json] = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in endpoint.route.param_convertors
    ]
    if model := _QUERIES.get(endpoint.name):
        query = model.model_json_schema()
        parameters += [
            {"name": name, "in": "query", "required": name in query.get("required", []), "schema": schema}
            for name, schema in query["properties"].items()
        ]
    if endpoint.name in _ANSWERS and _ANSWERS[endpoint.name][1] is TurnEvent:
        parameters.append({"name": "Last-Event-ID", "in": "header", "schema": {"type": "integer"}})
    return parameters
