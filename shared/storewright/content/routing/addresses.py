"""A site's addresses: which document is at which URL path."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import field
from urllib.parse import quote

from anyascii import anyascii

from storewright.content.documents.spelling import composed
from storewright.content.routing.records import Category, rows_of
from storewright.frozen import frozen
from storewright.jsontext import Json

PAGES = "pages"
HOME = "home"
# The page that is shown wherever there is no other.
NOT_FOUND = "404"
# First segments that the site answers itself.
RESERVED_SEGMENTS = frozenset(
    {"files", "fn", "cart", "health", "_sw", "robots.txt", "sitemap.xml", "favicon.ico"}
)


def slug_of(entry_id: str, values: Json) -> str:
    slug = values.get("slug")
    return slug if isinstance(slug, str) and slug else entry_id


def slug_from(text: str, longest: int = 80, *, keep: str = "") -> str:
    """A text's words in lower-case ASCII, joined by hyphens. The characters of `keep` count as letters."""
    return "-".join(re.findall(f"[a-z0-9{keep}]+", anyascii(composed(text)).lower()))[:longest].strip("-")


def tag_category(tag: str) -> Category:
    """No stored category's key has a slash, so this is never mistaken for one."""
    return {"key": f"tag/{tag}", "label": tag, "tag": tag}


def segment_of(category: Category, locale: str) -> str:
    return (category.get("segments") or {}).get(locale) or category["key"]


@frozen
class Routing:
    """A store's locales (the first is the default), and each collection's route and categories."""

    locales: tuple[str, ...]
    routes: Mapping[str, str]
    categories: Mapping[str, list[Category]] = field(default_factory=dict)

    @classmethod
    def of(cls, store: Json, registry: Json | None) -> "Routing":
        """Builds the routing from the values of the store's root document and of `setup/data`."""
        rows = rows_of(registry)
        routes = {row["key"]: route for row in rows if (route := row.get("route"))}
        categories = {row["key"]: listed for row in rows if (listed := row.get("categories"))}
        return cls(tuple(store["locales"]), routes, categories)

    @property
    def default_locale(self) -> str:
        return self.locales[0]

    def prefix(self, locale: str) -> str:
        return "" if locale == self.default_locale else f"/{locale}"

    def address(self, locale: str, collection: str, entry_id: str, values: Json) -> str | None:
        """The entry's URL path, percent-encoded; None if its collection has no route."""
        prefix = self.prefix(locale)
        slug = quote(slug_of(entry_id, values))
        if collection == PAGES:
            return (prefix or "/") if entry_id == HOME else f"{prefix}/{slug}"
        route = self.routes.get(collection)
        return f"{prefix}/{quote(route)}/{slug}" if route else None

    def category(self, collection: str, key: object) -> Category | None:
        return next((each for each in self.categories.get(collection, ()) if each["key"] == key), None)

    def category_address(self, locale: str, collection: str, category: Category) -> str | None:
        route = self.routes.get(collection)
        if not route:
            return None
        return f"{self.prefix(locale)}/{quote(route)}/{quote(segment_of(category, locale))}"

    def category_at(self, locale: str, collection: str, segment: str) -> Category | None:
        categories = self.categories.get(collection, ())
        alike = [each for each in categories if composed(segment_of(each, locale)) == composed(segment)]
        exact = [each for each in alike if segment_of(each, locale) == segment]
        return next(iter(exact or alike), None)

    def split(self, path: str) -> tuple[str, str]:
        """A decoded URL path as its locale and the rest, with no outer slashes."""
        head, _, tail = path.strip("/").partition("/")
        return (head, tail) if head in self.locales[1:] else (self.default_locale, path.strip("/"))

    def candidates(self, rest: str) -> Iterator[tuple[str, str]]:
        """Each (collection, slug) that could be at `rest`, in order of precedence."""
        whole = composed(rest)
        routes = [
            (collection, route)
            for collection, route in self.routes.items()
            if collection != PAGES and whole.startswith(f"{composed(route)}/")
        ]
        # The deepest first and, of two that differ only in Unicode form, the one that was asked for.
        routes.sort(key=lambda item: (-item[1].count("/"), not rest.startswith(item[1])))
        for collection, route in routes:
            yield collection, rest.split("/", route.count("/") + 1)[-1]
        yield PAGES, rest
