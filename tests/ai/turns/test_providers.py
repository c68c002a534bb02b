"""Choosing a provider for a turn, and people's own keys."""

import pytest

from tests.fakes.providers import Reply, openai_rules
from tests.support.install import running_install
from tests.support.marks import on_both_back_ends
from tests.support.script import AUTO, read, step, write

AI = "/admin/api/ai"


async def test_one_chat_moves_through_every_provider(storage_env, fake):
    models = [
        "sonnet",
        "flash",
        "gpt",
        "openai-compatible/local",
        "openrouter/vendor/blind",
        "ollama/qwen3:8b",
        "sonnet",
    ]
    async with running_install(storage_env | fake.env_of_all(), store="plain") as store:
        session_id, costs = None, []
        for number, name in enumerate(models):
            # Each model begins a turn and stops on an error, so that the next takes over in mid-turn.
            fake.play(step(write(number), read(number), thinking="Hm."), Reply(status=422))
            message = "Write a note" if number % 2 == 0 else None
            turn = await store.turn(message, sessionId=session_id, model=name, approval=AUTO)
            session_id = turn.session_id
            costs.append(turn.ending["usage"]["steps"][0])
            assert len(fake.requests[-1].results) == 2 * number + 2
    assert [seen.provider for seen in fake.requests[::2]] == [
        *("anthropic", "gemini", "openai", "openai-compatible", "openrouter", "ollama", "anthropic")
    ]
    assert costs[2]["costUsd"] > 0
    assert [(each["costUsd"], each.get("unpriced")) for each in costs[3:6]] == [
        (0, True),
        (0.0125, None),
        (0, None),
    ]


@pytest.fixture
async def keyless(storage_env, fake):
    """The operator has no key and an empty wallet, and lets people's addresses lead to the fake."""
    env = {
        "OPENAI_BASE_URL": f"{fake.url}/openai/v1",
        "STOREWRIGHT_EGRESS_ALLOW": fake.url.removeprefix("http://"),
    }
    async with running_install(
        storage_env | env | {"STOREWRIGHT_ENFORCE_CREDITS": "1"}, store="plain"
    ) as install:
        install.ada = await install.token("editor", "ada")
        yield install


async def save(install, **credential):
    response = await install.send("POST", f"{AI}/credentials", credential, install.ada)
    assert response.status_code == 201, response.text
    return response.json()["credential"]["id"]


@on_both_back_ends
async def test_a_persons_own_key_runs_their_turns_and_is_never_shown_or_charged(keyless, fake, tmp_path):
    async def ask(method, path, body=None, token=keyless.ada):
        return await keyless.send(method, AI + path, body, token)

    name = await save(keyless, providerId="openai", authMode="apiKey", apiKey="a-wrong-key")
    tested = (await ask("POST", f"/credentials/{name}/test")).json()
    assert (tested["ok"], "your saved key" in tested["message"]) == (False, True)
    await ask("PUT", f"/credentials/{name}", {"apiKey": f" {openai_rules.KEY}\n"})
    assert (await ask("POST", f"/credentials/{name}/test")).json()["ok"]
    assert (await ask("GET", f"/providers/openai/models?credentialId={name}")).json()["models"][0]["vision"]
    await ask("PUT", "/defaults/code", {"credentialId": name, "modelId": "gpt-next"})

    fake.play(step(write("a")), Reply("Done."))
    paused = await keyless.turn("Go", token=keyless.ada)
    answer = {"callId": paused.card["callId"], "value": "allow"}
    await keyless.turn(sessionId=paused.session_id, answer=answer, token=keyless.ada)
    assert [seen.model for seen in fake.requests] == ["gpt-next"] * 2
    fake.play(Reply("Hello."))
    await keyless.turn("Hi", token=keyless.ada, credentialId=name, model="gpt")
    (spent,) = (await ask("GET", "/audit")).json()["byUser"]
    assert (spent["calls"], spent["costUsd"] > 0, spent["chargedUsd"]) == (3, True, 0)

    bo = await keyless.token("owner", "bo")
    body = {"storeId": "plain", "message": "Hi", "credentialId": name}
    assert (await keyless.send("POST", "/agent/demo", body, bo)).status_code == 404
    assert (await ask("GET", "/credentials", token=bo)).json() == {"credentials": []}
    at_rest = b"".join(file.read_bytes() for file in tmp_path.glob("data/*.db*"))
    assert openai_rules.KEY.encode() not in at_rest + (await ask("GET", "/credentials")).content
    await ask("DELETE", f"/credentials/{name}")
    assert (await ask("GET", "/defaults")).json() == {"defaults": {}}


async def test_a_persons_address_passes_the_guard_unless_the_operator_allows_it(keyless, fake):
    allowed = await save(keyless, providerId="ollama", baseUrl=f"{fake.url}/ollama/")
    private = await save(
        keyless, providerId="ollama", baseUrl=f"{fake.url}/ollama".replace("127.0.0.1", "localhost")
    )
    fake.play(Reply("Hello."))
    refused = await keyless.turn("Hi", token=keyless.ada, credentialId=private, model="qwen3:8b")
    assert (refused.ending["error"], fake.requests) == ("forbidden", [])
    tested = await keyless.send("POST", f"{AI}/credentials/{private}/test", token=keyless.ada)
    assert ("not on the public web" in tested.json()["message"], fake.listed) == (True, 0)
    assert (await keyless.turn("Hi", token=keyless.ada, credentialId=allowed)).text == "Hello."


async def test_a_faulty_credential_is_refused_and_a_key_never_follows_a_new_address(keyless):
    for credential in [
        {"providerId": "other", "apiKey": "k"},
        {"providerId": "openai"},
        {"providerId": "openai", "apiKey": "k\r\nX: y"},
        {"providerId": "openai", "apiKey": "k", "baseUrl": "https://models.example"},
        {"providerId": "ollama"},
        {"providerId": "ollama", "baseUrl": "file:///models"},
    ]:
        assert (await keyless.send("POST", f"{AI}/credentials", credential, keyless.ada)).status_code == 400
    name = await save(
        keyless, providerId="openai-compatible", apiKey="k", baseUrl="https://models.example/v1"
    )
    moved = await keyless.send(
        "PUT", f"{AI}/credentials/{name}", {"baseUrl": "https://other.example"}, keyless.ada
    )
    assert '"apiKey" again' in moved.json()["message"]
