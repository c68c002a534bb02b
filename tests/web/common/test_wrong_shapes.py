"""Well-formed JSON of the wrong shape is refused or stored. It is never a failure of the server."""

import os
import random
import socket

import pytest

from storewright.ai.tools.registry import tools_on
from storewright.content.documents.merge import Merge
from storewright.core.routes import all_routes
from tests.support.bulk import nested

# For a longer hunt: WRONG_SHAPES=20 pytest tests/limits/test_wrong_shapes.py
ROUNDS = int(os.environ.get("WRONG_SHAPES", "1"))
ODD = [
    *(None, True, False, 0, -1, 1, 1.5, 2**63, -(2**63), 1e300),
    *("", " ", "x", "0", "a.b", "a/b", "..", "\0", "é\u0301", "²", "%", "[", "{{", "<a", "x" * 2000),
    *([], [0], [None], ["x"], [[]], [{}], [{"key": 1}], [{"key": "a", "kind": []}], [{"id": []}]),
    *({}, {"a": 1}, {"": 1}, {"a": None}, {"a": []}, {"a": {"b": []}}, {"type": []}, {"src": 1}),
    *({"type": "html", "value": 1}, {"type": "element", "id": "x", "data": 1}, nested(1, 30)),
]
MUG = "en/products/morning-mug"
# What gets a call past its first look-up, by the argument's name.
LIKELY = {
    "path": [MUG, "en/products", "setup/web", "schemas/products", "files/mug.svg", "templates/web/products"],
    "paths": [[MUG]],
    "address": ["/", "/products/morning-mug"],
    "from": ["/old"],
    "redirect": ["/"],
    "schemaId": ["products"],
    "tableId": ["products"],
    "collection": ["products"],
    "key": ["products", "title"],
    "id": ["products", "morning-mug"],
    "product": ["morning-mug"],
    "documentId": ["products/morning-mug", MUG],
    "fieldId": ["title", "variants", "image"],
    "pageId": ["about"],
    "html": ["<p>Hello</p>"],
    "primary": ["#336699"],
    "subject": ["ada"],
    "role": ["viewer"],
    "code": ["export default {fetch: () => new Response('')}"],
    "rev": [0, 1],
    "values": [{"title": "Mug"}],
    "query": ["mug"],
}
# The keys that free-form objects are read by.
OPEN_KEYS = [
    *("title", "status", "variants", "variants.0", "variants.price", "price", "image", "seo", "slug", "body"),
    *("alsoWritten", "warning", "changeId", "routes", "env", "egress", "colors", "kind", "key", "text", "en"),
]


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    resolve = socket.getaddrinfo

    def guarded(host, *rest, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise socket.gaierror("These tests resolve no names.")
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


def likely(rng, schema, definitions, name=""):
    """A value that fits the schema, with anything at all where the schema allows that."""
    if "$ref" in schema:
        return likely(rng, definitions[schema["$ref"].rpartition("/")[2]], definitions, name)
    if "anyOf" in schema:
        return likely(rng, schema["anyOf"][0], definitions, name)
    if "enum" in schema:
        return rng.choice(schema["enum"])
    if name in LIKELY and rng.random() < 0.9:
        return rng.choice(LIKELY[name])
    if "properties" in schema:
        required = schema.get("required", ())
        return {
            key: likely(rng, member, definitions, key)
            for key, member in schema["properties"].items()
            if key in required or rng.random() < 0.25
        }
    if schema.get("type") == "array":
        return [likely(rng, schema.get("items", {}), definitions) for _ in range(rng.randint(1, 2))]
    if schema.get("type") == "object":
        return {rng.choice(OPEN_KEYS): rng.choice(ODD) for _ in range(rng.randint(1, 2))}
    kinds = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}
    fitting = [each for each in ODD if type(each) in kinds.get(schema.get("type"), (type(each),))]
    return rng.choice([rng.choice(fitting), "x" if schema.get("type") == "string" else fitting[0]])


def keys_in(value, prefix=""):
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, member in members:
        yield f"{prefix}{key}"
        yield from keys_in(member, f"{prefix}{key}.")


def spoiled(rng, value):
    """With one of its values, at any depth, replaced."""
    if not value or not isinstance(value, dict | list):
        return rng.choice(ODD)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy = value.copy()
    copy[key] = spoiled(rng, value[key]) if rng.random() < 0.7 else rng.choice(ODD)
    return copy


def attempts(rng, schema, count):
    for number in range(count * ROUNDS):
        value = likely(rng, schema, schema.get("$defs"))
        yield spoiled(rng, value) if number % 3 == 0 else value


async def test_no_route_fails(shop):
    rng = random.Random(1 + ROUNDS)
    failed = []
    # Proving a domain asks the DNS.
    for path in (path for path in all_routes() if "domain" not in path):
        for body in attempts(rng, all_routes()[path].body.model_json_schema(), 6):
            if isinstance(body, dict):
                body = body | {"storeId": "sample", "replayOnly": None}
                # One key and one fingerprint for two routes would claim that they are one call.
                if isinstance(body.get("idempotencyKey"), str):
                    body["idempotencyKey"] += path
            if (await shop.send("POST", path, body, headers={"Connection": "close"})).status_code == 500:
                failed.append((path, body))
    assert failed == []


async def test_no_tool_fails(shop):
    rng = random.Random(2 + ROUNDS)
    failed = []
    for name, tool in tools_on("api").items():
        for args in attempts(rng, tool.declaration.parameters, 4):
            if (await shop.tool(name, args)).get("error") == "internal":
                failed.append((name, args))
    assert failed == []


async def test_no_stored_value_fails_those_who_read_it(shop):
    rng = random.Random(3 + ROUNDS)
    documents = await shop.everything()
    readers = [
        *(("getStoreOverview", {}), ("auditProject", {}), ("publishSite", {"dryRun": True})),
        *(("site_list_tokens", {}), ("site_list_code_assets", {}), ("site_list_documents", {})),
        *(("content_list_collections", {}), ("content_list_documents", {"tableId": "products"})),
        *(("renderPage", {"address": each}) for each in ("/", "/products", "/products/morning-mug")),
    ]
    paths = [path for path in documents if not path.startswith(("files/", "store", "fr/"))]
    paths += [MUG, *(path for path in paths if path.startswith("setup/"))] * 4
    failed = []
    for _ in range(30 * ROUNDS):
        path = rng.choice(paths)
        rev = (await shop.api("/admin/read", path=path))["rev"]
        patch = {rng.choice([*keys_in(documents[path])] or ["a"]): rng.choice(ODD)}
        written = await shop.tool("updateStoreDocument", {"path": path, "values": patch, "rev": rev})
        results = {"the write": written}
        if written["ok"] and not written.get("unchanged"):
            results |= {f"{name} {args}": await shop.tool(name, args) for name, args in readers}
            results["the undo"] = await shop.tool("undoChange", {"changeId": written["changeId"]})
        failed += [(path, patch, by) for by, result in results.items() if result.get("error") == "internal"]
    assert failed == []


_ROUTE = {"method": "GET", "path": "/"}
_SETTINGS = {
    "routes": [_ROUTE],
    "env": {"A": "b"},
    "egress": [],
    "origins": [],
    "secrets": [],
    "enabled": True,
}
_FIELD = {"key": "a", "kind": "list", "label": "A", "of": {"kind": "select", "options": ["x"]}}
_TOKENS = {"colors": {"primary": "#336699"}, "fonts": {"body": "serif"}}
# Sound calls, each with the argument whose inside no schema describes.
FREE_FORM = [
    ("/admin/replace", {"writes": []}, "answer", {"alsoWritten": ["a"], "warning": "b", "changeId": "c"}),
    ("/admin/list", {"path": "en/products"}, "where", {"title": "a", "status": "draft"}),
    ("/project/design/preview", {}, "tokens", _TOKENS),
    ("/project/services/write", {"id": "s"}, "settings", _SETTINGS),
    ("/project/console/menu", {}, "items", [{"kind": "link", "url": "/a", "label": "A"}]),
    ("/project/console/overview", {}, "widgets", [{"kind": "orders", "days": 30}]),
    ("/admin/tools/writeSchema", {"id": "notes"}, "fields", [_FIELD]),
    ("/admin/tools/setRedirect", {"from": "/old"}, "redirects", {"en": "/"}),
    ("/admin/tools/content_create_document", {"tableId": "products"}, "fields", {"title": "A", "slug": "a"}),
]


async def test_no_value_inside_a_free_form_argument_fails(shop):
    failed = []
    for path, rest, name, sound in FREE_FORM:
        for key in keys_in(sound):
            for odd in (None, 1, "x", [[]], {"a": []}):
                args = rest | Merge().apply({name: sound}, {f"{name}.{key}": odd})
                body = {"storeId": "sample"} | ({"args": args} if "/tools/" in path else args)
                response = await shop.send("POST", path, body, headers={"Connection": "close"})
                if response.json().get("error") == "internal":
                    failed.append((path, args))
    assert failed == []
