"""Where an entry stands: its languages, its addresses, and what visitors see of it."""

from storewright.api.contracts import entries as routes
from storewright.api.contracts.entries import EntryLanguage, EntryStanding, ReadEntryBody
from storewright.content.commerce.products import PRODUCTS, renamed_skus, variants_by_sku
from storewright.core.calls import Call, implements
from storewright.core.commits.locales import documents_of
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.site import Site
from storewright.jsontext import same


@implements(routes.READ_ENTRY)
async def read(call: Call, body: ReadEntryBody) -> EntryStanding:
    view = call.view(body)
    live = await call.edition(body, "prod")
    original = await view.path(f"{await view.default_locale()}/{body.collection}/{body.id}")
    documents = await documents_of(view, original)
    published = await documents_of(live, original)
    routing = await view.routing()
    site = await Site.load(StoreReader(live))
    languages = []
    for locale in routing.locales:
        path = original.in_locale(locale)
        seen = await site.entry(locale, path.collection, path.id) if locale in site.routing.locales else None
        language = EntryLanguage(
            locale=locale,
            rev=await view.latest_rev(path) if path in documents else 0,
            isLive=seen is not None and seen.locale == locale,
            isChanged=not same(documents.get(path), published.get(path)),
        )
        values = documents.get(path, documents.get(original))
        if values is not None and (address := routing.address(locale, path.collection, path.id, values)):
            language["address"] = address
        if seen and (address := site.routing.address(locale, path.collection, path.id, seen.values)):
            language["liveAddress"] = address
        languages.append(language)
    renamed = {}
    if original.collection == PRODUCTS:
        renamed = renamed_skus(*(variants_by_sku(each.get(original)) for each in (published, documents)))
    return {"languages": languages, "liveSkus": {new: old for old, new in renamed.items()}}
