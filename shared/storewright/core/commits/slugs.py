"""The slug registry: which entry holds each slug. A commit keeps it in step with the entries."""

from collections.abc import Mapping
from itertools import product

from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.content.documents.spelling import composed, spellings
from storewright.content.routing.addresses import PAGES, Routing, segment_of, slug_of
from storewright.core.space import View
from storewright.core.stored import SlugClaim, claim_in
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Delete, Key, Put, Query, Write, scan


async def slug_writes(view: View, changed: Mapping[DocPath, Json | None]) -> list[Write]:
    """Releases and claims slugs, refusing two entries at one address. Swaps within a commit are fine."""
    released: set[Key] = set()
    claimed: dict[Key, DocPath] = {}
    for path, after in changed.items():
        if not path.is_content:
            continue
        old = _slug(path, await view.stored(path))
        new = _slug(path, after)
        if old and old != new:
            released.update(await _held(view, path, old))
        if new and old != new:
            key = view.space.slug(path.locale, path.collection, composed(new))
            if claimed.setdefault(key, path) != path:
                raise _clash(path, key.id, str(claimed[key]))
    routing = await view.routing()
    rivals = {key: _same_address(view, routing, path, key.id) for key, path in claimed.items()}
    of_categories = _category_addresses(view, routing) if REGISTRY in changed else {}
    await view.fetch([*released, *(rival for keys in rivals.values() for rival in keys), *of_categories])
    for key, path in claimed.items():
        _check_categories(routing, path, key.id)
        for rival in rivals[key]:
            if rival != key and rival in claimed:
                raise _clash(path, key.id, str(claimed[rival]))
            if rival not in released and (holder := await view.record(rival)):
                raise _clash(path, key.id, claim_in(holder)["path"])
    if REGISTRY in changed:
        await _check_new_routes(view, routing)
        await _check_new_categories(view, of_categories, released)
    writes: list[Write] = [
        Put(key, dict(SlugClaim(path=str(path))), await view.record(key)) for key, path in claimed.items()
    ]
    return writes + [Delete(record) for record in await view.fetch(released - claimed.keys()) if record]


async def locate(view: View, locale: str, collection: str, slug: str) -> DocPath | None:
    record = next(filter(None, await view.fetch(_keys(view, locale, collection, slug))), None)
    return DocPath.stored(claim_in(record)["path"]) if record else None


def _slug(path: DocPath, values: Json | None) -> str | None:
    return None if values is None else slug_of(path.id, values)


def _keys(view: View, locale: str, collection: str, slug: str) -> list[Key]:
    """Where a claim of the slug may be: in its composed form, or for an older one as it was typed."""
    return [view.space.slug(locale, collection, spelling) for spelling in spellings(slug)]


async def _held(view: View, path: DocPath, slug: str) -> list[Key]:
    """The entry's own claim. In an older store another entry may hold another form of the same slug."""
    keys = _keys(view, path.locale, path.collection, slug)
    if len(keys) == 1:
        return keys
    return [claim.key for claim in await view.fetch(keys) if claim and claim_in(claim)["path"] == str(path)]


def _same_address(view: View, routing: Routing, path: DocPath, slug: str) -> list[Key]:
    route = routing.routes.get(path.collection)
    if not route and path.collection != PAGES:
        return _keys(view, path.locale, path.collection, slug)
    address = f"{route}/{slug}" if route else slug
    return [key for candidate in routing.candidates(address) for key in _keys(view, path.locale, *candidate)]


async def _check_new_routes(view: View, routing: Routing) -> None:
    """A new route must not put its entries on top of pages that are already there."""
    old = Routing.of(await view.root(), await view.stored(REGISTRY)).routes
    for collection, route in routing.routes.items() - old.items():
        for locale, spelling in product(routing.locales, spellings(route)):
            pages = Query(view.space.shelf("slugs", locale, PAGES)).starting_with(f"{spelling}/")
            async for page in scan(view.documents, pages):
                if entry := await locate(view, locale, collection, page.key.id[len(spelling) + 1 :]):
                    raise _clash(entry, page.key.id, claim_in(page)["path"])


def _check_categories(routing: Routing, path: DocPath, slug: str) -> None:
    places = routing.candidates(slug) if path.collection == PAGES else [(path.collection, slug)]
    # The default locale's entry stands in for any that is untranslated.
    locales = routing.locales if path.locale == routing.default_locale else [path.locale]
    for collection, segment in places:
        if collection not in routing.routes:
            continue
        for locale in locales:
            if category := routing.category_at(locale, collection, segment):
                message = f'{path} cannot have the address "{slug}": the category "{category["key"]}" has it.'
                raise ApiError("conflict", f"{message} Choose another slug.", holder=str(REGISTRY))


def _category_addresses(view: View, routing: Routing) -> dict[Key, str]:
    """Each claim that would clash with a category, and that category's key."""
    wanted: dict[Key, str] = {}
    for collection, route in routing.routes.items():
        for category, locale in product(routing.categories.get(collection, ()), routing.locales):
            candidates = routing.candidates(f"{route}/{segment_of(category, locale)}")
            for source, candidate in product((locale, routing.default_locale), candidates):
                for key in _keys(view, source, *candidate):
                    wanted[key] = category["key"]
    return wanted


async def _check_new_categories(view: View, wanted: dict[Key, str], released: set[Key]) -> None:
    """A category must not take the address of an entry that is already there."""
    for holder in await view.fetch(key for key in wanted if key not in released):
        if holder:
            raise ApiError(
                "conflict",
                f'The category "{wanted[holder.key]}" cannot have the segment "{holder.key.id}": '
                f"{claim_in(holder)['path']} has that address. Choose another segment.",
                holder=claim_in(holder)["path"],
            )


def _clash(path: DocPath, slug: str, holder: str) -> ApiError:
    message = f'{path} cannot have the address "{slug}": {holder} has it. Choose another slug.'
    return ApiError("conflict", message, holder=holder)
