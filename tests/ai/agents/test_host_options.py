"""Thoughts that outlast their turn, a design's seeds, and other names for an element's arguments."""

import json

import pytest

from storewright import make_core_api, run_code_agent
from tests.fakes.providers import Reply
from tests.support.install import OWNER, running_install

THOUGHT = "I wonder about glazes"


@pytest.mark.parametrize("keeps", [False, True])
async def test_a_host_may_keep_thoughts_across_turns(storage_env, fake, keeps):
    settings = fake.env("anthropic")
    fake.play(*[Reply("One.", thinking=THOUGHT), Reply("Two.")] * 2)
    env = storage_env | settings | {"STOREWRIGHT_KEEP_THOUGHTS": str(int(keeps))}
    async with running_install(env, store="plain") as chat, make_core_api(chat.url, OWNER) as api:
        await chat.turn("More", sessionId=(await chat.turn("Go")).session_id)
        options = {"store_id": "plain", "settings": settings, "keep_thoughts": keeps}
        first = await run_code_agent(api, message="Go", **options)
        await run_code_agent(api, message="More", history=first.history, **options)
    assert [THOUGHT in json.dumps(request.body) for request in fake.requests[1::2]] == [keeps, keeps]


async def test_the_audit_says_where_the_sheet_has_left_its_seeds(store):
    for seeds in ({"primary": "teal", "accent": "#c2622d", "radius": 8}, {"primary": "#1a6b54"}):
        preview = await store.ok("previewDesign", seeds)
        await store.ok("commitDesign", {"previewId": preview["previewId"]})
        assert "seedDrift" not in json.dumps(await store.ok("auditProject"))
    assert (await store.values("setup/design"))["seeds"] == {"primary": "#1a6b54", "radius": 8}
    await store.write("setup/design", {"color": {"primary": {"dark": "#ff0000"}}, "radius": {"md": "0"}})
    audit = json.dumps(await store.ok("auditProject"))
    assert all(word in audit for word in ("design.seedDrift", "--color-primary", "--radius-md"))


async def test_a_refusal_says_what_we_call_an_argument(store):
    args = {"id": "card", "sampleJson": "{}", "fieldsJson": "[]"}
    message = await store.refused("invalid", "writeStoreElement", args)
    assert '"sampleJson" is called "sample"' in message
    assert '"fieldsJson" is called "fields"' in message
