"""What the site does under a look's pass, whatever the page or the browser function asks of it."""

import time

import pytest

from storewright.core.looks.passes import make_pass
from storewright.core.space import Space
from tests.support import services
from tests.support.install import running_install
from tests.support.looking import put_page

FORM = {"_form": "contact", "name": "A", "email": "a@example.com", "message": "B"}


def asker(install, env="demo", proposed=None, site_pass=None):
    site_pass = site_pass or make_pass(install.backend.signer, Space(install.store, env), proposed)

    async def ask(address, method="GET", **options):
        headers = {"X-Storewright-Pass": site_pass, "Host": "other.localhost"} | options.pop("headers", {})
        url = f"{install.site_url}/_sw/look{address}"
        return await install.http.request(method, url, headers=headers, **options)

    return ask


async def test_a_pass_shows_its_own_view_whatever_the_host_and_nothing_is_cached(store):
    address = await put_page(store, "<p>First</p>")
    await store.ok("publishSite")
    await store.write("en/pages/linked", {"title": "Linked"})
    link = await store.api("/project/links/create")
    await store.write("en/pages/later", {"title": "Later"})
    views = {"live": asker(store, "prod"), "link": asker(store, "prod", link["linkId"]), "demo": asker(store)}
    shown = {
        name: [path for path in (address, "/linked", "/later") if (await ask(path)).status_code == 200]
        for name, ask in views.items()
    }
    assert shown == {"live": [address], "link": [address, "/linked"], "demo": [address, "/linked", "/later"]}
    assert (await views["live"](address)).headers["cache-control"] == "private, no-store"
    assert (await store.page("/linked")).status_code == 404


async def test_only_a_fresh_pass_opens_it(store, monkeypatch):
    preview_key = store.backend.signer.sign("preview", {"store": store.store, "env": "demo"}, 60)
    then = time.time() - 121
    with monkeypatch.context() as earlier:
        earlier.setattr(time, "time", lambda: then)
        old = make_pass(store.backend.signer, Space(store.store, "demo"))
    for site_pass in ("nonsense", preview_key, old):
        assert (await asker(store, site_pass=site_pass)("/robots.txt")).status_code == 403


@pytest.mark.parametrize("env", ["demo", "prod"])
async def test_the_cart_works_and_nothing_is_ordered_sent_or_written(shop, env, monkeypatch):
    ask = asker(shop, env)
    sku = (await shop.values("en/products/morning-mug"))["variants"][0]["sku"]
    await ask("/")
    commits = []
    monkeypatch.setattr(shop.backend.documents, "commit", commits.append)
    added = await ask("/cart", "POST", data={"product": "morning-mug", "sku": sku})
    cookie = {"Cookie": added.headers["set-cookie"].partition(";")[0]}
    assert "morning-mug" in (await ask("/cart", headers=cookie)).text
    buyer = {"name": "A", "email": "a@example.com", "address": "1 Street"}
    items = [{"product": "morning-mug", "sku": sku, "quantity": 1}]
    updated = await ask("/cart/checkout", "POST", data={"update": "1"}, headers=cookie)
    assert updated.status_code == 303
    form = buyer | {"key": "k" * 24}
    refused = [
        await ask("/_sw/stripe", "POST", json={}),
        await ask("/cart/checkout", "POST", data=form, headers=cookie),
        await ask("/cart/checkout", "POST", json={"items": items, "customer": buyer, "key": "k" * 24}),
        await ask("/cart/%63heckout", "POST", data=form, headers=cookie),
        await ask("/cart/order/a-key"),
        await ask("/contact", "POST", data=FORM),
        await ask("/_sw/preview?key=a"),
    ]
    assert [(each.status_code, "x-storewright-refused" in each.headers) for each in refused] == [
        (403, True)
    ] * 7
    assert commits == []


@pytest.fixture
def upstream():
    with services.running_upstream() as server:
        yield server


async def test_a_service_may_read_but_not_save_or_call_out(storage_env, upstream):
    env = storage_env | {"STOREWRIGHT_EGRESS_ALLOW": upstream.host}
    async with running_install(env, store="plain") as store:
        code = f"""const step = new URL(request.url).pathname.split("/").pop();
        try {{
          if (step == "save") await env.state.put("a", 1);
          if (step == "call") await fetch("{upstream.url}/");
        }} catch {{}}
        return Response.json([await env.state.get("a"), (await env.content.get("en/pages/a")).title]);"""
        await store.write("en/pages/a", {"title": "A"})
        await services.publish(store, code, egress=[upstream.host])
        ask = asker(store)
        for step in ("save", "call"):
            assert "x-storewright-refused" in (await ask(f"/fn/s/{step}")).headers
        assert (await ask("/fn/s/read", "POST")).json() == [None, "A"]
        assert upstream.seen == []
