"""A SiteReader over a dict of documents, and the sites that tests render."""

from datetime import datetime

from storewright.content.documents.moments import zone_of
from storewright.content.routing.addresses import slug_of
from storewright.core.render.entries import visible_entry
from storewright.core.render.reader import Entry, Listing
from storewright.core.sample.contents import sample_documents, sample_files
from tests.support.scan import scanned


class MemorySite:
    can_list = True

    def __init__(self, documents, store_id="sample"):
        self.documents = documents
        self.store_id = store_id

    def entries(self, locale, collection):
        prefix = f"{locale}/{collection}/"
        return {
            path.removeprefix(prefix): Entry(locale, collection, path.removeprefix(prefix), values)
            for path, values in self.documents.items()
            if path.startswith(prefix)
        }

    async def read(self, path):
        return self.documents.get(path)

    async def read_all(self, paths):
        return [await self.read(path) for path in paths]

    async def is_deleted(self, path):
        return False

    async def locate(self, locale, collection, slug):
        entries = self.entries(locale, collection).values()
        return next((entry.id for entry in entries if slug_of(entry.id, entry.values) == slug), None)

    async def former_holder(self, locale, collection, slug):
        return None

    async def former_collection(self, route):
        return None

    async def all_sold_out(self):
        return {}

    async def sold_out(self, product, skus):
        return frozenset()

    async def select(self, locale, collection, question):
        default = self.documents[f"store/{self.store_id}"]["locales"][0]
        ids = sorted(self.entries(default, collection) | self.entries(locale, collection))
        zone = zone_of(self.documents.get("setup/web"))
        now = datetime.now(zone)
        shown = {
            each: await visible_entry(self, locale, collection, each, default=default, now=now)
            for each in ids
        }
        rows = {each: entry.values for each, entry in shown.items() if entry}
        found = scanned(f"{locale}/{collection}", rows, question, zone)
        page = found.ids[question.offset : question.offset + question.limit]
        return Listing([shown[each] for each in page], len(found.ids), found.facets)


def small_site(html="", values=None, *, css="", documents=None):
    """An English and French store whose front page has this template and these values."""
    return MemorySite(
        {
            "store/sample": {"name": "Shop", "locales": ["en", "fr"]},
            "setup/data": {"collections": [{"key": "posts", "route": "blog"}, {"key": "tags"}]},
            "setup/commerce": {"currency": "EUR"},
            "templates/web/layout": {"html": "<head>{{@head}}</head><body>{{@content}}</body>"},
            "templates/web/pages": {"html": html, "css": css},
            "templates/web/posts": {"html": "{{title}}"},
            "en/pages/home": values or {},
            **(documents or {}),
        }
    )


def sample_site():
    files = {f"files/{name}": {"size": len(data)} for name, data in sample_files().items()}
    return MemorySite(sample_documents() | files)


def content_of(page):
    """What the entry's template wrote on a page of `small_site`."""
    assert page.status == 200, page.findings
    return page.html.partition("<body>")[2].partition(">")[2].removesuffix("</div></body>")
