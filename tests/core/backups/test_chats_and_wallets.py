"""A backup holds chats and the wallet, and gives nobody a chat or money that is not theirs."""

import base64
import json
import re

import pytest

from storewright.ai.turns.lease import Lease
from storewright.core.billing.wallet import Wallets
from storewright.errors import ApiError
from tests.fakes.providers import Call, Reply, openai_rules
from tests.support.backups import back_up, contents, lines_in, replace_lines, restore
from tests.support.due import tick
from tests.support.install import OWNER, running_install
from tests.support.marks import on_both_back_ends
from tests.support.material import picture
from tests.support.script import AUTO, answer, step, write

SESSIONS = "/agent/demo/sessions"
PHOTO = [{"name": "a.png", "mimeType": "image/png", "data": base64.b64encode(picture()).decode()}]


async def chats_of(install, **options):
    """Each chat's replay, by its title."""
    listed = (await install.send("GET", f"{SESSIONS}?storeId={install.store}", **options)).json()["sessions"]
    return {
        each["title"]: (await install.send("GET", f"{SESSIONS}/{each['sessionId']}", **options)).json()
        for each in listed
    }


async def balance(install):
    return (await install.api("/project/wallet/read"))["balanceUsd"]


@on_both_back_ends
async def test_a_copy_has_chats_of_its_own_that_go_on(chat, fake, tmp_path):
    fake.play(Reply("A teal one."), step(write("a"), thinking="A note, then."))
    original = await chat.turn("Look", attachments=PHOTO)
    waiting = await chat.turn("Write")
    await back_up(chat, tmp_path / "a.zip")
    copy, _ = await restore(chat, tmp_path / "a.zip", "copy")
    assert (await chat.send("DELETE", f"{SESSIONS}/{original.session_id}")).status_code == 200

    chats = await chats_of(copy)
    assert chats["Look"]["turns"][0]["items"] == [{"type": "text", "text": "A teal one."}]
    session_id = chats["Look"]["sessionId"]
    (address,) = set(re.findall(r"attachment:ses_\w+(/\w+)", json.dumps(lines_in(tmp_path / "a.zip"))))
    keep = Call("importImageFromUrl", {"url": f"attachment:{session_id}{address}", "name": "teal"})
    fake.play(step(keep), Reply("Kept."))
    assert (await copy.turn("Keep it", sessionId=session_id, approval=AUTO)).tools == [(keep.name, "ok")]
    sent = json.dumps(fake.requests[-1].body)
    assert '"type": "image"' in sent
    assert original.session_id not in sent

    fake.play(Reply("Written."))
    await copy.turn(**answer(waiting, "allow") | {"sessionId": chats["Write"]["sessionId"]})
    assert [bool(await each.values("en/notes/a")) for each in (chat, copy)] == [False, True]
    assert (await chats_of(chat))["Write"]["pending"]


async def test_an_owner_gets_only_their_own_chats_and_nobody_gets_keys(chat, fake, tmp_path):
    owner, editor = await chat.token("owner", "olga"), await chat.token("editor", "ed")
    fake.play(Reply("To Olga."), Reply("To Ed."))
    await chat.turn("Mine", token=owner)
    await chat.turn("In confidence", token=editor, attachments=PHOTO)
    key = {"providerId": "openai", "authMode": "apiKey", "apiKey": openai_rules.KEY}
    assert (await chat.send("POST", "/admin/api/ai/credentials", key, editor)).is_success

    manifest = await back_up(chat, tmp_path / "owner.zip", owner)
    assert (manifest.chats_left_out, manifest.attachments) == (1, {})
    held = b"".join(contents(tmp_path / "owner.zip").values())
    assert (b"To Olga." in held, b"In confidence" in held, b"To Ed." in held) == (True, False, False)

    operators = await chat.api("/project/backup/records")
    for route in ("outline", "end"):
        body = {"storeId": "plain", "backupId": operators["backupId"]}
        assert (await chat.send("POST", f"/project/backup/{route}", body, owner)).status_code == 409

    await back_up(chat, tmp_path / "all.zip")
    assert {"keyrings", "tokens"}.isdisjoint(line["kind"] for line in lines_in(tmp_path / "all.zip"))
    copy, _ = await restore(chat, tmp_path / "all.zip", "copy")
    assert list(await chats_of(copy, token=await copy.token("editor", "ed"))) == ["In confidence"]
    assert await chats_of(copy) == {}


async def test_a_turn_that_was_running_is_interrupted_and_writes_nothing_twice(
    chat, fake, tmp_path, monkeypatch
):
    save = Lease.save

    async def backing_up(lease, state, usage):
        # The write has been made, and its result has not been saved.
        if await chat.values("en/notes/a") and not (tmp_path / "a.zip").exists():
            await back_up(chat, tmp_path / "a.zip")
        await save(lease, state, usage)

    monkeypatch.setattr(Lease, "save", backing_up)
    fake.play(step(write("a")), Reply("Done."))
    await chat.turn("Write", approval=AUTO)
    copy, _ = await restore(chat, tmp_path / "a.zip", "copy")
    (restored,) = (await chats_of(copy)).values()
    assert (restored["status"], await balance(copy)) == ("interrupted", 0)
    await copy.write("en/notes/a", {"title": "Edited since"})
    fake.play(Reply("Done."))
    assert (await copy.turn(sessionId=restored["sessionId"])).tools == [("updateStoreDocument", "ok")]
    assert await copy.values("en/notes/a") == {"title": "Edited since"}


async def test_an_edited_backup_reaches_no_other_chat_or_blob(chat, fake, tmp_path):
    fake.play(Reply("Seen."))
    original = await chat.turn("Look", attachments=PHOTO)
    file = tmp_path / "a.zip"
    await back_up(chat, file)
    lines = lines_in(file)
    before = await chats_of(chat)

    # Under the id that it claims to have had, a backup keeps its sessions' ids.
    api = chat.backend.core.api(OWNER)
    begun = await api("/project/restore/begin", {"storeId": "other"})
    body = {"storeId": "other", "fromStoreId": "other", "restoreId": begun["restoreId"]}
    for kind in ("sessions", "history", "turns"):
        part = [json.dumps(line) for line in lines if line["kind"] == kind]
        with pytest.raises(ApiError, match="not its store's"):
            await api("/project/restore/records", body | {"lines": part})
    with pytest.raises(ApiError, match="not its store's"):
        await api(
            "/project/restore/attachment", body | {"blob": f"{original.session_id}-a", "size": 0, "md5": ""}
        )
    assert await chats_of(chat) == before

    replace_lines(file, json.loads(re.sub(r"_chats/plain/\w+/", "plain/", json.dumps(lines))))
    copy, _ = await restore(chat, file, "copy")
    (turn,) = (await chats_of(copy))["Look"]["turns"]
    assert turn["files"][0]["blob"].startswith("_chats/copy/")


async def test_a_balance_comes_back_only_where_it_cannot_be_new_money(chat, fake, tmp_path, monkeypatch):
    await chat.api("/project/wallet/topup", amountUsd=5)

    async def later(*_):
        """The turn's bill stays unsettled."""

    fake.play(Reply("Hello."))
    with monkeypatch.context() as patch:
        patch.setattr(Wallets, "settle", later)
        session_id = (await chat.turn("Hello")).session_id
    file = tmp_path / "a.zip"
    await back_up(chat, file)
    assert "bills" in {line["kind"] for line in lines_in(file)}
    left, usage = await balance(chat), await chat.api("/project/usage")
    assert 4 < left < 5

    copy, notes = await restore(chat, file, "copy")
    assert (await balance(copy), await copy.api("/project/usage")) == (0, usage)
    assert f"wallet topup --store copy -- {left:.6f}" in notes
    granted, _ = await restore(chat, file, "granted", with_balance=True)
    assert await balance(granted) == left

    async def restored_in(name, **env):
        async with running_install({"STOREWRIGHT_DATA": str(tmp_path / name)} | env, store=None) as install:
            store, _ = await restore(install, file, "plain")
            assert (await chats_of(store))["Hello"]["sessionId"] == session_id
            return await balance(store)

    assert await restored_in("after a disaster") == left
    assert await restored_in("elsewhere", STOREWRIGHT_SECRET_KEY="the-key-of-another-install") == 0
    lines = lines_in(file)
    for line in lines:
        if line["kind"] == "bills":
            line["data"]["lines"][0]["totals"]["charged"] = -(10**12)
    replace_lines(file, lines)
    assert await restored_in("with an edited bill") == left
    next(line for line in lines if line["kind"] == "wallets")["data"]["balance"] *= 100
    replace_lines(file, lines)
    assert await restored_in("with an edited balance") == 0


async def test_deleting_a_store_and_restoring_it_gives_back_nothing_that_was_spent(chat, fake, tmp_path):
    await chat.api("/project/wallet/topup", amountUsd=5)
    fake.play(Reply("Hello."), Reply("Hello again."), Reply("Still here."))
    session_id = (await chat.turn("Hello")).session_id
    await back_up(chat, tmp_path / "a.zip")
    await chat.turn("Again")
    left = await balance(chat)
    await chat.api("/project/stores/delete", confirm="plain")
    await tick(chat, after=3600)
    await restore(chat, tmp_path / "a.zip", "plain")
    assert await balance(chat) == left
    assert (await chat.turn("And now?", sessionId=session_id)).text == "Still here."
