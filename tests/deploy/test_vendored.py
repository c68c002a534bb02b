"""Each folder in `functions/`, vendored, and alone in an environment made from its own requirements."""

import asyncio
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import pytest

from tests.core.files.test_attachments import attached, pdf
from tests.fakes.cloud_storage import FakeCloudStorage
from tests.fakes.providers import Call, Reply
from tests.support import services, team_story
from tests.support.command import Command
from tests.support.deployment import FUNCTIONS, only_for
from tests.support.emulator import free_port
from tests.support.install import OWNER, SECRETS, Install, http_client, running_install
from tests.support.looking import look, needs_chromium
from tests.support.marks import on_firestore
from tests.support.material import Web, picture, upload
from tests.support.mcp import assert_page_is_live, build_a_page, official_client
from tests.support.processes import running_function
from tests.support.script import AUTO, step

pytestmark = pytest.mark.xdist_group("vendored")


def test_a_stale_copy_and_an_unknown_marker_fail_by_name(checkout):
    root, run = checkout
    rule = root / "rules/forms.md"
    written = rule.read_text()
    assert run("vendor.sh", "site")[0] == run("vendor.sh", "--check", "site")[0] == 0
    rule.write_text(f"{written}\nMore.\n")
    status, said = run("vendor.sh", "--check", "site")
    assert (status, "stale: functions/site/storewright/bundled/rules/forms.md" in said) == (1, True)
    rule.write_text(written + "{%nonsense%}")
    assert run("vendor.sh", "site") == (1, "rules/forms.md has the unknown marker {%nonsense%}\n")
    rule.write_text(written)
    assert run("vendor.sh", "--check", "site")[0] == 0
    assert "anthropic" not in (root / "functions/site/requirements.txt").read_text()


@needs_chromium
async def test_what_the_browsers_dockerfile_copies_is_enough_for_a_look(checkout, storage_env, tmp_path):
    """No container engine is needed, so the base image and its system packages are not tried."""
    root, run = checkout
    status, said = run("vendor.sh", "browser")
    assert status == 0, said
    folder = root / "functions/browser"
    recipe = (folder / "Dockerfile").read_text()
    image = tmp_path / "image"
    image.mkdir()
    for name in re.findall(r"^COPY (\S+)", recipe, re.MULTILINE):
        (shutil.copytree if (folder / name).is_dir() else shutil.copy)(folder / name, image / name)
    command = json.loads(recipe.rpartition("CMD ")[2])
    assert command == ["python", "-m", "functions_framework", "--source", "main.py", "--target", "browser"]
    python = tmp_path / "venv/bin/python"
    subprocess.run(["uv", "-q", "venv", "--python", sys.executable, tmp_path / "venv"], check=True)
    wanted = ["--python", python, "--no-deps", "-r", image / "requirements.txt"]
    subprocess.run(["uv", "-q", "pip", "install", *wanted], check=True)
    port = free_port()
    async with running_install(storage_env | {"STOREWRIGHT_BROWSER_URL": f"http://127.0.0.1:{port}"}) as shop:
        env = dict.fromkeys([*SECRETS, "PYTHONPATH"], "") | {"STOREWRIGHT_SITE_URL": shop.site_url}
        with running_function("browser", env, image / "main.py", python, port):
            assert (await look(shop))["status"] == 200


@pytest.fixture
def deployed(checkout, storage_env, fake, tmp_path):
    """Each function's address, and a website that they may fetch from."""
    root, run = checkout
    assert run("vendor.sh")[0] == 0
    ports = {name: free_port() for name in FUNCTIONS}
    urls = {name: f"http://127.0.0.1:{port}" for name, port in ports.items()}
    with ExitStack() as stack:
        cloud, web = stack.enter_context(FakeCloudStorage(tmp_path / "bucket")), stack.enter_context(Web())
        env = storage_env | cloud.env | web.env | fake.env("gemini") | SECRETS
        env |= {f"STOREWRIGHT_{name.upper()}_URL": url for name, url in urls.items()}
        env |= {"K_SERVICE": "a-function", "STOREWRIGHT_DATA": "", "PYTHONPATH": ""}

        def start(name):
            folder, python = root / "functions" / name, tmp_path / name / "bin/python"
            subprocess.run(["uv", "-q", "venv", "--python", sys.executable, tmp_path / name], check=True)
            wanted = ["--python", python, "--no-deps", "-r", folder / "requirements.txt"]
            subprocess.run(["uv", "-q", "pip", "install", *wanted], check=True)
            own = dict.fromkeys(SECRETS, "") | only_for(name, env)
            stack.enter_context(running_function(name, own, folder / "main.py", python, ports[name]))

        with ThreadPoolExecutor() as pool:
            list(pool.map(start, FUNCTIONS))
        yield urls, web


@on_firestore
async def test_together_they_run_the_main_job_mcp_and_an_upload(deployed, fake, tmp_path):
    urls, web = deployed
    run = Command(tmp_path, {"STOREWRIGHT_URL": urls["admin"], "STOREWRIGHT_TOKEN": OWNER})
    async with http_client() as http:
        admin = Install(http, urls["admin"], urls["site"])
        await admin.api("/admin/tick")
        assert "FAIL" not in await asyncio.to_thread(run, "doctor")
        agent, uploads = (replace(admin, url=urls[name]) for name in ("agent", "uploads"))
        await admin.api("/project/stores/create", sample=True)

        fake.respond = team_story.respond
        built = await agent.turn(team_story.MESSAGE, approval=AUTO)
        await admin.ok("publishSite")
        assert "Our glazer" in (await admin.page("/team")).text
        await admin.ok("undoChange", {"changeId": built.ending["changeId"]})
        assert await admin.values("en/team/glazer") is None

        file = await upload(uploads, "logo.bmp", picture())
        async with official_client(f"{urls['mcp']}/mcp") as client:
            await build_a_page(client)
        await assert_page_is_live(admin)
        assert (await admin.page(file["url"])).content == picture()
        assert "Sitemap:" in (await admin.page("/robots.txt")).text

        # Whatever a function imports only on first use must be among its requirements too.
        hashing = 'const sum = await crypto.subtle.digest("sha-1", new Uint8Array());'
        hashing += "return new Response(new Uint8Array(sum).toHex())"
        await services.publish(admin, hashing, env="prod")
        assert (await admin.page("/fn/s")).text.startswith("da39a3ee")
        form = {
            "_form": "contact",
            "name": "A",
            "email": "a@example.com",
            "message": "B",
            "order": "1001",
        }
        assert (await http.post(f"{urls['site']}/contact", data=form)).status_code == 303
        calls = {
            "fetchWebPage": {"url": web.add("/", "<p>Hello</p>")},
            "importImageFromUrl": {"url": web.add("/a.png", picture(colour="red"))},
            "writeService": {"id": "t", "code": services.handler(hashing)},
            "updateStoreDocument": {"path": "en/pages/contact", "values": {"contact.fields.3.pattern": "a+"}},
            "auditProject": {},
        }
        fake.respond = lambda seen: Reply("CLEAN")
        fake.play(step(*(Call(name, args) for name, args in calls.items())))
        used = await agent.turn("Go", approval=AUTO, attachments=[attached(pdf(1)), attached(picture())])
        assert used.tools == [(name, "ok") for name in calls]
        async with official_client(f"{urls['mcp']}/mcp?toolsets=all") as client:
            for name, args in calls.items():
                await admin.ok(name, args)
                assert not (await client.call_tool(name, args)).is_error, name
