"""The OpenAPI description against what the functions really serve, take and send."""

import re
from collections import Counter
from dataclasses import replace

import pytest
from jsonschema import Draft202012Validator

from scripts.reference import rights
from scripts.reference.declarations import declared_operations, declared_routes
from scripts.reference.openapi import description
from storewright.api.contracts import documents, turns
from storewright.core.route_table import MODULE_OF
from tests.support import team_story
from tests.support.endpoints import endpoints
from tests.support.http_contracts import undeclared_http_answers
from tests.support.install import running_install

# The only keys of an answer that may hold any object or value.
ANY_OBJECT = {
    # A document's values, a design's tokens and a product's options.
    "values",
    "before",
    "after",
    "mine",
    "theirs",
    "tokens",
    "options",
    # The values with which a template is previewed.
    "sample",
    # What a review's difference sets, and the body that asks for a card's review.
    "value",
    "of",
    # A tool's arguments, as the model wrote them.
    "args",
    "input",
    # A store's own service: its settings, and what it answered.
    "env",
    "body",
    # What MCP defines for each of its methods.
    "result",
    "data",
    # What a mail that was given up is made from again, which no client reads.
    "letter",
}


@pytest.fixture(scope="module")
def document():
    return description()


def operations_in(document):
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield f"{method.upper()} {path}", operation


def untyped_places(schema, place, components, seen):
    """Yields "Schema.key" for each place in or below this schema that takes any object, or any value."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        if name not in seen:
            seen.add(name)
            yield from untyped_places(components[name], name, components, seen)
        return
    parts = [*schema.get("anyOf", ()), *schema.get("prefixItems", ())]
    parts += [schema[key] for key in ("items", "additionalProperties") if isinstance(schema.get(key), dict)]
    if not parts and schema.get("type", "object") == "object" and not {"properties", "enum"} & schema.keys():
        yield place
    for part in parts:
        yield from untyped_places(part, place, components, seen)
    for key, part in schema.get("properties", {}).items():
        yield from untyped_places(part, f"{place}.{key}", components, seen)


def test_no_answer_is_a_bare_object_but_for_tenants_content(document):
    seen = set()
    untyped = set()
    for name, operation in operations_in(document):
        for response in operation["responses"].values():
            for media_type, media in response.get("content", {}).items():
                if "schema" in media or "json" in media_type:
                    untyped.update(
                        untyped_places(media["schema"], name, document["components"]["schemas"], seen)
                    )
    assert sorted(place for place in untyped if place.rpartition(".")[2] not in ANY_OBJECT) == []


def test_every_schema_and_operation_has_a_name_of_its_own(document):
    # Pydantic tells namesakes apart by their modules' names.
    assert [name for name in document["components"]["schemas"] if "__" in name] == []
    ids = Counter(operation["operationId"] for _, operation in operations_in(document))
    assert [name for name, count in ids.items() if count > 1] == []
    declared = Counter((operation.method, operation.path) for operation in declared_operations())
    assert [name for name, count in declared.items() if count > 1] == []


async def test_the_functions_serve_what_is_declared_and_nothing_else(store):
    assert sorted(route.path for route in declared_routes()) == sorted(MODULE_OF)
    declared = {("admin", "POST", path) for path in MODULE_OF}
    for operation in declared_operations():
        declared |= {(function, operation.method, operation.path) for function in operation.functions}
    served = {(each.function, each.method, each.route.path) for each in endpoints(store.backend)}
    assert served - declared == set()
    # The handler of `/cart/{rest}` serves this one.
    assert declared - served == {("site", "POST", "/cart/checkout")}


def test_only_these_need_no_token(document):
    """Written out, so that a slip in a declaration shows."""
    expected = re.compile(
        r"GET /(|health(/\w+)?|invite|authorize|console/.+|canvas/.+|\.well-known/.+)"
        r"|POST /(register|token|revoke|admin/tick/hurry)"
        r"|\w+ /(sign-in.*|admin/upload/(drop.*|session/.+|blob/.+))"
    )
    for name, operation in operations_in(document):
        if "site" not in operation["tags"]:
            assert (operation.get("security") == []) == bool(expected.fullmatch(name)), name


def test_an_operation_states_the_rights_that_it_needs(document):
    described = dict(operations_in(document))
    assert described["POST /admin/read"]["x-rights"] == {"admits": "token", "needs": "store.read"}
    assert described["POST /admin/create"]["x-rights"]["needs"] == "content.write"
    assert described["POST /project/publish"]["description"].startswith("It needs the right `publish`.")
    assert described["POST /project/wallet/topup"]["x-rights"]["admits"] == "operator"
    assert described["POST /agent/{env}"]["x-rights"]["needs"] == "ai.chat"


@pytest.mark.parametrize("name", rights.ROUTE_RIGHTS)
def test_each_right_that_a_route_can_declare_is_described(name):
    default = getattr(documents.READ, name)
    asking = {bool: True, tuple: ("publish",)}.get(type(default), "publish")
    changed = replace(documents.READ, **{name: asking})
    assert rights.route_rights(changed) != rights.route_rights(documents.READ)
    assert rights.route_rights_in_words(changed) != rights.route_rights_in_words(documents.READ)


async def test_an_answer_that_is_not_as_declared_is_noticed(store, monkeypatch):
    monkeypatch.undo()
    found = undeclared_http_answers(monkeypatch)
    monkeypatch.setattr("storewright.web.common.http.rules_digest", lambda: 7)
    await store.send("GET", "/health")
    assert [line.partition(", in ")[0] for line in found] == [
        "GET /health: ('rules',): Input should be a valid string"
    ]


def test_a_path_is_filled_in_with_its_parameters_escaped():
    assert turns.STOP_TURN.url(env="demo", id="a/b?c") == "/agent/demo/sessions/a%2Fb%3Fc/stop"


async def test_real_requests_and_events_fit_their_described_shapes(document, storage_env, fake, provider):
    def check(values, media):
        Draft202012Validator(document | {"items": media["schema"]}).validate(values)

    operation = document["paths"]["/agent/{env}"]["post"]
    fake.respond = team_story.respond
    async with running_install(storage_env | fake.env(provider)) as shop:
        asked = await shop.turn(team_story.MESSAGE)
        answer = {"sessionId": asked.session_id, "answer": {"callId": asked.card["callId"], "value": "allow"}}
        check(
            [{"storeId": "sample", "ctx": {"path": "en/pages/home"}, **answer}],
            operation["requestBody"]["content"]["application/json"],
        )
        events = asked.events + (await shop.turn(**answer)).events
    assert {event["type"] for event in events} == {
        "session",
        "reasoning",
        "text",
        "tool",
        "interactive",
        "done",
    }
    check(events, operation["responses"]["200"]["content"]["text/event-stream"])
