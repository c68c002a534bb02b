"""Schedules releases by the day, and opens a client's link."""

import time
from urllib.parse import urlsplit

from storewright.clock import iso_time
from tests.support.due import tick
from tests.support.install import http_client

DAY = 24 * 3600


def in_days(days):
    return None if days is None else iso_time(time.time() + days * DAY)


async def schedule(shop, at=1, until=None, token=None, **args):
    options = {"token": token} if token else {}
    return await shop.ok("publishSite", {"at": in_days(at), "until": in_days(until), **args}, **options)


async def on_day(shop, day):
    await tick(shop, day * DAY + 60)


async def shown(shop, made):
    releases = (await shop.ok("listReleases", {"ended": True}))["releases"]
    return next(each for each in releases if each["releaseId"] == made["releaseId"])


async def status_for(shop, role, route, **body):
    return (
        await shop.send("POST", route, {"storeId": shop.store, **body}, await shop.token(role))
    ).status_code


class Client:
    """Someone with a link and a browser, and no account."""

    def __init__(self, shop, url):
        self.shop = shop
        self.url = urlsplit(url)
        self.headers = {"Host": self.url.netloc}

    async def send(self, address, method="GET", **options):
        async with http_client() as http:
            return await http.request(method, self.shop.site_url + address, headers=self.headers, **options)

    async def review(self, query=""):
        return await self.send(self.url.path + query)

    async def browse(self):
        entered = await self.review("?open=/")
        self.headers["Cookie"] = entered.headers["set-cookie"].partition(";")[0]
        return self
