"""What each role may change, and the life of a token."""

import time

import pytest

from tests.support.marks import on_both_back_ends

WRITES = {
    "en/notes/a": ("editor", {"n": 1}),
    "schemas/notes": ("designer", {"fields": []}),
    "templates/web/notes": ("designer", {"html": "<p></p>"}),
    "elements/box": ("designer", {"html": "<p></p>"}),
    "setup/design": ("designer", {"scheme": "light"}),
    "setup/elements": ("designer", {"js": "1"}),
    "setup/web": ("designer", {"description": "A shop"}),
    "setup/commerce": ("owner", {"currency": "EUR"}),
    "store/plain": ("owner", {"name": "Renamed"}),
}
ORDER = ["viewer", "editor", "designer", "owner"]


async def status(store, token, route, **body):
    return (await store.send("POST", route, {"storeId": "plain", **body}, token)).status_code


@pytest.mark.parametrize("role", ORDER)
async def test_a_role_changes_only_its_kinds_of_document(store, role):
    token = await store.token(role)
    for path, (least, values) in WRITES.items():
        expected = 200 if ORDER.index(role) >= ORDER.index(least) else 403
        assert await status(store, token, "/admin/create", path=path, values=values) == expected, path
        assert (await store.values(path) or {}).items() >= values.items() or expected == 403


async def test_changing_prod_takes_the_publish_right(store):
    await store.ok("writeSchema", {"id": "notes", "fields": []})
    live_edit = {"env": "prod", "path": "en/notes/a", "values": {"n": 1}}
    designer, publisher = await store.token("designer"), await store.token("editor", publish=True)
    for token, expected in [(designer, 403), (publisher, 200)]:
        assert await status(store, token, "/admin/create", **live_edit) == expected
        assert await status(store, token, "/project/publish") == expected
        assert await status(store, token, "/admin/tools/publishSite") == expected
    assert await store.values("schemas/notes", "prod") == {"fields": []}


async def test_a_token_can_be_narrower_than_its_role_but_never_wider_than_its_maker(store):
    narrow = await store.token("owner", capabilities=["store.read", "members.manage"])
    assert await status(store, narrow, "/admin/read", path="en/pages/home") == 200
    assert await status(store, narrow, "/admin/create", path="en/notes/a", values={"n": 1}) == 403
    assert await status(store, narrow, "/admin/tokens", subject="x", role="owner") == 403
    assert (
        await status(store, await store.token("designer"), "/admin/tokens", subject="x", role="viewer") == 403
    )
    assert await status(store, await store.token("owner"), "/project/stores/create", storeId="plain") == 403


async def test_a_token_narrowed_to_one_kind_of_document_writes_and_undoes_only_that(store):
    token = await store.token("designer", capabilities=["store.read", "templates.write"])
    box = {"path": "elements/box", "values": {"html": "<p></p>"}}
    assert await status(store, token, "/admin/create", **box, changeId="box") == 200
    assert await status(store, token, "/admin/create", path="en/notes/a", values={"n": 1}) == 403
    assert await status(store, await store.token("viewer"), "/project/changes/undo", undo="box") == 403
    # The change is demo's, whichever environment the request names.
    assert await status(store, token, "/project/changes/undo", undo="box", env="prod") == 200
    assert await store.values("elements/box") is None


async def test_the_right_to_publish_is_enough_to_take_a_publish_back(store):
    await store.write("en/notes/a", {"n": 1})
    token = await store.token("owner", capabilities=["store.read", "publish"])
    published = await store.api("/project/publish", token, storeId="plain")
    assert await status(store, token, "/project/changes/undo", undo=published["changeId"]) == 200
    assert await store.values("en/notes/a", "prod") is None


async def test_a_viewer_may_ask_what_a_publish_would_do(store):
    token = await store.token("viewer")
    assert await status(store, token, "/project/publish", dryRun=True) == 200
    assert await status(store, token, "/project/publish", dryRun="false") in (400, 403)
    assert await status(store, token, "/project/publish") == 403


@on_both_back_ends
async def test_a_token_ends_when_revoked_or_expired(store, monkeypatch):
    kept, brief = [
        await store.api("/admin/tokens", subject="a", role="viewer", expiresIn=s) for s in (None, 60)
    ]
    read = {"path": "en/pages/home"}
    assert [await status(store, each["token"], "/admin/read", **read) for each in (kept, brief)] == [200, 200]
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert [each["tokenId"] for each in (await store.api("/admin/tokens/list"))["tokens"]] == [
        kept["tokenId"]
    ]
    await store.api("/admin/tokens/revoke", tokenId=kept["tokenId"])
    assert [await status(store, each["token"], "/admin/read", **read) for each in (kept, brief)] == [401, 401]


async def test_tokens_are_stored_only_as_hashes(store, tmp_path):
    token = await store.token("owner", subject="findable-subject")
    stored = b"".join(file.read_bytes() for file in (tmp_path / "data").glob("*.db*"))
    assert b"findable-subject" in stored
    assert token[3:].encode() not in stored


async def test_a_token_reaches_only_its_own_store(store):
    await store.api("/project/stores/create", storeId="other")
    token = await store.token("owner")
    assert await status(store, token, "/admin/read", storeId="other", path="en/pages/home") == 403
    assert [
        each["storeId"] for each in (await store.api("/project/stores/list", token, storeId=None))["stores"]
    ] == ["plain"]
