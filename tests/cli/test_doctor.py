import asyncio

import httpx

from storewright.core.due.records import due_put
from tests.fakes.loopback import serving
from tests.support.command import Command
from tests.support.due import tick
from tests.support.install import OWNER, running_install


async def doctor(install, folder, token=OWNER, status=0):
    run = Command(folder, {"STOREWRIGHT_URL": install.url, "STOREWRIGHT_TOKEN": token})
    return await asyncio.to_thread(run, "doctor", status=status)


async def test_a_sound_deployment_passes_and_is_told_its_dns_records(storage_env, tmp_path):
    dns = {
        "STOREWRIGHT_SITE_IP": "203.0.113.7",
        "STOREWRIGHT_CERTIFICATE_RECORD": "_acme.example. CNAME a.example.",
    }
    async with running_install(storage_env | dns) as shop:
        await shop.api("/project/domains/write", domains=["shop.example"])
        await shop.api("/admin/tick")
        said = await doctor(shop, tmp_path)
        assert "operator" in await doctor(shop, tmp_path, await shop.token("owner"), status=1)
        assert (await shop.send("GET", "/health/agent")).status_code == 401
    for line in (
        "ok    agent, streaming",
        "ok    site, signed reads",
        "GEMINI_API_KEY",
        "_acme.example. CNAME",
    ):
        assert line in said
    assert "*.localhost. A 203.0.113.7\n  shop.example. A 203.0.113.7" in said


async def test_each_fault_is_named(shop, storage_env, tmp_path):
    def buffer(http):
        whole = httpx.get(shop.url + http.path, headers={"Authorization": http.headers["authorization"]})
        http.reply(whole.status_code, whole.content)

    async with (
        running_install({"STOREWRIGHT_DATA": str(tmp_path / "elsewhere")}, store=None) as apart,
        running_install(
            storage_env | {"STOREWRIGHT_SECRET_KEY": "another-signing-key"}, store=None
        ) as rekeyed,
    ):
        with serving(buffer) as proxy:
            urls = {"AGENT": f"http://{proxy}", "MCP": apart.url, "SITE": rekeyed.site_url, "UPLOADS": ""}
            env = storage_env | {f"STOREWRIGHT_{name}_URL": url for name, url in urls.items()}
            async with running_install(env, store=None) as admin:
                said = await doctor(admin, tmp_path, status=1)
    faults = dict(line[6:].split(": ", 1) for line in said.splitlines() if line.startswith("FAIL"))
    causes = {
        "agent, streaming": "holds events back",
        "mcp, database": "STOREWRIGHT_FIRESTORE_PROJECT",
        "mcp, signed reads": "STOREWRIGHT_BUCKET",
        "uploads": "STOREWRIGHT_UPLOADS_URL",
        "tick": "has not run yet",
        "site": "STOREWRIGHT_SECRET_KEY",
    }
    assert {subject: causes.get(subject, "?") in text for subject, text in faults.items()} == dict.fromkeys(
        causes, True
    )


async def test_work_that_was_given_up_is_named(shop, tmp_path):
    await shop.backend.documents.commit([due_put("from-the-future", "sample", 0, {})])
    for hours in range(30):
        await tick(shop, hours * 3601)
    assert "FAIL  from-the-future of sample: Given up" in await doctor(shop, tmp_path, status=1)
