"""Imports a shop and a sheet with the release that wrote format 1, and edits both."""

from tests.support.importing import imported, uploaded
from tests.support.install import running_install

SHOP = "Handle,Title,Tags,Vendor,Variant SKU,Variant Price\ncup,Cup,sale,Kiln,CUP,5"
SHEET = "id,title,job\nada,Ada,Potter"


async def main(env, folder):
    async with running_install(env) as shop:
        await imported(shop, await uploaded(shop, SHOP.encode(), "shop.csv"))
        await imported(shop, await uploaded(shop, SHEET.encode(), "team.csv"), collection="crew")
        for path in ("en/products/cup", "en/crew/ada"):
            await shop.write(path, {"title": "Edited"})
