"""A store's every document, and changes of every kind to go back from."""

from storewright.content.documents.paths import DocPath
from storewright.core.space import Space, View
from storewright.storage.records import Query, scan
from tests.support.material import picture, upload

_NOTES = ["a", "b", "c"]
_LOCALES = ["en", "fr", "de"]


async def restore(shop, to, **body):
    return await shop.api("/project/restore", to=to, **body)


async def roll_back(shop, to, **body):
    return await shop.api("/project/editions/roll-back", to=to, **body)


async def documents(shop, env="demo"):
    """By path, with those of locales that have been dropped, which no route lists."""
    view = View(shop.backend.documents, Space(shop.store, env))
    journal = scan(view.documents, Query(view.space.shelf("journal"), limit=1000))
    paths = [DocPath.stored(path) for path in {record.data["path"] async for record in journal}]
    await view.fetch(map(view.space.document, paths))
    return {str(path): values for path in paths if (values := await view.stored(path)) is not None}


async def newest_change(shop):
    changes = (await shop.api("/project/changes/list", limit=1))["changes"]
    return changes[0]["changeId"] if changes else None


async def random_change(shop, dice, earlier):
    """Tries one write, undo or publish, and gives its change's id. Some are refused, or change nothing."""
    note = f"{dice.choice(_LOCALES[:2] * 2 + _LOCALES)}/notes/{dice.choice(_NOTES)}"
    number = dice.randrange(1000)

    def write(path, values, **options):
        return shop.tool("updateStoreDocument", {"path": path, "values": values}, **options)

    async def set_locales():
        path = f"store/{shop.store}"
        root = await shop.api("/admin/read", path=path)
        values = {"locales": dice.sample(_LOCALES, dice.choice([2, 3]))}
        await shop.tool("updateStoreDocument", {"path": path, "values": values, "rev": root["rev"]})

    def post(route, **body):
        return shop.send("POST", route, {"storeId": shop.store, **body})

    fields = [{"key": "size", "kind": "number", "general": dice.random() < 0.6}]
    edits = [
        lambda: write(note, {"title": f"Note {number}", "size": number}),
        lambda: write(note, {"title": "Moved", "slug": dice.choice("wxyz")}),
        lambda: shop.tool("publishSite"),
    ]
    others = [
        lambda: write(note, {"title": "Hidden", "status": dice.choice(["draft", "published"])}),
        lambda: write("en/pages/contact", {"title": f"Live {number}"}, env="prod"),
        lambda: write(note, {"title": f"Live {number}"}, env="prod"),
        lambda: write("en/products/everyday-bowl", {"variants.0.price": number + 1}),
        lambda: post("/admin/delete", path=note),
        lambda: post("/admin/delete", path="files/mark.png"),
        lambda: upload(shop, "mark.png", picture(colour=dice.choice(["red", "teal"]))),
        lambda: shop.tool("writeSchema", {"id": "notes", "fields": fields}),
        lambda: shop.tool("registerCollection", {"key": "notes", "route": dice.choice(["notes", "memos"])}),
        lambda: shop.tool("publishSite", {"force": True}),
        lambda: shop.tool("undoChange", {"changeId": dice.choice(earlier or ["none"])}),
        set_locales,
        set_locales,
    ]
    before = await newest_change(shop)
    await dice.choice(edits * 3 + others)()
    after = await newest_change(shop)
    return after if after != before else None
