"""What a collection lets visitors know of it."""

from storewright.content.commerce.products import PRODUCTS
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.public import PublicFields
from storewright.content.fields.records import FieldDeclaration
from storewright.content.routing.addresses import PAGES
from storewright.core.render.site import Site
from storewright.frozen import frozen

DATE = "date"


@frozen
class Collection:
    key: str
    fields: dict[str, FieldDeclaration]
    public: PublicFields

    @classmethod
    async def load(cls, site: Site, key: str) -> "Collection":
        schema, template = await site.reader.read_all((f"schemas/{key}", f"templates/web/{key}"))
        fields = {field["key"]: field for field in (schema["fields"] if schema else [])}
        return cls(key, fields, PublicFields.of(template, schema))

    def offers(self, key: str) -> bool:
        return key in self.fields and self.public.shows(key)

    @property
    def date_key(self) -> str | None:
        """The field that dates its entries: `date`, or else the first date that their page shows."""
        if self.key in (PAGES, PRODUCTS):
            return None
        dates = [key for key, field in self.fields.items() if field["kind"] in ("date", "datetime")]
        return next((key for key in sorted(dates, key=lambda key: key != DATE) if self.offers(key)), None)

    @property
    def picture_key(self) -> str | None:
        pictures = (key for key, field in self.fields.items() if kind_of(field).is_picture)
        return next((key for key in pictures if self.offers(key)), None)


async def name_of(site: Site, locale: str, key: str) -> str:
    """What visitors call a collection: the title of its index page, if it has one."""
    if key == PAGES:
        return site.word(locale, "finding.pages")
    page = await site.index_page(locale, key)
    label = (site.collection(key) or {"key": key}).get("label") or key
    return str((page and page.values.get("title")) or label[:1].upper() + label[1:])
