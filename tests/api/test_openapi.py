"""The OpenAPI description against what the functions really take and send."""

import asyncio

from jsonschema import Draft202012Validator

from scripts.reference.openapi import description
from tests.support import team_story
from tests.support.install import running_install


async def test_real_requests_and_events_fit_their_described_shapes(storage_env, fake, provider):
    document = await asyncio.to_thread(description)

    def check(values, content):
        (media,) = content.values()
        Draft202012Validator(document | {"items": media["schema"]}).validate(values)

    operation = document["paths"]["/agent/{env}"]["post"]
    fake.respond = team_story.respond
    async with running_install(storage_env | fake.env(provider)) as shop:
        asked = await shop.turn(team_story.MESSAGE)
        answer = {"sessionId": asked.session_id, "answer": {"callId": asked.card["callId"], "value": "allow"}}
        check(
            [{"storeId": "sample", "ctx": {"path": "en/pages/home"}, **answer}],
            operation["requestBody"]["content"],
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
    check(events, operation["responses"]["2XX"]["content"])
    ids = [each["operationId"] for path in document["paths"].values() for each in path.values()]
    assert len(ids) == len(set(ids))
