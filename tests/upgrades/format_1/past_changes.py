"""Leaves the sample shop with changes that interleave, a publish, and an edit of the live site."""

from tests.support.install import running_install

ABOUT = "en/pages/about"


async def main(env, folder):
    async with running_install(env) as shop:
        moments = {"start": await shop.everything()}

        async def note(call):
            change = await call
            moments[change["changeId"]] = await shop.everything()

        await shop.write(ABOUT, {"title": "One"}, changeId="long")
        await note(shop.write(ABOUT, {"title": "Between"}))
        await note(shop.write(ABOUT, {"title": "Two"}, changeId="long"))
        await note(shop.ok("publishSite"))
        await note(shop.write("en/pages/contact", {"title": "Hot fix"}, env="prod"))
        await note(shop.write("en/pages/team", {"title": "Team"}))
        await note(shop.ok("deleteStoreDocument", {"path": "en/products/harvest-jug"}))
        return moments
