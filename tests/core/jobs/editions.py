"""A change that takes several commits to publish, what a visitor sees of it, and an instance that dies."""

import asyncio
from contextlib import asynccontextmanager

from storewright.errors import ApiError
from storewright.storage.records import Put
from tests.core.commerce.buying import buy
from tests.support.entries import write_template
from tests.support.install import running_install
from tests.support.material import picture, upload

NOTES = [f"n{number}" for number in range(4)]
BOWL = "en/products/everyday-bowl"
IMAGES = ["/files/intro.png", "/files/lead.png"]
ADDRESSES = ["/notes/n0", "/notes/n3", "/fr/notes/n0", "/fr/notes/n3", "/all-notes", "/notes/late"]


async def _write_notes(shop, field, colour):
    """Gives the address of their image."""
    image = "/" + (await upload(shop, f"{field}.png", picture(colour=colour)))["path"]
    await shop.ok("writeSchema", {"id": "notes", "fields": [{"key": field, "kind": "text"}]})
    html = f'<p>{field}: {{{{{field}}}}}</p><img src="{image}" alt="">'
    await write_template(shop, "notes", html)
    listing = f'{{{{#list "notes" order="title"}}}}<p>{field}: {{{{{field}}}}}</p>{{{{/list}}}}'
    await write_template(shop, "general/pages/all-notes", listing)
    for name in NOTES:
        for locale in ("en", "fr"):
            path = f"{locale}/notes/{name}"
            rev = (await shop.api("/admin/read", path=path))["rev"] if field == "lead" else 0
            values = {"title": name, field: f"{field} of {name} in {locale}"}
            await shop.api("/admin/replace", writes=[{"path": path, "rev": rev, "values": values}])
    return image


async def prepare_redesign(shop):
    """Publishes notes. Then, in demo, renames their field, and changes an image, a price and two SKUs."""
    await shop.ok("registerCollection", {"key": "notes", "route": "notes"})
    await shop.write("en/pages/all-notes", {"title": "Notes"})
    old_image = await _write_notes(shop, "intro", "teal")
    await shop.ok("publishSite")
    new_image = await _write_notes(shop, "lead", "red")
    await shop.api("/admin/delete", path=old_image[1:])
    assert [old_image, new_image] == IMAGES
    await shop.write("en/notes/late", {"title": "Late", "lead": "New"})
    await shop.write(BOWL, {"variants.1.price": 77, "variants.0.sku": "BOWL-M", "variants.1.sku": "NEW"})


def looks(shop):
    """Each thing that a visitor can ask for in one request."""

    async def page(address):
        response = await shop.page(address)
        return response.status_code, response.content.replace(shop.site_url.encode(), b"")

    async def cart():
        items = [{"product": "everyday-bowl", "sku": sku, "quantity": 1} for sku in ("BOWL-M", "NEW")]
        response = await shop.http.post(f"{shop.site_url}/cart", json={"items": items})
        return response.raise_for_status().json()["total"]

    async def checkout():
        response = await buy(shop)
        assert response.status_code == 200, response.text
        order = response.json()
        cancelled = await shop.api("/project/orders/status", id=order["id"], status="cancelled")
        return cancelled["order"]["total"]

    found = {address: lambda address=address: page(address) for address in [*ADDRESSES, *IMAGES]}
    return found | {"cart": cart, "checkout": checkout}


async def seen(shop):
    return {name: await look() for name, look in looks(shop).items()}


async def unpublished(shop):
    return (await shop.api("/project/publish/count"))["total"]


async def running(shop):
    return (await shop.api("/project/jobs/list"))["jobs"]


async def live_changes(shop):
    changes = (await shop.api("/project/changes/list", limit=25))["changes"]
    return [change for change in changes if change["env"] == "prod"]


def _is_renewal(writes):
    put = writes[0] if len(writes) == 1 and isinstance(writes[0], Put) else None
    return bool(put and put.key.id == "lease" and put.over and put.over.data["id"] == put.data["id"])


class Mortal:
    """An instance's database. After `lives` more commits it takes none, or with `pauses` makes them wait."""

    def __init__(self, inner):
        self._inner = inner
        self.lives = None
        self.pauses = False
        self.has_stopped = asyncio.Event()
        self.goes_on = asyncio.Event()
        self.commits = 0

    def __getattr__(self, name):
        return getattr(self._inner, name)

    def dies_after(self, commits):
        self.lives = commits
        self.has_stopped.clear()

    async def commit(self, writes):
        if self.lives == 0:
            self.has_stopped.set()
            if not self.pauses:
                raise ApiError("unavailable", "The instance is gone.")
            await self.goes_on.wait()
        # A lease is renewed by the clock, so a slow machine would move the kill.
        elif self.lives and not _is_renewal(writes):
            self.lives -= 1
        self.commits += 1
        return await self._inner.commit(writes)

    async def aclose(self):
        """The inner store belongs to whoever made it."""


@asynccontextmanager
async def another_instance(shop, storage_env):
    async with running_install(storage_env, Mortal(shop.backend.documents), store=None) as other:
        other.store = shop.store
        yield other
