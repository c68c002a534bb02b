"""A model looks at the sample shop, and the picture reaches it."""

import base64
import io
import json
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from storewright import make_core_api, run_code_agent
from storewright.ai.loop.pictures import MOST_KEPT
from storewright.storage.chats import history_shelf
from storewright.storage.records import Query
from tests.fakes.providers import Call, Reply
from tests.support.install import OWNER, running_install
from tests.support.looking import needs_chromium
from tests.support.script import answer, step, write

pytestmark = needs_chromium
PHONE = {"address": "/about", "width": 390}
OVERVIEW = Call("getStoreOverview")


def size_of(content):
    return Image.open(io.BytesIO(content)).size


@pytest.fixture
async def shop(storage_env, fake):
    async with running_install(storage_env | fake.env_of_all()) as install:
        yield install


async def stored_history(shop, session_id):
    records = await shop.backend.documents.query(Query(history_shelf(session_id)))
    return json.dumps([record.data for record in records])


async def test_an_mcp_client_gets_an_image_block_through_the_command_and_the_deployment(shop, tmp_path):
    command = str(Path(sys.executable).with_name("storewright"))
    env = {"STOREWRIGHT_URL": shop.url, "STOREWRIGHT_TOKEN": OWNER, "NO_GCE_CHECK": "true"}
    async with Client(StdioServerParameters(command=command, args=["mcp"], env=env, cwd=tmp_path)) as client:
        result = await client.call_tool("lookAtPage", PHONE)
    text, image = result.content
    seen = json.loads(text.text)
    assert (image.mime_type, result.structured_content, seen["status"]) == ("image/jpeg", None, 200)
    assert size_of(base64.b64decode(image.data)) == (390, seen["picture"]["height"])
    assert len(text.text) < 2000


async def test_each_provider_gets_the_picture_in_its_own_form(shop, fake):
    async def last_request(model):
        fake.play(step(OVERVIEW, Call("lookAtPage", PHONE)), Reply("Seen."))
        assert (await shop.turn("Look", model=model)).text == "Seen."
        return fake.requests[-1]

    claude, gemini, gpt, local = [
        await last_request(model) for model in ("sonnet", "flash", "gpt", "openai-compatible/local")
    ]
    for seen in (claude, gemini, gpt, local):
        assert [size_of(content)[0] for _, content in seen.files] == [390]
    assert claude.body["messages"][-1]["content"][1]["content"][1]["type"] == "image"
    assert "inlineData" in gemini.body["contents"][-1]["parts"][1]["functionResponse"]["parts"][0]
    assert gpt.body["input"][-1]["output"][1]["type"] == "input_image"
    assert "result 2, from lookAtPage" in local.user_texts[-1]

    blind = await last_request("openrouter/vendor/blind")
    assert "expected `text`" in str(fake.refused.pop())
    _, result = blind.last_results[1]
    assert (blind.files, "findings" in result, "cannot be shown" in result["picture"]) == ([], True, True)


async def test_old_pictures_leave_and_none_is_stored_in_the_history(shop, fake):
    looks = [Call("lookAtPage", {"width": 300 + number, "element": "h1"}) for number in range(MOST_KEPT + 1)]
    fake.play(*map(step, looks), step(looks[-1]), Reply("Seen."), Reply("Welcome."))
    turn = await shop.turn("Look")
    assert [len(seen.files) for seen in fake.requests] == [*range(MOST_KEPT + 1), 4, 4]
    assert "No longer shown" in fake.requests[-1].results[0][1]["picture"]
    stored = await stored_history(shop, turn.session_id)
    assert ("attachment" in stored, "/9j/" in stored) == (False, False)
    await shop.turn("Thanks", sessionId=turn.session_id)
    assert fake.requests[-1].files == []


async def test_a_picture_waits_with_its_step_for_a_card(shop, fake):
    fake.play(step(Call("lookAtPage", PHONE), write("one")), Reply("Done."))
    paused = await shop.turn("Look, and write")
    assert "/9j/" not in await stored_history(shop, paused.session_id)
    await shop.turn(**answer(paused, "allow"))
    assert len(fake.requests[-1].files) == 1


async def test_an_embedded_turn_sees_the_picture_and_hands_back_none(shop, fake):
    fake.play(step(Call("lookAtPage", PHONE)), step(write("one")))
    async with make_core_api(shop.url, OWNER) as api:
        paused = await run_code_agent(api, store_id="sample", message="Look", settings=fake.env("anthropic"))
    assert (paused.status, len(fake.requests[-1].files)) == ("paused", 1)
    assert "inlineData" not in json.dumps(paused.history)


async def test_findings_name_the_element_and_live_is_not_the_working_copy(shop):
    await shop.api("/project/publish")
    element = {"html": '<p class="note">Hello</p>', "css": ".note{width:900px}", "js": "root.missing()"}
    await shop.ok("writeStoreElement", {"elementId": "note", "name": "Note", **element})
    await shop.write("en/pages/try", {"title": "Try", "status": "published"})
    await shop.ok("writeWebTemplate", {"schemaId": "general/pages/try", "html": '{{element "note"}}'})
    seen = await shop.ok("lookAtPage", {"address": "/try", "width": 390})
    assert [(each["check"], each["selector"], each["template"]) for each in seen["findings"]] == [
        ("script_error", "p.note", "elements/note"),
        ("overflow", "p.note", "elements/note"),
    ]
    assert (await shop.ok("lookAtPage", {"address": "/try", "live": True}))["status"] == 404
    assert "renderPage" in (await shop.ok("lookAtPage", {"address": "/nowhere"}))["note"]
    assert "target" in await shop.refused("invalid", "lookAtPage", {"actions": [{"do": "click"}]})


async def test_the_site_agent_sees_its_page_with_no_editor(shop, fake):
    html = '<div><p style="height:50px">One</p><p style="height:120px">Two</p></div>'
    await shop.write("en/pages/try", {"title": "Try", "status": "published"})
    await shop.ok("writeWebTemplate", {"schemaId": "general/pages/try", "html": html})
    opened = {"page": {"id": "try"}}
    read = await shop.ok("site_read_document", snapshot=opened)
    second = read["html"].split('uid="')[-1].partition('"')[0]
    fake.play(
        step(
            Call("site_render_snapshot", {"breakpointId": "mobile"}),
            Call("site_render_snapshot", {"nodeId": second}),
            Call("site_render_snapshot", {"nodeId": "template:products#root"}),
        ),
        Reply("Seen."),
    )
    await shop.turn("Look", mode="site", ctx=opened, editor=False)
    page, node, _ = (size_of(content) for _, content in fake.requests[-1].files)
    assert (page[0], node[1] in (136, 137)) == (375, True)
    addresses = [result["address"] for _, result in fake.requests[-1].results]
    assert (addresses[:2], addresses[2].startswith("/products/")) == (["/try", "/try"], True)
