"""`storewright mcp`, as a process."""

import json
import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner
from mcp import Client, StdioServerParameters

from storewright.cli.main import main
from storewright.web.mcp import transports
from tests.support.install import SECRETS
from tests.support.mcp import HELLO, assert_page_is_live, build_a_page, message

COMMAND = str(Path(sys.executable).with_name("storewright"))


async def test_the_python_client_builds_a_page_in_the_data_folder(shop, storage_env):
    async with Client(
        StdioServerParameters(command=COMMAND, args=["mcp"], env=SECRETS | storage_env)
    ) as client:
        await build_a_page(client)
    await assert_page_is_live(shop)


async def test_a_deployment_is_reached_by_its_address_and_follows_its_token(shop, tmp_path):
    made = await shop.api("/admin/tokens", subject="ada", role="designer", publish=True)
    env = {"STOREWRIGHT_URL": shop.url, "STOREWRIGHT_TOKEN": made["token"]}
    async with Client(StdioServerParameters(command=COMMAND, args=["mcp"], env=env, cwd=tmp_path)) as client:
        await build_a_page(client)
        await shop.api("/admin/tokens/revoke", tokenId=made["tokenId"])
        assert (await client.call_tool("listCollections")).structured_content["error"] == "unauthorized"
    await assert_page_is_live(shop)
    assert not (tmp_path / ".storewright").exists()


def test_nothing_but_protocol_reaches_standard_output(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([COMMAND, "mcp"], cwd=tmp_path, text=True, **pipes) as process:
        for request in (message("initialize", HELLO), message("tools/call", {"name": "getStoreOverview"})):
            print(json.dumps(request), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
        rest, log = process.communicate(timeout=60)
    assert answer["result"]["structuredContent"]["storeId"] == "sample"
    assert (rest, process.returncode) == ("", 0)
    # The tick may have logged too.
    assert "getStoreOverview" in [json.loads(line).get("tool") for line in log.splitlines()]


def test_a_wrong_set_up_stops_it_with_the_cause(tmp_path, monkeypatch):
    monkeypatch.setattr("storewright.cli.mcp.log_to", lambda stream: None)
    for options, env, cause in [
        (["--toolsets", "nope"], {}, 'no toolset "nope"'),
        (["--store", "nope"], {}, 'no store "nope"'),
        ([], {"STOREWRIGHT_TOKEN": "nope"}, "unknown, expired or revoked"),
        ([], {"STOREWRIGHT_URL": "http://127.0.0.1:1"}, "set STOREWRIGHT_TOKEN"),
    ]:
        result = CliRunner().invoke(main, ["mcp", "--data", str(tmp_path), *options], env=env)
        assert (result.exit_code, result.stdout, cause in result.stderr) == (1, "", True), result.stderr


def test_the_home_folder_is_an_upload_root_only_when_it_is_named(tmp_path, monkeypatch):
    roots = []

    async def serve(bench):
        roots.append((await bench()).context.facilities.upload_root)

    monkeypatch.setattr("storewright.cli.mcp.log_to", lambda stream: None)
    monkeypatch.setattr(transports, "serve_stdio", serve)
    home, project = tmp_path / "home", tmp_path / "home/project"
    project.mkdir(parents=True)
    for folder, options in [(project, []), (home, []), (tmp_path, []), (home, ["--upload-root", os.curdir])]:
        monkeypatch.chdir(folder)
        CliRunner().invoke(main, ["mcp", "--data", str(tmp_path / "data"), *options], env={"HOME": str(home)})
    assert roots == [project, None, None, home]
