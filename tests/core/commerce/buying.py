"""What a buyer and an owner do, for the tests of this folder."""

import secrets

BOWL = {"product": "everyday-bowl", "sku": "BOWL-M"}
BUYER = {"name": "Example Café", "email": "cafe@example.com", "address": "1 Example Street"}


async def buy(shop, quantity=1, item=BOWL, visitor=None, **more):
    body = {"items": [item | {"quantity": quantity}], "customer": BUYER, "key": secrets.token_hex(12)} | more
    headers = {"X-Forwarded-For": f"192.0.2.{visitor}"} if visitor else {}
    return await shop.http.post(f"{shop.site_url}/cart/checkout", json=body, headers=headers)


async def stock(shop, product="everyday-bowl", env="prod"):
    return (await shop.ok("readStock", {"product": product}, env=env))["stock"]


async def left(shop):
    return (await stock(shop))["BOWL-M"]


async def orders(shop):
    return (await shop.api("/project/customers/list", kind="orders"))["entries"]


async def set_status(shop, order, status):
    return (await shop.api("/project/orders/status", id=order["id"], status=status))["order"]
