"""Corrects an import's links for what the store already has: its routes, and entries with the same ids."""

from itertools import count
from urllib.parse import quote

from storewright.api.seam import StoreClient
from storewright.content.fields.declarations import ORIGIN
from storewright.content.importing.blogs.links import planned_address, relinked
from storewright.content.importing.plan import Item, Plan
from storewright.content.routing.addresses import PAGES, Routing
from storewright.jsontext import Json


async def settle_links(store: StoreClient, plan: Plan, *, may_design: bool) -> None:
    """Leads each link to where its entry will be, which is the same before, during and after the import."""
    locale = (await store.root())["locales"][0]
    rows = await store.collections()
    routes = {each.key: each.route or "" for each in plan.collections}
    routes |= {row["key"]: row.get("route") or "" for row in rows}
    routing = Routing((locale,), routes)
    moved: dict[str, str] = {}
    for collection in dict.fromkeys(item.collection for item in plan.items):
        stored: dict[str, Json] = {}
        if collection == PAGES or any(row["key"] == collection for row in rows):
            listed = store.everything_in(f"{locale}/{collection}", fields=[ORIGIN, "slug"])
            stored = {each["path"].rpartition("/")[2]: dict(each["values"]) async for each in listed}
        for item in (item for item in plan.items if item.collection == collection):
            if address := routing.address(locale, collection, *_place(item, stored)):
                moved[planned_address(item)] = address

    def settled(address: str) -> str:
        path, mark, fragment = address.partition("#")
        if path in moved:
            return moved[path] + mark + fragment
        # A listing or a feed.
        for each in plan.collections:
            if each.route and routes[each.key] and f"{path}/".startswith(f"/{quote(each.route)}/"):
                return f"/{quote(routes[each.key])}{address.removeprefix('/' + quote(each.route))}"
        return address

    for item in plan.items:
        item.values = relinked(item.values, settled)
    plan.listings = [each._replace(address=settled(each.address)) for each in plan.listings]
    for link in plan.menu:
        link["href"] = settled(link["href"])
        if not may_design:
            plan.leave_out("Menu links, which only a designer may add", 1, link["label"])
    if not may_design:
        plan.menu = []


def _place(item: Item, stored: dict[str, Json]) -> tuple[str, Json]:
    """The entry's id and values. It gets a number where the store has an entry from elsewhere."""
    for number in count(1):
        suffix = f"-{number}" if number > 1 else ""
        found = stored.get(item.id + suffix)
        if found is None or found.get(ORIGIN) == item.origin:
            break
    if found is None:
        found = {ORIGIN: item.origin}
        if "slug" in item.values:
            found["slug"] = item.values["slug"] + suffix
        stored[item.id + suffix] = found
    return item.id + suffix, found
