"""Leaves the sample shop with entries whose languages disagree."""

from tests.support.install import running_install


async def main(env, folder):
    async with running_install(env) as shop:
        root = "store/sample"
        rev = (await shop.ok("readStoreDocument", {"path": root}))["rev"]
        drop = await shop.write(root, {"locales": ["en"]}, rev)
        await shop.write("en/products/morning-mug", {"variants.0.price": 99})
        await shop.ok("undoChange", {"changeId": drop["changeId"]})

        await shop.write("en/products/dune-vase", {"status": "draft"})
        await shop.ok("deleteStoreDocument", {"path": "en/products/harvest-jug"})
        await shop.ok("registerCollection", {"key": "products", "categories": [{"key": "cups"}]})
        listing = '{{#list "products" category=@category order="title"}}[{{@id}}]{{/list}}'
        await shop.api("/admin/create", path="templates/web/general/pages/products", values={"html": listing})
        await shop.write("en/products/morning-mug", {"seo.category": "cups"})
        await shop.write("fr/products/everyday-bowl", {"seo.category": "cups"})

        # The console began a translation with a copy of the draft status.
        await shop.write("en/pages/new", {"title": "New", "status": "draft"})
        await shop.write("fr/pages/new", {"title": "Nouveau", "status": "draft"})
        # This one was held back on purpose, before its entry became a draft.
        await shop.write("en/pages/held", {"title": "Held"})
        await shop.write("fr/pages/held", {"title": "Retenu", "status": "draft"})
        await shop.write("en/pages/held", {"status": "draft"})
        await shop.ok("publishSite")
