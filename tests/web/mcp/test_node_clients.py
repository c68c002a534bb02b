"""The official TypeScript client, and the protocol's conformance suite."""

import asyncio
import json
import os
import shutil
import subprocess
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import pytest
import uvicorn

from storewright.web.mcp import app as mcp
from tests.support.install import OWNER
from tests.support.mcp import BUILD_A_PAGE, assert_page_is_live

FOLDER = Path(__file__).parents[2] / "node"
NODE = shutil.which("node")
SCENARIOS = {
    "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
    "2026-07-28": [
        "tools-list",
        "http-header-validation",
        "dns-rebinding-protection",
        "server-sse-multiple-streams",
        "server-stateless",
        "caching",
    ],
}

pytestmark = pytest.mark.skipif(
    not (NODE and (FOLDER / "node_modules/@modelcontextprotocol").exists()),
    reason="needs node, and npm install in tests/node",
)


@cache
def node_version():
    return int(subprocess.check_output([NODE, "--version"], text=True)[1:].split(".")[0])


async def node(*arguments):
    done = await asyncio.to_thread(
        subprocess.run,
        [NODE, *arguments],
        cwd=FOLDER,
        env=os.environ | {"TOKEN": OWNER},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
async def test_the_typescript_client_builds_and_publishes_a_page(shop, mode, version):
    report = json.loads(await node("mcp-client.mjs", f"{shop.url}/mcp", mode, json.dumps(BUILD_A_PAGE)))
    assert report["version"] == version
    assert {name for name, _ in BUILD_A_PAGE} <= set(report["tools"])
    assert [result["ok"] for result in report["results"]] == [True] * len(BUILD_A_PAGE)
    await assert_page_is_live(shop)


@asynccontextmanager
async def with_a_token(install):
    """The suite cannot send one, so it is added on the way in."""
    function = mcp.app(install.backend)

    async def app(scope, receive, send):
        scope["headers"].append((b"authorization", f"Bearer {OWNER}".encode()))
        await function(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(app, port=0, lifespan="off", log_config=None))
    serving = asyncio.create_task(server.serve())
    while not server.started:
        await asyncio.sleep(0.01)
    try:
        yield f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}/mcp"
    finally:
        server.should_exit = True
        await serving


@pytest.mark.parametrize(
    ("revision", "scenario"), [(revision, name) for revision, names in SCENARIOS.items() for name in names]
)
async def test_conformance(shop, revision, scenario):
    if node_version() < 22:
        pytest.skip("the conformance suite needs Node.js 22 or newer")
    async with with_a_token(shop) as url:
        options = ["--url", url, "--spec-version", revision, "--scenario", scenario]
        options += ["--expected-failures", "conformance-expected.yml"]
        report = await node("node_modules/.bin/conformance", "server", *options)
    assert "SUCCESS" in report, report
