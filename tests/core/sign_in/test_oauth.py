"""The OAuth server: codes, rotation, revocation, audience, and the bounds of a grant."""

import asyncio
import time

import pytest

from tests.support.install import running_install
from tests.support.marks import on_both_back_ends
from tests.support.mcp import call, post, tool_names
from tests.support.oauth import CALLBACK, App, consent, query_of, register


@pytest.fixture
async def app(store):
    return await App.registered(store)


@pytest.fixture
def later(monkeypatch):
    now = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: now() + seconds)


async def works(install, tokens):
    return (await post(install, "ping", token=tokens["access_token"])).status_code == 200


def error_of(response):
    return response.status_code, response.json().get("error")


async def test_a_grant_has_the_chosen_store_rights_and_toolsets(store, app):
    await store.api("/project/stores/create", storeId="other")
    token = (await app.connect(role="editor"))["access_token"]
    overview = await call(store, "getStoreOverview", token=token)
    assert (overview["storeId"], overview["role"]) == ("plain", "editor")
    names = await tool_names(store, token=token, path="/mcp?toolsets=all")
    assert "updateStoreDocument" in names
    assert not {"writeSchema", "publishSite"} & names
    assert names <= await tool_names(store, path="/mcp?toolsets=core")
    assert (await post(store, "ping", token=token, path="/mcp/other")).status_code == 403


async def test_nobody_grants_more_than_they_have(store, app):
    await store.api("/project/stores/create", storeId="other")
    editor = await store.token("editor")
    for choice in ({"role": "designer"}, {"publish": True}, {"storeId": "other"}):
        refused = await consent(store, app.request(), editor, **{"role": "editor"} | choice)
        assert error_of(refused) == (403, "forbidden")
    reader = await store.token("editor", capabilities=["store.read"])
    assert (await app.connect(reader, role="editor"))["scope"] == "store.read"


async def test_the_reply_carries_the_state_and_the_issuer(store, app):
    reply = (await consent(store, app.request())).json()["redirect"]
    assert reply.startswith(f"{CALLBACK}?")
    assert (query_of(reply)["state"], query_of(reply)["iss"]) == ("a b", store.url)


async def test_a_bad_authorization_request_gets_no_code_and_no_redirect(store, app):
    for changed, error in [
        ({"code_challenge": ""}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"redirect_uri": "https://other.example/"}, "invalid_request"),
        ({"client_id": "nobody"}, "invalid_client"),
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
        ({"resource": f"{store.url}.example/mcp"}, "invalid_target"),
        ({"resource": f"{store.url}/mcp/other"}, "invalid"),
    ]:
        assert error_of(await consent(store, app.request(**changed))) == (400, error)
        page = await store.send("GET", f"/authorize?{app.request(**changed)}", token=None)
        assert "location" not in page.headers


@on_both_back_ends
async def test_a_code_needs_its_client_and_verifier_and_works_once(store, app):
    code, other = await app.code(), await App.registered(store)
    for refused in (
        await app.exchange(code, code_verifier="w" * 50),
        await app.exchange(code, redirect_uri=f"{CALLBACK}/2"),
        await other.exchange(code),
        await app.refresh({"refresh_token": code}),
    ):
        assert error_of(refused) == (400, "invalid_grant")
    assert not await works(store, {"access_token": code})
    tokens = (await app.exchange(code)).json()
    assert await works(store, tokens)
    assert error_of(await app.exchange(code)) == (400, "invalid_grant")
    assert not await works(store, tokens)


@on_both_back_ends
async def test_a_refresh_token_rotates_and_its_later_reuse_ends_the_grant(store, app, later):
    first = await app.connect()
    second = (await app.refresh(first)).json()
    assert second["refresh_token"] != first["refresh_token"]
    assert await works(store, second)
    assert not await works(store, {"access_token": second["refresh_token"]})
    later(121)
    assert error_of(await app.refresh(first)) == (400, "invalid_grant")
    assert not await works(store, second)
    assert error_of(await app.refresh(second)) == (400, "invalid_grant")


@on_both_back_ends
async def test_refreshes_that_race_all_get_the_same_tokens(store, app):
    first = await app.connect()
    answers = [each.json() for each in await asyncio.gather(*(app.refresh(first) for _ in range(3)))]
    assert len({(each["access_token"], each["refresh_token"]) for each in answers}) == 1
    assert await works(store, (await app.refresh(answers[0])).json())
    assert error_of(await app.refresh(first)) == (400, "invalid_grant")


async def test_of_two_exchanges_at_once_only_one_succeeds(app):
    code = await app.code()
    answers = await asyncio.gather(app.exchange(code), app.exchange(code))
    assert sorted(answer.status_code for answer in answers) == [200, 400]


async def test_codes_access_tokens_and_idle_grants_expire(store, app, later):
    code, tokens = await app.code(), await app.connect()
    later(3601)
    assert error_of(await app.exchange(code)) == (400, "invalid_grant")
    refused = await post(store, "ping", token=tokens["access_token"])
    assert 'error="invalid_token"' in refused.headers["www-authenticate"]
    tokens = (await app.refresh(tokens)).json()
    assert await works(store, tokens)
    later(91 * 24 * 3600)
    assert error_of(await app.refresh(tokens)) == (400, "invalid_grant")


@pytest.mark.parametrize("kind", ["access_token", "refresh_token"])
async def test_an_app_revokes_its_own_grant(store, app, kind):
    tokens, other = await app.connect(), await App.registered(store)
    assert (await other.post("/revoke", token=tokens[kind])).status_code == 200
    assert (await app.post("/revoke", token=tokens[kind][:-4] + "aaaa")).status_code == 200
    assert await works(store, tokens)
    await app.post("/revoke", token=tokens[kind])
    assert not await works(store, tokens)
    assert error_of(await app.refresh(tokens)) == (400, "invalid_grant")


@pytest.mark.parametrize("ending", ["the grant is revoked", "their token is revoked", "they are removed"])
async def test_a_grant_follows_its_person(store, app, ending):
    ada = await store.api("/admin/tokens", subject="ada", role="designer")
    tokens = await app.connect(ada["token"])
    await store.api("/admin/members/set", subject="ada", role="viewer")
    assert "updateStoreDocument" not in await tool_names(store, token=tokens["access_token"])
    (grant,) = [each for each in (await store.api("/admin/tokens/list"))["tokens"] if "app" in each]
    assert (grant["app"], grant["subject"], grant["role"]) == ("Helpful app", "ada", "viewer")
    if ending == "they are removed":
        await store.api("/admin/members/remove", subject="ada")
    else:
        await store.api("/admin/tokens/revoke", tokenId=(grant if "grant" in ending else ada)["tokenId"])
    assert not await works(store, tokens)
    assert error_of(await app.refresh(tokens)) == (400, "invalid_grant")


async def test_a_token_is_for_one_server_and_one_operator_token(store, app, storage_env):
    tokens = await app.connect()
    same = {"STOREWRIGHT_MCP_URL": store.url}
    for env, expected in [(same, True), ({}, False), (same | {"STOREWRIGHT_OWNER_TOKEN": "n" * 20}, False)]:
        async with running_install(storage_env | env, store=None) as other:
            assert await works(other, tokens) is expected


async def test_a_confidential_client_needs_its_secret(store):
    client = (await register(store, token_endpoint_auth_method="client_secret_basic")).json()
    app = App(store, client["client_id"])
    code = await app.code()
    assert error_of(await app.exchange(code)) == (401, "invalid_client")
    assert await works(
        store, (await app.exchange(code, auth=(app.client_id, client["client_secret"]))).json()
    )


async def test_bad_requests_get_oauth_errors(store, app):
    for response, error in [
        (await store.send("POST", "/register", [], None), "invalid_client_metadata"),
        (await register(store, client_name="x" * 70_000), "invalid_request"),
        (await app.post("/token"), "invalid_request"),
        (await app.post("/token", grant_type="password"), "unsupported_grant_type"),
        (await app.post("/token", grant_type=["refresh_token", "password"]), "invalid_request"),
        (await app.exchange("é", resource="https://other.example/mcp"), "invalid_target"),
        (await app.exchange("é"), "invalid_grant"),
    ]:
        assert (response.json()["error"], "error_description" in response.json()) == (error, True)


async def test_no_secret_is_stored(store, app):
    code = await app.code()
    tokens = (await app.exchange(code)).json()
    link = (await store.api("/admin/members/invite", subject="ada", role="viewer"))["url"]
    stored = b"".join(file.read_bytes() for file in store.backend.settings.data.glob("storewright.db*"))
    assert b"Helpful app" in stored
    for secret in (code, tokens["access_token"], tokens["refresh_token"], link):
        assert secret[-40:].encode() not in stored
