"""Invitations, roles, removal, and other sites' admin pages."""

import asyncio
import time

from storewright.core.sign_in.credentials import operator_link
from tests.support.install import OWNER, running_install
from tests.support.marks import on_both_back_ends


async def invite(store, subject="ada", role="editor", **options):
    return await store.api("/admin/members/invite", subject=subject, role=role, **options)


async def sign_in(store, credential, path="/sign-in"):
    return await store.send("POST", path, {"credential": credential}, None)


async def role_of(store, token):
    return (await store.send("POST", "/project/whoami", {}, token)).json().get("role")


async def status_of(store, route, token, **body):
    return (await store.send("POST", route, {"storeId": store.store, **body}, token)).status_code


@on_both_back_ends
async def test_a_member_is_invited_promoted_and_removed(store):
    link = (await invite(store))["url"]
    assert link.startswith(f"{store.url}/invite#")
    assert (await sign_in(store, link, "/sign-in/invitation")).json()["role"] == "editor"
    assert [each["subject"] for each in (await store.api("/admin/members"))["invites"]] == ["ada"]

    token = (await sign_in(store, link)).json()["token"]
    assert (await sign_in(store, link)).status_code == 401
    people = await store.api("/admin/members")
    assert ([(each["subject"], each["role"]) for each in people["members"]], people["invites"]) == (
        [("ada", "editor")],
        [],
    )
    for role in ("designer", "viewer"):
        await store.api("/admin/members/set", subject="ada", role=role)
        assert await role_of(store, token) == role

    await store.api("/admin/members/remove", subject="ada")
    assert await role_of(store, token) is None
    await sign_in(store, (await invite(store))["url"])
    assert await role_of(store, token) is None


async def test_a_link_opened_twice_at_once_admits_one(store):
    link = (await invite(store))["url"]
    answers = await asyncio.gather(sign_in(store, link), sign_in(store, link))
    assert sorted(answer.status_code for answer in answers) == [200, 401]


async def test_a_link_ends_when_withdrawn_or_expired_or_its_inviter_is_demoted(store, monkeypatch):
    withdrawn, brief = await invite(store), await invite(store, expiresIn=60)
    orphaned = await invite(store, "their-other-self", "owner", token=await store.token("owner", "leaver"))
    await store.api("/admin/members/withdraw", inviteId=withdrawn["inviteId"])
    await store.api("/admin/members/set", subject="leaver", role="editor")
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 61)
    for each in (withdrawn, brief, orphaned):
        assert "Ask an owner for another" in (await sign_in(store, each["url"])).json()["message"]


@on_both_back_ends
async def test_a_store_keeps_an_owner(store):
    ada, bob = await store.token("owner", "ada"), await store.token("owner", "bob")
    statuses = await asyncio.gather(
        status_of(store, "/admin/members/remove", ada, subject="bob"),
        status_of(store, "/admin/members/remove", bob, subject="ada"),
    )
    assert statuses.count(200) == 1
    last, token = ("ada", ada) if statuses[0] == 200 else ("bob", bob)
    assert await status_of(store, "/admin/members/set", token, subject=last, role="editor") == 409


async def test_a_narrowed_token_cannot_widen_itself(store):
    narrow = await store.token("owner", "ada", capabilities=["members.manage", "store.read", "ai.chat"])
    for route in ("/admin/tokens", "/admin/members/set", "/admin/members/invite"):
        assert await status_of(store, route, narrow, subject="bob", role="editor") == 403
    assert await status_of(store, "/admin/members/invite", narrow, subject="ada", role="viewer") == 403


async def test_an_owners_server_mints_short_lived_tokens(store, monkeypatch):
    token = await store.token("editor", "user-17", token=await store.token("owner"), expiresIn=300)
    assert await role_of(store, token) == "editor"
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 301)
    assert await role_of(store, token) is None


async def test_the_operators_link_hides_their_token_and_expires(store, monkeypatch):
    link = operator_link(store.backend.core, store.url)
    assert OWNER not in link
    assert (await sign_in(store, link)).json()["token"] == OWNER
    assert (await sign_in(store, link + "x")).status_code == 401
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 13 * 3600)
    assert (await sign_in(store, link)).status_code == 401


async def test_a_listed_admin_page_can_call_every_function(storage_env):
    theirs = "https://admin.example"
    async with running_install(
        storage_env | {"STOREWRIGHT_ALLOWED_ORIGINS": f"{theirs}/"}, store=None
    ) as install:
        for path in ("/admin/read", "/agent/demo", "/mcp"):
            for origin, echoed in ((theirs, theirs), ("https://other.example", None)):
                asking = {
                    "Access-Control-Request-Method": "POST",
                    "Access-Control-Request-Headers": "authorization",
                }
                preflight = await install.send(
                    "OPTIONS", path, None, None, headers={"Origin": origin, **asking}
                )
                refused = await install.send("POST", path, {}, None, headers={"Origin": origin})
                assert (preflight.is_success, refused.is_success) == (bool(echoed), False)
                for response in (preflight, refused):
                    assert response.headers.get("access-control-allow-origin") == echoed
