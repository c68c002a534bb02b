"""Whoever waits for a job sees how far it is. Each test holds one halfway until its client has shown that."""

import asyncio
import json
import os
import pty
import subprocess

import pytest
from mcp import Client, StdioServerParameters
from playwright.async_api import expect

from storewright.core.jobs import leases
from tests.core.jobs.editions import running
from tests.support.command import Command
from tests.support.console import Console
from tests.support.due import tick
from tests.support.install import OWNER, SECRETS
from tests.support.mcp import official_client, post


@pytest.fixture(autouse=True)
def long_lease(monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 600)


async def halfway(other, tool="publishSite", args=None):
    other.backend.documents.dies_after(5)
    await other.refused("unavailable", tool, args)
    (job,) = await running(other)
    return job


@pytest.mark.parametrize("way", ["http", "legacy http", "stdio", "stdio to a deployment"])
async def test_an_mcp_client_is_notified(redesign, other, storage_env, tmp_path, way):
    job = await halfway(other)
    remote = {"STOREWRIGHT_URL": redesign.url, "STOREWRIGHT_TOKEN": OWNER}
    if "http" in way:
        connection = official_client(f"{redesign.url}/mcp", mode="auto" if way == "http" else "legacy")
    else:
        env = {"NO_GCE_CHECK": "true"} | (SECRETS | storage_env if way == "stdio" else remote)
        connection = Client(StdioServerParameters(command=str(Command.program), args=["mcp"], env=env))
    heard = asyncio.Queue()

    async def hear(done, total, message):
        heard.put_nowait((done, total))

    async with connection as client, asyncio.timeout(60):
        call = asyncio.create_task(client.call_tool("publishSite", progress_callback=hear))
        assert await heard.get() == (job["done"], job["total"])
        await tick(redesign, after=3600)
        assert (await call).structured_content["changeId"] == job["changeId"]
        while await heard.get() != (job["total"], job["total"]):
            pass


async def test_an_mcp_client_that_takes_only_json_gets_json(shop):
    params = {"name": "publishSite", "arguments": {}, "_meta": {"progressToken": 1}}
    response = await post(shop, "tools/call", params, Accept="application/json")
    assert response.json()["result"]["structuredContent"]["total"] == 0


async def test_the_command_draws_a_bar_on_a_terminal_and_prints_only_json(redesign, other, tmp_path):
    job = await halfway(other)
    command = Command(tmp_path, {"STOREWRIGHT_URL": redesign.url, "STOREWRIGHT_TOKEN": OWNER})
    screen, terminal = pty.openpty()
    with (
        command.start("call", "publishSite", stderr=terminal) as watched,
        command.start("call", "publishSite", stderr=subprocess.PIPE) as piped,
    ):
        os.close(terminal)
        drawn = ""
        while f"{job['done']}/{job['total']}" not in drawn:
            drawn += (await asyncio.to_thread(os.read, screen, 1000)).decode()
        await tick(redesign, after=3600)
        printed, _ = await asyncio.to_thread(watched.communicate)
        assert (await asyncio.to_thread(piped.communicate))[1] == ""
    os.close(screen)
    assert json.loads(printed)["changeId"] == job["changeId"]


async def test_the_console_shows_a_publish_and_an_undo(redesign, other, tab):
    console = await Console.signed_in(redesign, tab)
    async with tab.expect_response(lambda each: "dryRun" in (each.request.post_data or "")) as review:
        await console.click("Publish")
    await expect(console.dialog.get_by_role("button", name="Publish now")).to_be_visible()
    job = await halfway(other, "publishSite", {"reviewId": (await (await review.value).json())["reviewId"]})
    await console.click("Publish now")
    await expect(console.dialog).to_contain_text(f"Publishing: {job['done']} of {job['total']}")
    await tick(redesign, after=3600)
    await expect(tab.get_by_text("Published.")).to_be_visible()

    await halfway(other, "undoChange", {"changeId": job["changeId"]})
    await console.go("history")
    await expect(tab.locator(".screen").get_by_role("progressbar", name="Undoing")).to_be_visible()
    await tick(redesign, after=3600)
    await expect(tab.get_by_text(f"{job['total']} unpublished")).to_be_visible()
    await expect(tab.get_by_role("progressbar")).to_have_count(0)
