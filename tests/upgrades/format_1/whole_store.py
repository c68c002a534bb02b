"""Lives in a store for a while, and notes what it then answers. It leaves `backup.zip` in the folder."""

import re

import storewright
from storewright.api.backups import back_up
from storewright.api.seam import StoreClient
from tests.fakes.providers import Call, FakeProvider, Reply, openai_rules
from tests.support import services
from tests.support.install import OWNER, running_install
from tests.support.material import noise, upload
from tests.support.oauth import App
from tests.support.script import AUTO, step

BUYER = {"name": "Example Café", "email": "cafe@example.com", "address": "1 Example Street"}
BOWL = {"product": "everyday-bowl", "sku": "BOWL-M"}


def retitle(page, title):
    return step(Call("updateStoreDocument", {"path": f"en/pages/{page}", "values": {"title": title}}))


async def edit_and_publish(shop):
    await shop.write("en/pages/about", {"slug": "studio"})
    await shop.ok("setRedirect", {"from": "/old", "redirect": "/contact"})
    await shop.ok("writeConsoleMenu", {"items": [{"kind": "page", "page": "orders"}]})
    await upload(shop, "film.mp4", noise(2**16))
    # Too large for one Firestore document.
    await shop.write("en/notes/long", {"title": "Long", "text": "é" * 420_000})
    for locale in ("fr", "en"):
        await shop.ok("deleteStoreDocument", {"path": f"{locale}/products/harvest-jug"})
    counter = 'return Response.json([await env.state.increment("n"), Boolean(env.API_KEY)]);'
    await services.publish(shop, counter, secretNames=["API_KEY"])
    await services.set_secret(shop, "API_KEY", "a-secret-of-the-service", env="prod")
    await shop.ok("publishSite")
    await shop.write("en/pages/contact", {"title": "Changed on the live site"}, env="prod")


async def be_visited(shop):
    await shop.page("/fn/s")
    form = re.search(r'name="_form" value="(.*?)"', (await shop.page("/contact")).text)[1]
    message = {"_form": form, "name": BUYER["name"], "email": BUYER["email"], "message": "Hello"}
    assert (await shop.http.post(f"{shop.site_url}/contact", data=message)).status_code == 303
    await shop.ok("setStock", BOWL | {"count": 5}, env="prod")
    cart = {"items": [BOWL | {"quantity": 2}], "customer": BUYER, "key": "an-order-of-the-first-release"}
    order = (await shop.http.post(f"{shop.site_url}/cart/checkout", json=cart)).json()
    return order["url"][order["url"].index("/cart/") :]


async def chat(shop, fake, editor):
    key = {"providerId": "openai", "authMode": "apiKey", "apiKey": openai_rules.KEY}
    saved = await shop.send("POST", "/admin/api/ai/credentials", key, editor)
    fake.play(retitle("home", "By the agent"), Reply("Done."))
    finished = await shop.turn("Retitle the front page", approval=AUTO, token=editor)
    fake.play(retitle("articles", "Allowed later"))
    waiting = await shop.turn("Retitle the journal", token=editor)
    fake.play(retitle("products", "Allowed in a program"))
    async with storewright.make_core_api(shop.url, OWNER) as core_api:
        embedded = await storewright.run_code_agent(
            core_api, store_id="sample", message="Retitle the shop", settings=fake.env("anthropic")
        )
    return {
        "credentialId": saved.json()["credential"]["id"],
        "finished": {"sessionId": finished.session_id, "changeId": finished.ending["changeId"]},
        "waiting": {"sessionId": waiting.session_id, "callId": waiting.card["callId"]},
        "embedded": {"history": embedded.history, "callId": embedded.pending["callId"]},
    }


async def answers(shop, questions):
    return [[route, body, await shop.api(route, **body)] for route, body in questions]


async def main(env, folder):
    with FakeProvider() as fake:
        async with running_install(env | fake.env_of_all()) as shop:
            await edit_and_publish(shop)
            await shop.api("/project/domains/write", domains=["shop.example"])
            await shop.api("/project/wallet/topup", amountUsd=5)
            editor = await shop.token("editor", "editor@example.com")
            notes = {"editor": editor, "order": await be_visited(shop), **await chat(shop, fake, editor)}
            app = await App.registered(shop)
            notes["app"] = {"clientId": app.client_id, "tokens": await app.connect(editor, role="editor")}
            notes["url"] = shop.url
            notes["documents"] = {name: await shop.everything(name) for name in ("demo", "prod")}
            history = await shop.api("/project/changes/list", limit=25)
            notes["ofTheStore"] = await answers(
                shop,
                [
                    ("/project/changes/list", {"limit": 25}),
                    *(("/project/changes/read", {"changeId": c["changeId"]}) for c in history["changes"][:4]),
                    ("/admin/versions", {"path": "en/pages/about"}),
                    ("/admin/read", {"path": "en/products/harvest-jug", "rev": 1}),
                    ("/admin/list", {"path": "en/articles", "orderBy": "date desc", "fields": ["title"]}),
                    ("/admin/search", {"query": "teapot", "path": "en/products"}),
                    ("/project/publish", {"dryRun": True}),
                    ("/project/console/read", {}),
                    ("/project/customers/list", {"env": "prod"}),
                    ("/project/customers/list", {"env": "prod", "kind": "orders"}),
                    ("/project/stock/read", {"env": "prod", "product": BOWL["product"]}),
                    ("/admin/members", {}),
                ],
            )
            # A backup leaves these out.
            notes["ofTheInstall"] = await answers(
                shop, [("/project/wallet/read", {}), ("/project/usage", {}), ("/admin/tokens/list", {})]
            )
            source = StoreClient(shop.backend.core.api(OWNER), "sample")
            await back_up(source, folder / "backup.zip", lambda done, total: None)
    return notes
