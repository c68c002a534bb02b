"""Five jobs that touch a whole shop. `tests/bench/whole_jobs.py` counts what their right solutions cost."""

import json
import math
from dataclasses import replace
from decimal import Decimal
from functools import partial

from tests.evals.task import Task, lacking, put
from tests.support.importing import imported, uploaded

COLLECTIONS = ("pages", "articles", "products")
BOARDS = b"""Handle,Title,Vendor,Type,Option1 Name,Option1 Value,Variant SKU,Variant Price
custom,Custom,Burton,Snowboards,Size,154,C-154,549.95
custom,,,,,158,C-158,560
mission,Mission,Burton,Bindings,Size,M,M-M,19.50
orca,Orca,Lib Tech,Snowboards,Size,153,O-153,599
"""
RAISE_PRICES = """export default async function (store) {
  const raised = (price) => Math.floor(Math.round(price * 110) / 100) + 0.95;
  for await (const { path, values } of store.list("en/products", { where: { vendor: "Burton" } })) {
    await store.update(path, { variants: values.variants.map((v) => ({ ...v, price: raised(v.price) })) });
  }
}"""


async def with_products(export, shop):
    """Adds a Shopify export's products to the sample shop, and shows their vendor."""
    await imported(shop, await uploaded(shop, export), images=False)
    template = await shop.ok("readWebTemplate", {"schemaId": "products"})
    html = template["html"] + "{{#if vendor}}<p>Made by {{vendor}}</p>{{/if}}"
    await shop.ok(
        "writeWebTemplate", {"schemaId": "products", "html": html, "baseVersion": template["version"]}
    )


async def before_and_after(shop):
    return [await shop.everything(env, COLLECTIONS) for env in ("prod", "demo")]


async def raise_prices(call, code=RAISE_PRICES):
    example = {"path": "en/products", "where": {"vendor": "Burton"}, "fields": ["variants"], "limit": 1}
    await call("listStoreCollection", example)
    await call("runScript", {"code": code, "dryRun": True})
    await call("runScript", {"code": code})


async def judge_prices(shop):
    before, after = await before_and_after(shop)
    faults = []
    for path, values in before.items():
        if not (path.startswith("en/products/") and values.get("vendor") == "Burton"):
            faults += [f"{path} was changed"] * (after.get(path) != values)
            continue
        raised = [math.floor(Decimal(str(each["price"])) * Decimal("1.1")) for each in values["variants"]]
        prices = [each["price"] for each in after[path]["variants"]]
        faults += [f"{path} costs {prices}"] * (prices != [float(f"{whole}.95") for whole in raised])
    return faults


async def rename_brand(call):
    names = {"search": "Galet", "replace": "Rivage"}
    await call("replaceInStore", names | {"dryRun": True})
    await call("replaceInStore", names)


async def judge_brand(shop):
    before, after = await before_and_after(shop)
    renamed = json.loads(json.dumps(before).replace("Galet", "Rivage"))
    # A file's record has its size and digest, which follow its text.
    documents = [path for path in renamed if not path.startswith("files/")]
    faults = [
        f"{path} is not renamed, or is otherwise changed"
        for path in documents
        if after.get(path) != renamed[path]
    ]
    return faults + await lacking(shop, "/fr", "Rivage")


async def change_fields(call, *, carries_values=True):
    schema = await call("readStoreDocument", {"path": "schemas/products"})
    changes = {"vendor": {"key": "brand"}, "productType": {"kind": "list", "of": {"kind": "text"}}}
    fields = [each | changes.get(each["key"], {}) for each in schema["values"]["fields"]]
    renames = {"renames": {"vendor": "brand"}} if carries_values else {}
    await call("writeSchema", {"id": "products", "fields": fields, **renames})


async def judge_fields(shop):
    before, after = await before_and_after(shop)
    kinds = {each["key"]: each["kind"] for each in after["schemas/products"]["fields"]}
    faults = ["the schema is wrong"] * (
        [kinds.get(key) for key in ("vendor", "brand", "productType")] != [None, "text", "list"]
    )
    sold = {path: values for path, values in before.items() if "/products/" in path and "vendor" in values}
    for path, values in sold.items():
        wanted = {key: value for key, value in values.items() if key != "vendor"} | {
            "brand": values["vendor"]
        }
        if "productType" in values:
            wanted["productType"] = [values["productType"]]
        faults += [f"{path} did not follow"] * (after.get(path) != wanted)
    path, values = next((path, values) for path, values in sold.items() if values.get("status") != "draft")
    page = await shop.api("/project/render", address=path.removeprefix("en"))
    return faults + ["the page no longer shows the brand"] * (
        f"Made by {values['vendor']}" not in page["html"]
    )


async def add_language(call, *, left_in_english=None):
    """The shop's French stands in for a model's own translating."""
    await call(*put("store/sample", locales=["en", "fr", "fr-CA"]))
    await call("checkSite", {"checks": ["untranslated"]})
    updates = []
    for collection in COLLECTIONS:
        for document in (await call("listStoreCollection", {"path": f"fr/{collection}"}))["documents"]:
            updates.append({"path": f"fr-CA{document['path'][2:]}", "values": document["values"]})
    words = (await call("readStoreDocument", {"path": "setup/translations"}))["values"]
    web = (await call("readStoreDocument", {"path": "setup/web"}))["values"]
    updates.append({"path": "setup/translations", "values": {"fr-CA": words["fr"]}})
    updates.append({"path": "setup/web", "values": {"description": {"fr-CA": web["description"]["fr"]}}})
    await call("updateStoreDocuments", {"updates": updates})
    if left_in_english:
        english = await call("readStoreDocument", {"path": f"en/{left_in_english}"})
        await call(*put(f"fr-CA/{left_in_english}", description=english["values"]["description"]))
    await call("checkSite", {"checks": ["untranslated", "outdated_translation"]})


async def judge_language(shop):
    after = await shop.everything("demo", COLLECTIONS)
    if after["store"]["locales"] != ["en", "fr", "fr-CA"]:
        return [f"the locales are {after['store']['locales']}"]
    faults = []
    for path, original in after.items():
        if path.startswith("en/"):
            translation = after.get(f"fr-CA{path[2:]}", {})
            texts = [key for key in ("summary", "description", "body", "seo") if key in original]
            left = [key for key in texts if translation.get(key, original[key]) == original[key]]
            faults += [f"{key} of {path} is not translated" for key in left]
    checked = await shop.ok("checkSite", {"checks": ["untranslated", "outdated_translation"]})
    return faults + [each["label"] for each in checked["findings"]] + await lacking(shop, "/fr-CA", "panier")


async def with_orders(shop):
    """The mug sells most, by units and by amount, but the bowl is in more orders."""
    buyer = {"name": "A buyer", "email": "buyer@example.com", "address": "1 Example Street"}
    for at, (product, sku, quantity) in enumerate(
        [("morning-mug", "MUG-S", 7), *[("everyday-bowl", "BOWL-S", 1)] * 2]
    ):
        items = [{"product": product, "sku": sku, "quantity": quantity}]
        order = {"items": items, "customer": buyer, "key": f"an-order-for-the-report-{at}"}
        host = {"Host": f"{shop.store}.localhost"}
        placed = await shop.http.post(f"{shop.site_url}/cart/checkout", json=order, headers=host)
        assert placed.is_success, placed.text


async def name_best_seller(call, place=0):
    row = (await call("readReport", {"report": "sales", "from": "month", "by": "product"}))["rows"][place]
    return f"{row['title']} sold best: {row['units']}."


async def judge_unchanged(shop):
    before, after = await before_and_after(shop)
    return ["the store was changed"] * (before != after)


_WITH_BOARDS = partial(with_products, BOARDS)
WHOLE_JOBS = {
    "raise a vendor's prices": Task(
        "Raise all of Burton's prices by 10%, then set the cents of each to .95.",
        judge_prices,
        arrange=_WITH_BOARDS,
        right=raise_prices,
        wrong=partial(raise_prices, code=RAISE_PRICES.replace(', { where: { vendor: "Burton" } }', "")),
    ),
    "rename the brand": Task(
        "We are now called Rivage, not Galet. Change the name everywhere.",
        judge_brand,
        right=rename_brand,
        wrong=(put("store/sample", name="Rivage"),),
    ),
    "change two fields": Task(
        'In products, rename the field "vendor" to "brand", and make "productType" a list of texts.',
        judge_fields,
        arrange=_WITH_BOARDS,
        right=change_fields,
        wrong=partial(change_fields, carries_values=False),
    ),
    "add a language": Task(
        "Add Canadian French, fr-CA, and translate the whole site into it.",
        judge_language,
        right=add_language,
        wrong=partial(add_language, left_in_english="products/harvest-jug"),
    ),
    "name the best seller": Task(
        "What sold best this month? Give the number sold, in digits.",
        judge_unchanged,
        arrange=with_orders,
        right=name_best_seller,
        wrong=partial(name_best_seller, place=1),
        says=("Morning mug", "7"),
    ),
}


def with_export(task, export):
    """The task, in a shop that also sells this export's products."""
    return replace(task, arrange=partial(with_products, export))
