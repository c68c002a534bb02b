"""One environment of a store as a visitor meets it: its settings, entries and addresses."""

from datetime import datetime, tzinfo
from typing import Literal
from urllib.parse import unquote

from storewright.content.documents.keys import value_at
from storewright.content.documents.moments import zone_of
from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import spellings
from storewright.content.fields.listing import Question
from storewright.content.fields.printing import HtmlOf, elements_named_by
from storewright.content.fields.public import TAGS, PublicFields, html_in, listing_template_id
from storewright.content.fields.selection import Condition, Selection
from storewright.content.routing.addresses import HOME, NOT_FOUND, PAGES, Routing
from storewright.content.routing.records import Category, RegistryRow, rows_of
from storewright.content.words.refusals import VisitorError
from storewright.content.words.table import built_in_word, filled
from storewright.core.render.entries import visible_entry, why_hidden
from storewright.core.render.items import CategoryItem
from storewright.core.render.language import direction_of
from storewright.core.render.reader import Entry, SiteReader
from storewright.core.render.values import text_of
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json

SETUP = ("data", "web", "design", "commerce", "translations")


@frozen
class Target:
    """What is at an address: an entry and its proper address, or the `reason` that there is none.

    At a category's address, the entry is the index page of the collection `listed`.
    """

    locale: str
    entry: Entry | None = None
    address: str = ""
    reason: str = ""
    listed: str = ""
    category: Category | None = None
    # What the site makes by itself. A feed has no entry, and is of the collection `listed`.
    built_in: Literal["search", "feed"] | None = None


def path_of(entry: Entry) -> str:
    return f"{entry.locale}/{entry.collection}/{entry.id}"


@frozen
class Site:
    reader: SiteReader
    name: str
    routing: Routing
    setup: dict[str, Json]
    now: datetime

    @classmethod
    async def load(cls, reader: SiteReader) -> "Site":
        paths = [f"store/{reader.store_id}", *(f"setup/{name}" for name in SETUP)]
        store, *documents = await reader.read_all(paths)
        if store is None:
            raise ApiError("not_found", f'The store "{reader.store_id}" has no site in this environment.')
        setup = {name: values or {} for name, values in zip(SETUP, documents, strict=True)}
        name = text_of(store.get("name")) or reader.store_id
        return cls(reader, name, Routing.of(store, setup["data"]), setup, datetime.now(zone_of(setup["web"])))

    @property
    def time_zone(self) -> tzinfo:
        return zone_of(self.setup["web"])

    def collection(self, key: str) -> RegistryRow | None:
        """The collection's row in the registry."""
        return next((row for row in rows_of(self.setup["data"]) if row["key"] == key), None)

    def has_collection(self, key: str) -> bool:
        return key == PAGES or bool(self.collection(key))

    def category_item(self, locale: str, collection: str, category: Category) -> CategoryItem:
        """A category as templates see it."""
        label = (category.get("labels") or {}).get(locale) or category.get("label") or category["key"]
        url = self.routing.category_address(locale, collection, category)
        item: CategoryItem = {"key": category["key"], "label": label, "url": url}
        if description := (category.get("descriptions") or {}).get(locale) or category.get("description"):
            item["description"] = description
        if "tag" in category:
            item["tag"] = category["tag"]
        return item

    async def public_fields(self, collection: str) -> PublicFields:
        templates = (f"templates/web/{name}" for name in (collection, listing_template_id(collection)))
        template, listing, schema = await self.reader.read_all((*templates, f"schemas/{collection}"))
        return PublicFields.of(
            collection, template, schema, listing, await self._elements_of(template, listing)
        )

    async def _elements_of(self, *templates: Json | None) -> HtmlOf:
        """Reads the elements that the templates name, and those that these name."""
        found: dict[str, str] = {}
        sources = list(map(html_in, templates))
        while names := sorted({name for html in sources for name in elements_named_by(html)} - found.keys()):
            sources = list(map(html_in, await self.reader.read_all(f"elements/{name}" for name in names)))
            found.update(zip(names, sources, strict=True))
        return found.__getitem__

    async def public_values(self, entry: Entry) -> Json:
        """Those of the entry's values that its page shows."""
        name = f"general/{entry.collection}/{entry.id}"
        template, schema = await self.reader.read_all((f"templates/web/{name}", f"schemas/{name}"))
        shared = await self.public_fields(entry.collection)
        return shared.for_entry(template, schema, await self._elements_of(template)).only(entry.values)

    async def _has_tag(self, locale: str, collection: str, tag: str) -> bool:
        if not self.reader.can_list or not (await self.public_fields(collection)).shows(TAGS):
            return False
        question = Question(Selection((Condition(TAGS, "in", [tag]),)), is_passing=True)
        return bool((await self.reader.select(locale, collection, question)).total)

    async def index_page(self, locale: str, collection: str) -> Entry | None:
        """The page at the collection's route or, failing that, the one named after the collection."""
        route = self.routing.routes.get(collection, "")
        return await self.entry(locale, PAGES, await self.locate(locale, PAGES, route) or collection)

    def localized(self, value: object, locale: str) -> str:
        """A setting that is either one text or a text per locale."""
        if isinstance(value, dict):
            value = value.get(locale) or value.get(self.routing.default_locale)
        return text_of(value)

    def translation(self, locale: str, key: str) -> str | None:
        """The store's word in this locale, or the built-in one, or else either in the default locale."""
        for source in self.with_fallback(locale):
            for spelling in spellings(key):
                text = value_at(self.setup["translations"], [source, *spelling.split(".")])
                if isinstance(text, str):
                    return text
            if text := built_in_word(source, key):
                return text
        return None

    def word(self, locale: str, key: str, /, **values: object) -> str:
        """One of the site's own words, which is in English where nothing translates it."""
        return filled(self.translation(locale, key) or built_in_word("en", key) or key, values)

    def worded(self, locale: str, error: ApiError) -> str:
        """A refusal as a visitor reads it. One that gives no `reason` was not written for visitors."""
        values = error.values if isinstance(error, VisitorError) else {}
        return self.word(locale, f"problem.{error.details.get('reason', 'unknown')}", **values)

    def variables(self, locale: str, origin: str) -> Json:
        """The `@` names of every template, on the site or in mail."""
        web = {key: value for key, value in self.setup["web"].items() if key != "notify"}
        description = self.localized(web.get("description"), locale)
        return {
            "site": {**web, "name": self.name, "description": description, "url": origin},
            "locale": locale,
            "dir": direction_of(locale),
            "sells": self.has_collection("products") and bool(self.setup["commerce"].get("currency")),
            "now": self.now.isoformat(timespec="seconds"),
        }

    def address_of(self, entry: Entry, locale: str) -> str | None:
        return self.routing.address(locale, entry.collection, entry.id, entry.values)

    async def entry(self, locale: str, collection: str, entry_id: str) -> Entry | None:
        """The entry if visitors may see it, from the default locale if it is untranslated or held back."""
        if not collection or not entry_id or "/" in collection + entry_id:
            return None
        default = self.routing.default_locale
        for spelling in spellings(entry_id):
            entry = await visible_entry(
                self.reader, locale, collection, spelling, default=default, now=self.now
            )
            if entry:
                return entry
        return None

    async def address_at(self, page: DocPath) -> str | None:
        """Where an entry is in one language, translated or not. None if visitors get no such page."""
        if page.locale not in self.routing.locales:
            return None
        entry = await self.entry(page.locale, page.collection, page.id)
        return self.address_of(entry, page.locale) if entry else None

    def with_fallback(self, locale: str) -> list[str]:
        return list(dict.fromkeys((locale, self.routing.default_locale)))

    async def resolve(self, path: str) -> Target:
        """What is at `path`, which is percent-encoded and has no query."""
        locale, rest = self.routing.split(unquote(path))
        hidden = ""
        for collection, slug in self.routing.candidates(rest):
            entry_id = await self.locate(locale, collection, slug) if rest else HOME
            if collection == PAGES and entry_id == NOT_FOUND:
                entry_id = None
            if entry_id and (entry := await self.entry(locale, collection, entry_id)):
                return Target(locale, entry, await self._address_served(entry, locale, slug))
            if entry_id and not hidden:
                name = f"{collection}/{entry_id}"
                default = self.routing.default_locale
                hidden = await why_hidden(self.reader, locale, name, default=default, now=self.now)
            if category := self.routing.category_at(locale, collection, slug):
                return await self.category_target(locale, collection, category)
        return Target(locale, reason=hidden or self._why_absent(locale, rest))

    async def _address_served(self, entry: Entry, locale: str, slug: str) -> str:
        """The entry's address. A held-back translation keeps its own: browsers remember a redirect."""
        if entry.locale != locale and await self.reader.locate(locale, entry.collection, slug) == entry.id:
            return self.routing.address(locale, entry.collection, entry.id, {"slug": slug}) or ""
        return self.address_of(entry, locale) or ""

    async def category_target(self, locale: str, collection: str, category: Category) -> Target:
        if "tag" in category and not await self._has_tag(locale, collection, category["tag"]):
            return Target(locale, reason=f'No entry of "{collection}" has that tag.')
        address = self.routing.category_address(locale, collection, category)
        if address and (page := await self.index_page(locale, collection)):
            return Target(locale, page, address, listed=collection, category=category)
        reason = f'A category is shown by its collection\'s index page. Write the page "{collection}".'
        return Target(locale, reason=reason)

    async def locate(self, locale: str, collection: str, slug: str) -> str | None:
        for source in self.with_fallback(locale):
            if entry_id := await self.reader.locate(source, collection, slug):
                return entry_id
        return None

    def _why_absent(self, locale: str, rest: str) -> str:
        default = self.routing.default_locale
        if not rest:
            return f"There is no front page. Write {default}/{PAGES}/{HOME}."
        rest = rest[:200]
        collection, slug = next(self.routing.candidates(rest))
        head = rest.partition("/")[0]
        if collection != PAGES:
            return (
                f'No entry of "{collection}" has the slug "{slug}". List {locale}/{collection} to see them.'
            )
        if head == default:
            return f'The default locale has no prefix: leave out "/{default}".'
        if rest in self.routing.routes.values():
            return (
                f'A route has no index page by itself. Write a page with the slug "{rest}", '
                "and give it a template that lists the collection."
            )
        if head != rest:
            return (
                f'No collection has the route "{head}", and no page has the slug "{rest}". '
                "registerCollection gives a collection its route."
            )
        return f'No page has the slug "{rest}". List {locale}/{PAGES} to see them.'
