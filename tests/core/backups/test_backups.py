"""`storewright store backup`, `restore` and `copy`."""

import asyncio
import hashlib
import json
import re
import zipfile
from dataclasses import replace

import pytest

from storewright.api.clients import backups
from storewright.api.seam import StoreClient
from storewright.errors import ApiError
from tests.fakes.cloud_storage import FakeCloudStorage
from tests.support import services
from tests.support.command import Command
from tests.support.install import OWNER, SECRETS, running_install
from tests.support.marks import on_firestore
from tests.support.material import noise, upload, zipped
from tests.support.reviews import plant
from tests.web.site.test_forms import GOOD, entries, send

COUNTER = 'return Response.json(await env.state.increment("n"));'


async def run(install, folder, *words, **options):
    env = {"STOREWRIGHT_URL": install.url, "STOREWRIGHT_TOKEN": options.pop("token", OWNER)} | SECRETS
    return await asyncio.to_thread(Command(folder, env), "store", *words, **options)


async def lived_in(shop):
    """Gives the sample a history, and returns a change that is not published."""
    await shop.write("en/pages/about", {"slug": "studio"})
    await shop.ok("setRedirect", {"from": "/old", "redirect": "/contact"})
    await upload(shop, "film.mp4", noise(5 * 2**20))
    await upload(shop, "empty.txt", b"")
    await plant(shop, {f"en/notes/n{n}": {"title": "x" * (800_000 if n < 3 else 1)} for n in range(110)})
    await services.publish(shop, COUNTER, secretNames=["API_KEY"])
    await shop.api("/project/services/secrets/set", id="s", name="API_KEY", value="not-in-any-backup")
    await shop.write("setup/commerce", {"payment.provider": "stripe"})
    await shop.ok("publishSite")
    await shop.page("/fn/s")
    await send(shop, GOOD)
    await shop.token("editor", "ada")
    return (await shop.write("store/sample", {"name": "Not yet public"}))["changeId"]


async def site_of(install):
    def plain(text):
        return re.sub(r"http://[\w.]+:\d+", "", text)

    addresses = re.findall("<loc>(.*?)</loc>", plain((await install.page("/sitemap.xml")).text))
    addresses += ["/about", "/old", "/files/mug.svg", "/files/film.mp4", "/files/empty.txt"]
    pages = {address: await install.page(address) for address in addresses}
    return {
        a: (page.status_code, page.headers.get("location"), plain(page.text)) for a, page in pages.items()
    }


@on_firestore
async def test_a_backup_from_sqlite_restored_on_firestore_is_the_same_store(
    storage_env, tmp_path, monkeypatch
):
    with FakeCloudStorage(tmp_path / "bucket") as bucket:
        for name, value in bucket.env.items():
            monkeypatch.setenv(name, value)
        async with (
            running_install({"STOREWRIGHT_DATA": str(tmp_path / "laptop")}) as laptop,
            running_install(storage_env | bucket.env, store=None) as cloud,
        ):
            change_id = await lived_in(laptop)
            await run(laptop, tmp_path, "backup", "shop.zip")
            assert b"not-in-any-backup" not in zipfile.ZipFile(tmp_path / "shop.zip").read("records.jsonl")
            said = await run(cloud, tmp_path, "restore", "shop.zip")
            assert all(part in said for part in ("service secret set s API_KEY", "Stripe's two secrets"))
            monkeypatch.delenv("STOREWRIGHT_BUCKET")
            await run(cloud, tmp_path, "copy", "again", "--to-local", "--data", "laptop")

            site, documents = await site_of(laptop), await laptop.everything()
            for copy in (cloud, replace(laptop, store="again")):
                assert (await site_of(copy), await copy.everything()) == (site, documents)
                assert await entries(copy) == await entries(laptop)
                assert await copy.api("/admin/members") == await laptop.api("/admin/members")
                assert (await copy.page("/fn/s")).json() == 2
                assert (await copy.ok("searchStore", {"query": "teapot"}))["results"]
                assert (await copy.ok("listChanges"))["changes"][0]["changeId"] == change_id
                assert (await copy.ok("publishSite", {"dryRun": True}))["total"] == 1
                await copy.ok("undoChange", {"changeId": change_id})
                assert (await copy.everything())["store"]["name"] == "Galet"
                assert (await copy.ok("publishSite", {"dryRun": True}))["total"] == 0


async def test_only_an_owner_backs_up_and_only_the_operator_makes_a_store(shop, tmp_path):
    designer, owner = await shop.token("designer"), await shop.token("owner")
    await shop.api("/project/domains/write", domains=["shop.example"])
    await run(shop, tmp_path, "backup", "shop.zip", token=owner)
    saved = (tmp_path / "shop.zip").read_bytes()
    assert "settings.write" in await run(shop, tmp_path, "backup", "shop.zip", token=designer, status=1)
    assert (tmp_path / "shop.zip").read_bytes() == saved
    assert "operator" in await run(shop, tmp_path, "restore", "shop.zip", token=owner, status=1)
    assert "exists already" in await run(shop, tmp_path, "restore", "shop.zip", status=1)
    assert "shop.example belongs to another store" in await run(shop, tmp_path, "copy", "twin")


def in_format_1(title="Old", **manifest):
    """Written out, so that a backup which somebody has kept goes on opening."""
    values = {
        ("store", "old"): {"name": "Old", "locales": ["en"]},
        ("en/pages", title.lower()): {"title": title},
        ("files", "a.txt"): {"blob": "b1", "size": 1, "contentType": "text/plain"},
    }
    records = [
        {
            "kind": "documents",
            "within": f"{env}/{folder}",
            "id": name,
            "data": {"rev": 1, "created": 1, "values": each},
        }
        for env in ("demo", "prod")
        for (folder, name), each in values.items()
    ]
    member = {"role": "owner", "publish": True, "since": 1}
    records.append({"kind": "members", "within": "", "id": title, "data": member})
    described = {
        "format": 1,
        "storeId": "old",
        "domains": [],
        "records": 7,
        "blobs": {"b1": hashlib.md5(b"a").hexdigest()},
    }
    lines = "".join(json.dumps(record) + "\n" for record in records)
    return zipped(
        {"manifest.json": json.dumps(described | manifest), "records.jsonl": lines, "blobs/b1": "a"}
    )


async def test_an_interrupted_restore_shows_nothing_and_leaves_nothing_to_the_next(store, tmp_path):
    api, file = store.backend.core.api(OWNER), tmp_path / "old.zip"

    async def dying(route, body):
        if route.endswith("/finish"):
            raise ApiError("unavailable", "Cut off.")
        return await api(route, body)

    async def restore(title, through):
        file.write_bytes(in_format_1(title))
        await backups.restore(
            StoreClient(through, "old"), file, backups.checked_manifest(file), lambda *_: None
        )

    old = replace(store, store="old")
    with pytest.raises(ApiError, match="Cut off"):
        await restore("First", dying)
    assert (await old.page("/files/a.txt")).status_code == 404
    assert len((await store.send("POST", "/project/stores/list", {})).json()["stores"]) == 1
    await restore("Second", api)
    assert (await old.page("/files/a.txt")).text == "a"
    assert [await old.values(f"en/pages/{name}") for name in ("first", "second")] == [
        None,
        {"title": "Second"},
    ]
    assert await old.token("editor", "First")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (in_format_1()[:-40], "not a whole backup"),
        (in_format_1(blobs={"absent": "0"}), "not a whole backup"),
        (zipped({"index.html": ""}), "not a whole backup"),
        (in_format_1(format=3), "newer Storewright"),
    ],
    ids=["cut", "lacking", "another zip", "newer"],
)
def test_a_damaged_backup_is_refused_before_anything_is_restored(tmp_path, content, cause):
    (file := tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(ApiError, match=cause):
        backups.checked_manifest(file)
