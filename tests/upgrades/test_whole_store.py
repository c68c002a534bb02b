"""What the first release stored opens whole: its records, its backups and its embedded histories."""

import asyncio
import re

import pytest

import storewright
from tests.fakes.providers import Reply
from tests.support.command import Command
from tests.support.install import OWNER, SECRETS, running_install
from tests.support.marks import on_both_back_ends
from tests.support.material import noise
from tests.support.oauth import App

pytestmark = pytest.mark.xdist_group("upgrades")


def with_keys_of(old, new):
    """`new` without the keys that `old` lacks, since an answer may gain keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: with_keys_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [with_keys_of(*pair) for pair in zip(old, new, strict=True)]
    return new


async def assert_same_answers(shop, answers):
    for route, body, old in answers:
        assert with_keys_of(old, await shop.api(route, **body)) == old, route


async def assert_store_is_whole(shop, notes):
    for env, documents in notes["documents"].items():
        assert await shop.everything(env) == documents
    await assert_same_answers(shop, notes["ofTheStore"])

    addresses = re.findall("<loc>https?://[^/]+(.*?)</loc>", (await shop.page("/sitemap.xml")).text)
    assert {"/", "/studio", "/products/morning-mug"} < set(addresses)
    for address in addresses:
        assert (await shop.page(address)).status_code == 200, address
    assert (await shop.page("/about")).headers["location"].endswith("/studio")
    assert (await shop.page("/old")).headers["location"].endswith("/contact")
    assert (await shop.page("/files/film.mp4")).content == noise(2**16)
    assert "Changed on the live site" in (await shop.page("/contact", host="shop.example")).text
    assert "Example Café" in (await shop.page(f"{notes['order']}/invoice")).text

    undone = await shop.ok("undoChange", {"changeId": notes["finished"]["changeId"]})
    assert (undone["total"], undone["conflicts"]) == (1, [])
    assert (await shop.ok("publishSite", {"dryRun": True}))["total"] == 0


async def assert_chats_go_on(shop, fake, notes):
    editor = notes["editor"]
    fake.play(Reply("Still here."))
    chat = {"sessionId": notes["finished"]["sessionId"], "credentialId": notes["credentialId"]}
    assert (await shop.turn("And now?", token=editor, model="gpt", **chat)).text == "Still here."
    assert [name for name, _ in fake.requests[-1].results] == ["updateStoreDocument"]

    fake.play(Reply("Retitled."))
    answer = {"callId": notes["waiting"]["callId"], "value": "allow"}
    await shop.turn(sessionId=notes["waiting"]["sessionId"], answer=answer, token=editor)
    assert (await shop.values("en/pages/articles"))["title"] == "Allowed later"

    fake.play(Reply("Retitled."))
    async with storewright.make_core_api(shop.url, OWNER) as core_api:
        await storewright.run_code_agent(
            core_api,
            store_id="sample",
            history=notes["embedded"]["history"],
            answer={"callId": notes["embedded"]["callId"], "value": "allow"},
            settings=fake.env("anthropic"),
        )
    assert (await shop.values("en/pages/products"))["title"] == "Allowed in a program"


@on_both_back_ends
async def test_its_data_and_its_backup_open_whole(run_under_release, storage_env, fake, tmp_path):
    notes = run_under_release("whole_store")
    # An OAuth grant is good only for the server's address of the time.
    same_address = {"STOREWRIGHT_MCP_URL": notes["url"]}
    async with running_install(storage_env | fake.env_of_all() | same_address, store=None) as shop:
        await assert_same_answers(shop, notes["ofTheInstall"])
        await assert_store_is_whole(shop, notes)
        assert (await shop.page("/fn/s")).json() == [2, True]
        assert (await App(shop, notes["app"]["clientId"]).refresh(notes["app"]["tokens"])).status_code == 200
        await assert_chats_go_on(shop, fake, notes)

    async with running_install({"STOREWRIGHT_DATA": str(tmp_path / "elsewhere")}, store=None) as restored:
        command = Command(tmp_path, SECRETS | {"STOREWRIGHT_URL": restored.url, "STOREWRIGHT_TOKEN": OWNER})
        await asyncio.to_thread(command, "store", "restore", "backup.zip")
        await assert_store_is_whole(restored, notes)
