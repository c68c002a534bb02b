"""Nobody keeps more than they were given, and what a member handed out ends with their own access."""

import time

import pytest

from storewright.core.access.records import member_key
from storewright.storage.records import Put
from tests.core.access.test_members import invite, role_of, sign_in, status_of
from tests.support.install import OWNER
from tests.support.marks import on_both_back_ends
from tests.support.mcp import post
from tests.support.oauth import App


async def joined(store, subject, role):
    return (await sign_in(store, (await invite(store, subject, role))["url"])).json()["token"]


async def mint(store, subject, role, **options):
    return await store.api("/admin/tokens", subject=subject, role=role, **options)


async def members(store):
    return {
        each["subject"]: (each["role"], each["publish"])
        for each in (await store.api("/admin/members"))["members"]
    }


async def links_by(store, token):
    """Returns a function that gives the status of each kind of signed link."""
    preview = (await store.api("/project/preview", token=token))["url"].partition("/_sw")[2]
    design = (await store.api("/project/design/preview", token=token, tokens={}))["url"].partition("/_sw")[2]
    files = (await store.api("/project/canvas/files", token=token))["path"]
    drop = (await store.api("/project/uploads/link", token=token))["url"].partition("#")[2]
    await store.ok("writeStoreFile", {"path": f"{(name := str(time.time_ns()))}.txt", "content": "x"})
    demo = "plain--demo.localhost"
    cookie = f"sw_preview={preview.partition('=')[2]}"

    async def statuses():
        answers = [
            await store.page(f"/_sw{preview}", demo),
            await store.page("/", demo, Cookie=cookie),
            await store.page(f"/_sw{design}", demo),
            await store.http.get(f"{store.url}{files}{name}.txt"),
            await store.send("POST", "/admin/upload/drop/describe", {}, drop),
        ]
        return [answer.status_code for answer in answers]

    return statuses


WORKING, ENDED = [303, 200, 303, 200, 200], [403] * 5


async def test_an_owner_who_is_demoted_loses_publish(store):
    await store.api("/admin/members/set", subject="ada", role="owner", publish=True)
    token = await store.token("owner", "ada", publish=True)
    await store.api("/admin/members/set", subject="ada", role="viewer")
    assert await members(store) == {"ada": ("viewer", False)}
    assert await status_of(store, "/admin/tools/publishSite", token) == 403


@pytest.mark.parametrize("by_invitation", [True, False])
async def test_a_token_never_raises_a_member(store, by_invitation):
    own = await (joined(store, "ada", "editor") if by_invitation else store.token("editor", "ada"))
    made = await mint(store, "ada", "owner", publish=True)
    assert (made["role"], "publish" in made["capabilities"]) == ("editor", False)
    assert "member already, as editor" in made["warning"]
    assert [await role_of(store, each) for each in (own, made["token"])] == ["editor", "editor"]
    assert await members(store) == {"ada": ("editor", False)}
    await store.api("/admin/members/set", subject="ada", role="owner")
    assert await role_of(store, made["token"]) == "editor"


@on_both_back_ends
async def test_a_membership_that_tokens_gave_goes_with_them(store):
    most, least = await mint(store, "bot", "owner"), await mint(store, "bot", "viewer")
    await store.api("/admin/tokens/revoke", tokenId=most["tokenId"])
    assert await members(store) == {"bot": ("viewer", False)}
    await store.api("/admin/tokens/revoke", tokenId=least["tokenId"])
    assert await members(store) == {}
    assert (await mint(store, "bot", "designer"))["role"] == "designer"


async def test_an_invitation_does_not_keep_what_a_token_gave(store):
    await mint(store, "ada", "owner")
    assert await role_of(store, await joined(store, "ada", "viewer")) == "viewer"


async def test_a_token_in_someones_name_does_not_let_their_id_token_in(sso, issuer):
    await sso.api("/admin/members/remove", subject="Ada@example.com")
    await mint(sso, "ada@example.com", "owner", capabilities=["store.read"], expiresIn=60)
    assert await role_of(sso, issuer.id_token()) is None
    await sso.api("/admin/members/set", subject="ada@example.com", role="editor")
    assert await role_of(sso, issuer.id_token()) == "editor"


async def test_a_members_links_end_with_them_and_stay_ended(store):
    theirs, operators = (
        await links_by(store, await joined(store, "ada", "designer")),
        await links_by(store, OWNER),
    )
    assert await theirs() == WORKING
    await store.api("/admin/members/set", subject="ada", role="viewer")
    assert await theirs() == [*WORKING[:-1], 403]
    await store.api("/admin/members/remove", subject="ada")
    assert await theirs() == ENDED
    await joined(store, "ada", "designer")
    assert (await theirs(), await operators()) == (ENDED, WORKING)


async def test_links_end_when_their_token_is_revoked_but_not_when_it_expires(store, monkeypatch):
    await joined(store, "ada", "designer")
    revoked, brief = [await mint(store, "ada", "designer", expiresIn=60) for _ in range(2)]
    ended, kept = [await links_by(store, each["token"]) for each in (revoked, brief)]
    await store.api("/admin/tokens/revoke", tokenId=revoked["tokenId"])
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 61)
    assert (await ended(), await kept()) == (ENDED, WORKING)


@on_both_back_ends
@pytest.mark.parametrize("how", ["removed", "demoted", "revoked"])
async def test_what_an_owner_handed_out_ends_with_them(store, how):
    await store.api("/admin/members/set", subject="ada", role="owner")
    ada = await mint(store, "ada", "owner")
    spare = await store.token("owner", "spare", token=ada["token"])
    further = await store.token("owner", "further", token=spare)
    link = (await invite(store, "later", "owner", token=further))["url"]
    colleague = (await sign_in(store, (await invite(store, "bo", token=ada["token"]))["url"])).json()["token"]
    links = await links_by(store, further)
    route, body = {
        "removed": ("/admin/members/remove", {"subject": "ada"}),
        "demoted": ("/admin/members/set", {"subject": "ada", "role": "editor"}),
        "revoked": ("/admin/tokens/revoke", {"tokenId": ada["tokenId"]}),
    }[how]
    assert len((await store.api(route, **body))["alsoRevoked"]) == 2
    await store.api("/admin/members/set", subject="ada", role="owner")
    assert [await role_of(store, each) for each in (spare, further, colleague)] == [None, None, "editor"]
    assert ((await sign_in(store, link)).status_code, await links()) == (401, ENDED)
    assert set(await members(store)) == {"ada", "bo"}


async def test_a_token_that_was_being_made_as_its_maker_left_does_not_work(store, monkeypatch):
    ada, documents = await joined(store, "ada", "owner"), store.backend.documents
    commit = documents.commit

    async def after_removal(writes):
        monkeypatch.undo()
        await store.api("/admin/members/remove", subject="ada")
        return await commit(writes)

    monkeypatch.setattr(documents, "commit", after_removal)
    assert await role_of(store, await store.token("owner", "spare", token=ada)) is None


async def test_nobody_ends_their_own_token_in_passing(store):
    old = await mint(store, "server", "owner")
    new = await store.token("owner", "server", token=old["token"])
    await store.api("/admin/tokens/revoke", token=new, tokenId=old["tokenId"])
    heir = await store.token("owner", "heir", token=new)
    users = await store.token("editor", "user-17", token=heir)
    assert await status_of(store, "/admin/members/remove", new, subject="server") == 409
    await store.api("/admin/members/remove", token=heir, subject="server")
    assert [await role_of(store, each) for each in (new, heir, users)] == [None, "owner", "editor"]


async def test_a_member_as_the_first_release_stored_them_stays_when_their_token_is_revoked(store):
    member = {"role": "editor", "publish": False, "since": 1}
    await store.backend.documents.commit([Put(member_key("plain", "ada"), member)])
    await store.api("/admin/tokens/revoke", tokenId=(await mint(store, "ada", "editor"))["tokenId"])
    assert await members(store) == {"ada": ("editor", False)}


@pytest.mark.parametrize(("stored", "typed"), [("zo\u00e9", "zoe\u0301"), ("zoe\u0301", "zo\u00e9")])
async def test_a_subject_is_one_member_in_either_unicode_form(store, stored, typed):
    member = {"role": "editor", "publish": False, "since": 1}
    await store.backend.documents.commit([Put(member_key("plain", stored), member)])
    assert (await mint(store, typed, "owner"))["role"] == "editor"
    token = await joined(store, typed, "viewer")
    await store.api("/admin/members/set", subject=typed, role="designer")
    assert await members(store) == {stored: ("designer", False)}
    await store.api("/admin/members/remove", subject=typed)
    assert await role_of(store, token) is None


async def session_for(store, credential):
    return (await store.send("POST", "/sign-in", {"credential": credential, "session": True}, None)).json()


@on_both_back_ends
async def test_a_session_ends_and_leaves_its_credential_and_connected_apps(store):
    first = await session_for(store, (await invite(store))["url"])
    lasting = first["accessToken"]
    elsewhere = (await session_for(store, lasting))["token"]
    app = (await (await App.registered(store)).connect(token=first["token"], role="editor"))["access_token"]
    for token, ended in ((first["token"], True), (first["token"], False), (lasting, False)):
        assert (await sign_in(store, token, "/sign-in/end")).json() == {"ended": ended}
    assert [await role_of(store, each) for each in (first["token"], lasting, elsewhere)] == [
        None,
        "editor",
        "editor",
    ]
    assert (await post(store, "ping", token=app)).status_code == 200
    await store.api("/admin/members/remove", subject="ada")
    assert await role_of(store, elsewhere) is None


async def test_a_session_by_single_sign_on_opens_each_of_the_persons_stores(sso, issuer):
    await sso.api("/project/stores/create", storeId="second")
    await sso.api("/admin/members/set", storeId="second", subject="ada@example.com", role="viewer")
    session = await session_for(sso, issuer.id_token())
    assert [await role_of(sso, each["token"]) for each in session["stores"]] == ["editor", "viewer"]
    await sign_in(sso, session["token"], "/sign-in/end")
    assert [await role_of(sso, each["token"]) for each in session["stores"]] == [None, None]
