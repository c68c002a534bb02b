"""The sample shop's mug, as visitors and buyers meet it in each language."""

import re

MUG = "en/products/morning-mug"
TASSE = "fr/products/morning-mug"
FRENCH_ADDRESS = "/fr/products/tasse-du-matin"
BUYER = {"name": "Example Café", "email": "cafe@example.com", "address": "1 Example Street"}
ITEMS = [{"product": "morning-mug", "sku": "MUG-S"}]


async def sold_at(shop, locale):
    """The small mug's price in a cart; None if it is not for sale."""
    cart = (await shop.http.post(f"{shop.site_url}/cart", json={"items": ITEMS, "locale": locale})).json()
    return float(cart["lines"][0]["price"]) if cart["lines"] else None


async def set_locales(shop, *locales, **options):
    root = f"store/{shop.store}"
    rev = (await shop.ok("readStoreDocument", {"path": root}))["rev"]
    return await shop.tool(
        "updateStoreDocument", {"path": root, "values": {"locales": locales}, "rev": rev}, **options
    )


async def write_template(shop, template_id, html):
    await shop.api("/admin/create", path=f"templates/web/{template_id}", values={"html": html})


async def publish(shop, *paths):
    result = await shop.ok("publishSite", {"paths": paths} if paths else None)
    assert result["conflicts"] == []
    return result


async def undo(shop, result):
    return await shop.ok("undoChange", {"changeId": result["changeId"]})


async def status_at(shop, address):
    return (await shop.page(address)).status_code


async def root_tag(shop, address):
    return re.search("<html.*?>", (await shop.page(address)).text)[0]
