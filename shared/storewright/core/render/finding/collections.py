"""What a collection lets visitors know of it."""

from storewright.content.commerce.products import PRODUCTS
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.public import PublicFields
from storewright.content.fields.records import FieldDeclaration
from storewright.content.routing.addresses import PAGES
from storewright.core.render.site import Site
from storewright.core.render.values import member
from storewright.frozen import frozen

DATE = "date"


@frozen
class Collection:
    key: str
    fields: dict[str, FieldDeclaration]
    public: PublicFields

    @classmethod
    async def load(cls, site: Site, key: str) -> "Collection":
        public = await site.public_fields(key)
        schema = await site.reader.read(f"schemas/{key}")
        fields = {field["key"]: field for field in (schema["fields"] if schema else [])}
        return cls(key, fields, public)

    def offers(self, key: str) -> bool:
        return key in self.fields and self.public.shows(key)

    @property
    def date_key(self) -> str | None:
        """The field that dates its entries: `date`, or else the first date that their page shows."""
        if self.key in (PAGES, PRODUCTS):
            return None
        dates = [key for key, field in self.fields.items() if field["kind"] in ("date", "datetime")]
        if DATE in dates and not self.public.is_private(DATE):
            return DATE
        return next(filter(self.offers, dates), None)

    @property
    def picture_key(self) -> str | None:
        pictures = (key for key, field in self.fields.items() if kind_of(field).is_picture)
        return next((key for key in pictures if self.offers(key)), None)


async def is_unlisted(site: Site, locale: str, key: str) -> bool:
    """Whether its pages are only for those who are given their address, as a client's quote may be."""
    in_sitemap = member(site.setup["web"].get("sitemap"), "collections")
    if in_sitemap is None or key in in_sitemap or (site.collection(key) or {"key": key}).get("search"):
        return False
    return await site.index_page(locale, key) is None


async def has_feed(site: Site, locale: str, key: str) -> bool:
    return bool((await Collection.load(site, key)).date_key) and not await is_unlisted(site, locale, key)


async def name_of(site: Site, locale: str, key: str) -> str:
    """What visitors call a collection: the title of its index page, if it has one."""
    if key == PAGES:
        return site.word(locale, "finding.pages")
    page = await site.index_page(locale, key)
    label = (site.collection(key) or {"key": key}).get("label") or key
    return str((page and page.values.get("title")) or label[:1].upper() + label[1:])
