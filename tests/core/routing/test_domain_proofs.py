"""A domain is served once DNS proves it or the operator grants it."""

import asyncio
import json
import re

import pytest

from storewright.core.hosts import domain_key, domains_key
from storewright.storage.records import Put
from tests.core.backups.test_backups import in_format_1, run
from tests.fakes.name_server import running_name_server
from tests.support.install import running_install
from tests.support.marks import on_both_back_ends


@pytest.fixture
def dns():
    with running_name_server() as server:
        yield server


@pytest.fixture
async def install(storage_env, dns):
    """The stores `plain`, which is the default, `ours` and `theirs`."""
    env = {"STOREWRIGHT_SITE_DOMAIN": "Shops.example", "STOREWRIGHT_DEFAULT_STORE": "plain"}
    env |= {"STOREWRIGHT_MCP_URL": "https://mcp.example/", "STOREWRIGHT_DEMO_URL": "https://demo.example"}
    async with running_install(storage_env | env | dns.env, store="plain") as install:
        for store_id in ("ours", "theirs"):
            await install.api("/project/stores/create", storeId=store_id, name=f"[{store_id}]")
        yield install


async def as_owner(install, store_id, action, **body):
    token = await install.token("owner", storeId=store_id)
    return await install.send("POST", f"/project/domains/{action}", {"storeId": store_id, **body}, token)


async def claim(install, store_id, *domains):
    """The records that would prove them."""
    answer = (await as_owner(install, store_id, "write", domains=domains)).json()
    return [each["record"] for each in answer.get("pending", ())]


async def problems(install, store_id):
    return [
        each["problem"] for each in (await as_owner(install, store_id, "verify")).json().get("pending", ())
    ]


async def served(install, store_id):
    return (await install.api("/project/domains/read", storeId=store_id))["domains"]


async def shown_at(install, host):
    page = await install.page("/", host=host)
    named = re.search(r"\[(ours|theirs)\]", page.text)
    return page.headers.get("location") or (named[1] if named else "plain")


async def as_first_released(install, store_id, *domains):
    claims = [Put(domain_key(domain), {"storeId": store_id}) for domain in domains]
    await install.backend.documents.commit([Put(domains_key(store_id), {"domains": domains}), *claims])


@on_both_back_ends
async def test_a_claim_is_served_once_dns_proves_it_and_blocks_nobody_before(install, dns):
    await claim(install, "theirs", "shop.example")
    first, second = await claim(install, "ours", "shop.example", "www.shop.example")
    assert (first["type"], first["name"]) == ("TXT", "_storewright.shop.example")
    assert await claim(install, "ours", "shop.example", "www.shop.example") == [first, second]
    assert (await shown_at(install, "shop.example"), await served(install, "ours")) == ("plain", [])
    assert "shop.example" not in (await install.page("/", host="theirs.shops.example")).text

    dns.add(second)
    (problem,) = await problems(install, "ours")
    assert ("was not found" in problem, await shown_at(install, "www.shop.example")) == (True, "ours")
    dns.add(first)
    assert "was not found" in (await problems(install, "theirs"))[0]
    assert await problems(install, "ours") == []
    assert await shown_at(install, "shop.example") == "ours"
    assert await shown_at(install, "www.shop.example") == "https://shop.example/"


async def test_a_failing_resolver_proves_nothing_and_says_so(install, dns):
    longest = ".".join(["a" * 61] * 4) + ".fr"
    dns.add((await claim(install, "ours", "shop.example", longest))[0])
    dns.is_failing = True
    failed, too_long = await problems(install, "ours")
    assert ("gave no answer" in failed, "was not found" in too_long) == (True, True)
    assert await served(install, "ours") == []


@on_both_back_ends
async def test_a_domain_moves_when_its_record_does(install, dns):
    records = {each: (await claim(install, each, "shop.example"))[0] for each in ("ours", "theirs")}
    for record in records.values():
        dns.add(record)
    found = await asyncio.gather(problems(install, "ours"), problems(install, "theirs"))
    winner, loser = ("theirs", "ours") if found[0] else ("ours", "theirs")
    assert "Another store's record" in "".join(found[0] + found[1])
    assert (await shown_at(install, "shop.example"), await served(install, loser)) == (winner, [])

    dns.texts.clear()
    dns.add(records[loser])
    assert await problems(install, loser) == []
    assert (await shown_at(install, "shop.example"), await served(install, winner)) == (loser, [])


async def test_only_the_operator_grants_a_domain_and_takes_it_back(install, dns):
    dns.add((await claim(install, "theirs", "shop.example"))[0])
    for action, body in (
        ("write", {"domains": ["shop.example"], "grant": ["shop.example"]}),
        ("revoke", {"domain": "shop.example"}),
    ):
        assert (await as_owner(install, "theirs", action, **body)).status_code == 403
    await install.api("/project/domains/write", storeId="ours", domains=["shop.example"])
    assert "operator granted" in (await problems(install, "theirs"))[0]
    await claim(install, "theirs")
    assert await shown_at(install, "shop.example") == "ours"

    taken = await install.send("POST", "/project/domains/revoke", {"domain": "Shop.example"})
    assert taken.json() == {"revoked": "shop.example", "storeId": "ours"}
    assert (await shown_at(install, "shop.example"), await served(install, "ours")) == ("plain", [])
    await claim(install, "theirs", "shop.example")
    assert "was not found" in (await problems(install, "theirs"))[0]


async def test_the_installs_own_hosts_are_nobodys(install):
    for domain in (
        "shops.example",
        "a.b.shops.example",
        "theirs.shops.example.",
        "MCP.example",
        "demo.example",
    ):
        body = {"storeId": "ours", "domains": [domain]}
        assert (await install.send("POST", "/project/domains/write", body)).status_code == 400, domain
    assert len(await claim(install, "ours", "myshops.example")) == 1


async def test_what_the_first_release_served_stays_until_another_store_proves_it(install, dns):
    await as_first_released(install, "theirs", "shops.example", "old.example", "shop.example")
    assert await served(install, "theirs") == ["old.example", "shop.example"]
    assert [await shown_at(install, each) for each in ("shops.example", "old.example")] == ["plain", "theirs"]
    assert len(await claim(install, "theirs", "new.example", "old.example", "shop.example")) == 1
    assert await shown_at(install, "shop.example") == "https://old.example/"

    dns.add((await claim(install, "ours", "shop.example"))[0])
    assert await problems(install, "ours") == []
    assert (await shown_at(install, "shop.example"), await served(install, "theirs")) == (
        "ours",
        ["old.example"],
    )


async def test_a_backup_or_a_copy_brings_no_domain_into_service(install, tmp_path):
    (tmp_path / "old.zip").write_bytes(in_format_1(domains=["bank.example"]))
    said = await run(install, tmp_path, "restore", "old.zip")
    assert "storewright store domains --store old bank.example" in said
    restored = await install.api("/project/domains/read", storeId="old")
    assert (restored["domains"], restored["wanted"]) == ([], ["bank.example"])
    await run(install, tmp_path, "domains", "--store", "old", "bank.example")
    await install.api("/project/stores/copy", storeId="old", to="twin")
    assert [await served(install, each) for each in ("old", "twin")] == [["bank.example"], []]


async def test_the_command_claims_verifies_and_takes_back(install, dns, tmp_path):
    async def domains(*words, **options):
        return json.loads(await run(install, tmp_path, "domains", "--store", "ours", *words, **options))

    token = await install.token("owner", storeId="ours")
    dns.add((await domains("shop.example", "--verify", token=token, status=1))["pending"][0]["record"])
    assert (await domains("--verify", token=token))["domains"] == ["shop.example"]
    assert (await domains("--take-back", "shop.example"))["storeId"] == "ours"
