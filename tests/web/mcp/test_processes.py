"""The mcp function and `storewright dev`, as processes of their own."""

import asyncio
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from mcp.client.auth import OAuthClientProvider
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from storewright import __version__
from tests.support.emulator import free_port, wait_until_up
from tests.support.install import SECRETS, Install, http_client
from tests.support.mcp import assert_page_is_live, build_a_page, call, official_client, post
from tests.support.oauth import consent, query_of

ROOT = Path(__file__).parents[3]


@contextmanager
def python(*arguments, env):
    options = {"cwd": ROOT, "env": os.environ | env, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *arguments], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Keychain:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


async def test_the_python_client_signs_in_with_each_request_in_a_different_process(shop, storage_env):
    ada, keychain, served, replies = await shop.token("owner", "ada"), Keychain(), [], []

    async def note(response):
        served.append((response.request.url.path, response.headers["x-process"]))

    async def open_browser(url):
        await note(await shop.http.get(url))
        await note(allowed := await consent(function, url.partition("?")[2], ada, publish=True))
        replies.append(AuthorizationCodeResult(**query_of(allowed.json()["redirect"])))

    async def callback():
        return replies.pop()

    with python("-m", "tests.support.forking_mcp", env=SECRETS | storage_env) as process:
        function = Install(shop.http, process.stdout.readline().strip())
        url = f"{function.url}/mcp"
        metadata = OAuthClientMetadata(client_name="Python", redirect_uris=["http://localhost:1/callback"])
        auth = OAuthClientProvider(url, metadata, keychain, open_browser, callback)
        async with official_client(url, None, auth=auth, event_hooks={"response": [note]}) as client:
            await build_a_page(client)
            first = keychain.tokens
            auth.context.token_expiry_time = 1
            assert not (await client.call_tool("listCollections")).is_error
        assert keychain.tokens.refresh_token != first.refresh_token
    await assert_page_is_live(shop)
    paths, processes = zip(*served, strict=True)
    assert [paths.count(path) for path in ("/register", "/authorize", "/token")] == [1, 2, 2]
    assert len(set(processes)) == len(processes)


async def test_the_function_runs_under_functions_framework(shop, storage_env):
    port = free_port()
    function = Install(shop.http, f"http://127.0.0.1:{port}")
    options = ["--source=functions/mcp/main.py", "--target=mcp", "--host=127.0.0.1", f"--port={port}"]
    env = SECRETS | storage_env | {"STOREWRIGHT_MCP_URL": function.url}
    with python("-m", "functions_framework", *options, env=env) as process:
        health = (await asyncio.to_thread(wait_until_up, f"{function.url}/health", process)).json()
        assert (health["version"], health["rules"]) == (
            __version__,
            (await shop.send("GET", "/health")).json()["rules"],
        )
        assert (await post(function, "ping", token=None)).status_code == 401
        async with official_client(f"{function.url}/mcp/sample") as client:
            await build_a_page(client)
    await assert_page_is_live(shop)


async def test_dev_prints_a_sign_in_link_the_site_and_an_mcp_address_that_work(storage_env):
    command = Path(sys.executable).with_name("storewright")
    with python(command, "dev", "--port=0", "--site-port=0", env=storage_env) as process:
        printed = ""
        while "mcp add" not in printed and process.poll() is None:
            printed += process.stdout.readline()
        link, site, endpoint = (
            re.search(rf"{label} .*(http://\S+)", printed)[1] for label in ("Console", "Site", "MCP")
        )
        async with http_client() as http:
            install = Install(http, endpoint.removesuffix("/mcp"))
            assert [(await http.get(url)).status_code for url in (link, site)] == [200, 200]
            token = (await install.send("POST", "/sign-in", {"credential": link}, None)).json()["token"]
            assert token not in printed
            assert (await call(install, "getStoreOverview", token=token))["storeId"] == "sample"
