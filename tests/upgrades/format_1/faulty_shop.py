"""Runs a shop into the faults that the release which wrote format 1 had, and notes its orders."""

import secrets

from tests.support.install import running_install

BUYER = {"name": "Example Café", "email": "cafe@example.com", "address": "1 Example Street"}
BOWL = {"product": "everyday-bowl", "sku": "BOWL-M"}


async def main(env, folder):
    async with running_install(env) as shop:

        async def buy(item):
            cart = {"items": [item], "customer": BUYER, "key": secrets.token_hex(12), "locale": "fr"}
            order = (await shop.http.post(f"{shop.site_url}/cart/checkout", json=cart)).json()
            return order | {"invoice": (await shop.page(f"{order['path']}/invoice")).text}

        await shop.write("store/sample", {"name": "Galet & Fils"}, env="prod")
        await shop.ok("setStock", BOWL | {"count": 500}, env="prod")
        orders = [await buy(BOWL | {"quantity": quantity}) for quantity in (3, 497)]
        await shop.write("en/products/everyday-bowl", {"variants.1.sku": "BOWL-2"})
        await shop.write("en/products/morning-mug", {"variants.0.price": 310, "variants.1.price": 300})
        await shop.write("en/products/dune-vase", {"variants.0.price": -5, "price": -5})
        await shop.write("setup/commerce", {"currency": "USD"})
        await shop.write("setup/translations", {"fr.invoice.total": "Somme"})
        await shop.ok("publishSite")
        await shop.write("store/sample", {"name": "Pebble"}, env="prod")
        await shop.write("en/products/everyday-bowl", {"variants.1.sku": "BOWL-3"}, env="prod")
        await shop.write("setup/commerce", {"tax.rate": 5}, env="prod")
    return orders
