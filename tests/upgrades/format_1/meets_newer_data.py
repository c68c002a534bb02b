"""Tries to read, write, publish, sell and back up in a store that has been upgraded. Notes the answers."""

from whole_store import BOWL, BUYER

from tests.support.install import running_install


async def main(env, folder):
    async with running_install(env, store=None) as shop:
        new_page = {"path": "en/pages/from-the-past", "values": {"title": "Old"}}
        requests = [
            ("/admin/read", {"path": "en/pages/home"}),
            ("/admin/search", {"query": "teapot"}),
            ("/admin/create", new_page),
            ("/admin/create", new_page | {"env": "prod"}),
            ("/project/publish", {}),
            ("/project/wallet/topup", {"amountUsd": 1}),
            ("/project/backup/outline", {}),
        ]
        answers = [await shop.send("POST", route, {"storeId": "sample", **body}) for route, body in requests]
        cart = {"items": [BOWL | {"quantity": 1}], "customer": BUYER, "key": "an-order-after-the-upgrade"}
        visits = [await shop.page("/"), await shop.http.post(f"{shop.site_url}/cart/checkout", json=cart)]
        return {
            "answers": [[answer.status_code, answer.text] for answer in answers],
            "visits": [visit.status_code for visit in visits],
        }
