"""The addresses that lead to an entry, or would if visitors could see it: routing, read backwards."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import product
from urllib.parse import quote, unquote

from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import composed, spellings
from storewright.content.guards.links import spelled_path
from storewright.content.routing.addresses import HOME, NOT_FOUND, PAGES, Routing, slug_of
from storewright.content.routing.redirects import Address
from storewright.core.journal.reading import find_revision
from storewright.core.space import View
from storewright.jsontext import Json
from storewright.storage.records import Query, scan


class EntryAddresses:
    def __init__(
        self,
        edition: View,
        routing: Routing,
        values: Callable[[DocPath], Json | None],
        taken: Mapping[tuple[str, str], str],
    ) -> None:
        """`values` allows for unsaved writes, whose entries' ids `taken` has by folder and composed slug."""
        self._view = edition
        self._routing = routing
        self._values = values
        self._taken = taken
        self._routes: dict[str, list[str]] = {}
        self._former_slugs: dict[tuple[str, str], dict[str, list[str]]] = {}

    async def prefixes(self, collection: str) -> list[str]:
        """What every address in the collection starts with."""
        if collection == PAGES:
            return ["/"]
        pairs = product(self._routing.locales, await self._routes_of(collection))
        return [spelled_path(f"{self._routing.prefix(locale)}/{route}") + "/" for locale, route in pairs]

    async def of(self, collection: str, entry_id: str, *, is_removed: bool) -> set[str]:
        """The entry's addresses in every locale, with the former ones that redirect, as links are spelled.

        Once the entry `is_removed`, any redirect at its address takes over.
        """
        routing = self._routing
        if (collection, entry_id) == (PAGES, NOT_FOUND):
            return set()
        found = set()
        for locale in routing.locales:
            prefix = routing.prefix(locale)
            slugs = await self._slugs(locale, collection, entry_id)
            for route, (slug, is_former) in product(await self._routes_of(collection), slugs.items()):
                address = spelled_path(f"{prefix}/{route}/{slug}")
                has_moved = is_former or route != routing.routes.get(collection, "")
                parsed = Address.parse(quote(address))
                rule = self._redirect_at(locale, parsed)
                is_redirected = rule is not None and (has_moved or is_removed or rule.get("overridePage"))
                if not is_redirected and not (has_moved and self._values(parsed.retirement_path)):
                    found.add(address)
            if (collection, entry_id) == (PAGES, HOME):
                found.add(prefix or "/")
            if collection == PAGES:
                found.update(await self._category_addresses(locale, entry_id, slugs))
        return found

    def _redirect_at(self, locale: str, address: Address) -> Json | None:
        """A rule for "/old" also covers "/fr/old"."""
        forms = [address, Address(address.segments[1:])] if self._routing.prefix(locale) else [address]
        rules = filter(None, (self._values(form.rule_path) for form in forms))
        return next(
            (rule for rule in rules if rule.get("redirect") or locale in rule.get("redirects", ())), None
        )

    async def _category_addresses(self, locale: str, page_id: str, slugs: Mapping[str, bool]) -> list[str]:
        """A collection's index page also shows its categories."""
        routing = self._routing
        found = []
        for collection, route in routing.routes.items():
            is_at_route = slugs.get(composed(route)) is False
            if is_at_route or (page_id == collection and not await self._holder(locale, PAGES, route)):
                categories = routing.categories.get(collection, ())
                found += [routing.category_address(locale, collection, each) or "" for each in categories]
        return [spelled_path(unquote(address)) for address in found]

    async def _slugs(self, locale: str, collection: str, entry_id: str) -> dict[str, bool]:
        """Each slug that leads to the entry in this locale, and whether it is a former one."""
        sources = self._with_fallback(locale)
        slugs = {}
        for source in sources:
            for slug in (await self._former_in(source, collection)).get(entry_id, ()):
                # A locale's own note of a slug comes before the default locale's.
                nearer = self._view.space.former_slug(locale, collection, slug)
                if source == locale or not await self._view.record(nearer):
                    slugs[slug] = True
        for source in sources:
            if own := await self._last_slug(DocPath(f"{source}/{collection}", entry_id)):
                slugs[composed(own)] = False
        return {
            slug: is_former
            for slug, is_former in slugs.items()
            if await self._holder(locale, collection, slug) in (None, entry_id)
        }

    async def _last_slug(self, path: DocPath) -> str | None:
        """The document's slug or, for a deleted original, the one that it had: no record notes that one."""
        values = await self._view.stored(path)
        is_original = path.locale == self._routing.default_locale
        if values is None and is_original and (deletion := await self._view.deletion(path)):
            # A view of its own, so that a long job does not hold every revision.
            revision = await find_revision(self._view.only(()), path, deletion["rev"] - 1)
            values = revision["values"] if revision else None
        return None if values is None else slug_of(path.id, values)

    async def _holder(self, locale: str, collection: str, slug: str) -> str | None:
        for source in self._with_fallback(locale):
            if taker := self._taken.get((f"{source}/{collection}", composed(slug))):
                return taker
            for spelling in spellings(slug):
                if record := await self._view.record(self._view.space.slug(source, collection, spelling)):
                    return DocPath.stored(record.data["path"]).id
        return None

    def _with_fallback(self, locale: str) -> list[str]:
        return list(dict.fromkeys((locale, self._routing.default_locale)))

    async def _routes_of(self, collection: str) -> list[str]:
        """The collection's route, and its former ones that no other has taken. That of pages is empty."""
        if collection == PAGES:
            return [""]
        if collection not in self._routes:
            routes = self._routing.routes
            self._routes[collection] = [routes[collection]] if collection in routes else []
            async for note in scan(self._view.documents, Query(self._view.space.shelf("formerRoutes"))):
                if note.data["collection"] == collection and note.key.id not in routes.values():
                    self._routes[collection].append(note.key.id)
        return self._routes[collection]

    async def _former_in(self, locale: str, collection: str) -> dict[str, list[str]]:
        """The former slugs in one folder, by the entry that last had each."""
        if (locale, collection) not in self._former_slugs:
            by_entry = defaultdict(list)
            shelf = self._view.space.shelf("formerSlugs", locale, collection)
            async for note in scan(self._view.documents, Query(shelf)):
                by_entry[note.data.get("entry", "")].append(note.key.id)
            self._former_slugs[locale, collection] = by_entry
        return self._former_slugs[locale, collection]
