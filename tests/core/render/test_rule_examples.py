"""Every example in every rule runs, through the real tools and renderer.

Each rule gets a fresh sample shop (`template-bundles`, with a theme uploaded),
and its fenced blocks run in order, as the owner, in demo:

    ```json writeSchema                the arguments of that tool; the call must be ok, with no warning
    ```json writeSchema warns          it must be ok, with a warning
    ```json writeSchema refused        it must fail, with any code but `internal`
    ```json result                     part of the previous call's result; "…" matches any value
    ```json                            {"path", "values"}: the arguments of updateStoreDocument
    ```handlebars                      holds {{! template: ID }} or {{! element: ID }}: replaces its html
    ```css                             holds /* template: ID */ or /* element: ID */: replaces its css
    ```js                              holds // element: ID (replaces its js) or // service: ID (its code)
    ```text                            not an example, and not run

Any other block fails the test. A writeWebTemplate with no baseVersion is given the current one, and an
argument "…" is taken from the previous result.
Afterwards the front page, every entry written and a page of every template written must render with no
finding, and use no CSS variable that is not defined. A store template must render its sample likewise.
"""

import json
import re

import pytest

from storewright.ai.prompts.rules import compose_rule, fragments
from storewright.content.documents.paths import DocPath
from storewright.content.documents.status import STATUSES
from storewright.content.routing.addresses import Routing
from storewright.content.templates.handlebars.signatures import BLOCKS, HELPERS
from tests.support.material import THEME, upload, zipped

FENCE = re.compile(r"^ *```(.*)\n((?s:.*?))^ *```", re.MULTILINE)
TARGET = re.compile(r"(?:\{\{!|/\*|//) (template|element|service): (\S+)")
SOURCE_KEYS = {"handlebars": "html", "css": "css", "js": "js"}


def examples(rule):
    found = [(info.split(), code) for info, code in FENCE.findall(compose_rule(rule))]
    return [(info, code) for info, code in found if info != ["text"]]


def call_of(info, code):
    """The tool, its arguments and the outcome that a block stands for."""
    if info == ["json"]:
        return "updateStoreDocument", json.loads(code), "ok"
    if info[:1] == ["json"]:
        return info[1], json.loads(code), [*info, "ok"][2]
    target = TARGET.search(code)
    assert target, f"The top of this file says how to mark this block:\n{code}"
    kind, name = target.groups()
    if kind == "service":
        return "writeService", {"id": name, "code": code}, "ok"
    source = {SOURCE_KEYS[info[0]]: code}
    if kind == "element":
        return "updateStoreDocument", {"path": f"elements/{name}", "values": source}, "ok"
    return "writeWebTemplate", {"schemaId": name, **source}, "ok"


def contains(whole, part):
    if isinstance(part, dict):
        return isinstance(whole, dict) and all(k in whole and contains(whole[k], v) for k, v in part.items())
    if isinstance(part, list):
        return isinstance(whole, list) and all(any(contains(w, item) for w in whole) for item in part)
    return part in ("…", whole)


async def addresses_showing(shop, paths):
    routing = Routing.of(await shop.values("store/sample"), await shop.values("setup/data"))
    entries = {path for path in paths if path.is_content}
    for path in paths:
        if path.folder == "templates/web" and path.id.startswith("general/"):
            entries.add(DocPath.stored(path.id.replace("general", "en", 1)))
        elif path.folder == "templates/web" and path.id != "layout":
            listed = (await shop.api("/admin/list", path=f"en/{path.id}"))["documents"]
            entries |= {DocPath.stored(document["path"]) for document in listed}
    addresses = {"/"}
    for path in entries:
        values = await shop.values(str(path))
        if values is not None and values.get("status") not in STATUSES[1:]:
            addresses.add(routing.address(path.locale, path.collection, path.id, values))
    return addresses - {None, "/404"}


@pytest.mark.parametrize("rule", [rule for rule in fragments() if examples(rule)])
async def test_examples(shop, rule):
    result = None
    if rule == "template-bundles":
        await upload(shop, "clay.zip", zipped(THEME), bundle=True)
    for info, code in examples(rule):
        if info == ["json", "result"]:
            assert contains(result, json.loads(code)), result
            continue
        name, args, expected = call_of(info, code)
        if name == "writeWebTemplate" and "baseVersion" not in args:
            current = await shop.tool("readWebTemplate", {"schemaId": args["schemaId"]})
            args["baseVersion"] = current.get("version")
        result = await shop.tool(
            name, {key: result[key] if value == "…" else value for key, value in args.items()}
        )
        outcome = "refused" if not result["ok"] else "warns" if result.get("warning") else "ok"
        assert outcome == expected, (code, result)
        assert result.get("error") != "internal", code
        assert not (outcome == "ok" and result.get("errors")), (code, result)
    unpublished = (await shop.ok("publishSite", {"dryRun": True}))["changes"]
    written = [DocPath.stored(each["path"]) for each in unpublished if each["action"] != "deleted"]
    for path in written:
        if path.folder == "templates/store":
            assert (await shop.api("/project/render/template", templateId=path.id))["findings"] == []
    for address in await addresses_showing(shop, written):
        page = await shop.api("/project/render", address=address)
        assert (address, page["status"], page["findings"]) == (address, 200, [])
        used = set(re.findall(r"var\((--[\w-]+)\)", page["html"]))
        assert {variable for variable in used if f"{variable}:" not in page["html"]} == set()


def test_the_rules_teach_every_helper():
    text = "".join(fragments().values())
    assert [name for name in (*BLOCKS, *HELPERS) if not re.search(rf"[{{#(`]{name}\b", text)] == []
