"""The schema.org records that follow from an entry: a product or an article, and the way to it."""

from storewright.content.commerce.products import (
    PRICE,
    PRODUCTS,
    priced_variants,
    variants_by_sku,
    variants_of,
)
from storewright.content.documents.moments import moment_of
from storewright.content.documents.spelling import composed
from storewright.content.routing.addresses import HOME, PAGES
from storewright.core.render.finding.collections import Collection, name_of
from storewright.core.render.finding.summaries import summary_of
from storewright.core.render.offers import charged
from storewright.core.render.reader import Entry
from storewright.core.render.site import Site, Target
from storewright.core.render.values import member, text_of
from storewright.jsontext import Json

_MAX_IMAGES = 10
_MAX_OFFERS = 100


async def derived_records(site: Site, target: Target) -> list[Json]:
    """Their addresses are paths, which `Metadata` completes."""
    entry = target.entry
    if entry is None or (entry.collection == PAGES and not target.category):
        return []
    records = []
    if entry.collection != PAGES:
        collection = await Collection.load(site, entry.collection)
        public = await site.public_values(entry)
        if entry.collection == PRODUCTS:
            records.append(_shared(target, collection, public) | await _product(site, target, entry, public))
        elif entry.values.get(collection.date_key or ""):
            date = public.get(collection.date_key or "")
            records.append(_shared(target, collection, public) | _article(site, entry, public, date))
    records.append(await _breadcrumbs(site, target, entry))
    return [{key: value for key, value in record.items() if value} for record in records]


def _shared(target: Target, collection: Collection, public: Json) -> Json:
    gallery = public["images"] if isinstance(public.get("images"), list) else []
    pictures = [public.get(collection.picture_key or "image"), *gallery]
    sources = (each if isinstance(each, str) else text_of(member(each, "src")) for each in pictures)
    images = [source for source in dict.fromkeys(sources) if source.startswith(("/", "http"))]
    return {"url": target.address, "description": summary_of(public), "image": images[:_MAX_IMAGES]}


async def _product(site: Site, target: Target, entry: Entry, public: Json) -> Json:
    currency = text_of(site.setup["commerce"].get("currency")).upper()
    variants = priced_variants(entry.values)[:_MAX_OFFERS] if currency and PRICE in public else []
    skus = frozenset(variants_by_sku(entry.values))
    sold_out = await site.reader.sold_out(entry.id, skus) if variants else frozenset()
    has_skus = any(member(each, "sku") for each in variants_of(public))
    offers = [
        {
            "@type": "Offer",
            **({"sku": text_of(variant.get("sku"))} if has_skus else {}),
            "price": charged(variant, currency),
            "priceCurrency": currency,
            "availability": "https://schema.org/"
            + ("OutOfStock" if composed(text_of(variant.get("sku"))) in sold_out else "InStock"),
            "url": target.address,
        }
        for variant in variants
    ]
    vendor = text_of(public.get("vendor"))
    return {
        "@type": "Product",
        "name": text_of(public.get("title")),
        "brand": vendor and {"@type": "Brand", "name": vendor},
        "category": text_of(public.get("productType")),
        "offers": offers,
    }


def _article(site: Site, entry: Entry, public: Json, date: object) -> Json:
    moment = moment_of(date, site.time_zone)
    publisher = {"@type": "Organization", "name": site.name}
    author = public.get("author")
    return {
        "@type": "Article",
        "headline": text_of(public.get("title")),
        "datePublished": moment and moment.isoformat(timespec="seconds"),
        "inLanguage": entry.locale,
        "author": {"@type": "Person", "name": author} if author and isinstance(author, str) else publisher,
        "publisher": publisher,
    }


async def _breadcrumbs(site: Site, target: Target, entry: Entry) -> Json:
    locale = target.locale
    collection = target.listed or entry.collection
    steps = []
    if home := await site.entry(locale, PAGES, HOME):
        steps.append((site.name, site.address_of(home, locale)))
    if index := await site.index_page(locale, collection):
        steps.append((await name_of(site, locale, collection), site.address_of(index, locale)))
        own = site.routing.category(collection, member(entry.values.get("seo"), "category"))
        if category := target.category or own:
            item = site.category_item(locale, collection, category)
            steps.append((item["label"], item["url"]))
    if not target.category:
        steps.append((text_of(entry.values.get("title")) or entry.id, target.address))
    items = [
        {"@type": "ListItem", "position": position, "name": name, "item": address}
        for position, (name, address) in enumerate(steps, 1)
    ]
    return {"@type": "BreadcrumbList", "itemListElement": items} if len(items) > 1 else {}
