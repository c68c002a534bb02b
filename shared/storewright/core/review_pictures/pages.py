"""Chooses the pages on which a line of a review shows."""

from collections.abc import Sequence
from itertools import islice, zip_longest

from storewright.api.contracts.review_pictures import PicturedPage
from storewright.content.comparison.headlines import title_in
from storewright.content.comparison.vocabulary import in_words, language
from storewright.content.documents.paths import DocPath
from storewright.content.guards.uses import entry_thing, thing_at
from storewright.content.routing.addresses import HOME, PAGES
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.catalogue.uses import paths_in
from storewright.core.commits.reach import users_through
from storewright.core.commits.users_of import UnsavedWrites, Uses
from storewright.core.comparison.affected import affects_pages
from storewright.core.render.site import Site
from storewright.core.space import View

_A_FEW = 3
# Drafts are passed over, but not without end.
_TRIED = 60


async def pages_showing(
    documents: Sequence[DocPath], edition: View, sites: Sequence[Site]
) -> list[PicturedPage]:
    """`edition` has the change, and `sites` are the two sides."""
    first = documents[0]
    if first.is_content and (own := await _with_a_page(documents, sites, len(documents))):
        return own
    if first.folder == "templates/store":
        return []
    return await _with_a_page(_varied(await _users(first, edition))[:_TRIED], sites, _A_FEW)


async def _users(path: DocPath, edition: View) -> list[DocPath]:
    routing = await edition.routing()
    users: list[DocPath] | None = None
    if affects_pages(path):
        users = (await users_through(edition, path)).entries
    elif path.is_content or path.folder == "schemas":
        # An entry with no page of its own shows where it is named, or where its collection is listed.
        collection = path.collection if path.is_content else path.id
        things = [thing_at(DocPath("schemas", collection))]
        things += [entry_thing(collection, path.id)] if path.is_content else []
        users = list(
            islice(paths_in(catalogue_of(edition).db, f"{routing.default_locale}/{collection}"), _A_FEW)
        )
        uses = Uses(edition, routing, UnsavedWrites())
        for thing in filter(None, things):
            for user in islice(await uses.users_of(thing), _TRIED):
                users += [user] if user.is_content else (await users_through(edition, user)).entries or []
    if users is not None:
        return users
    db = catalogue_of(edition).db
    folders = [f"{routing.default_locale}/{collection}" for collection in (PAGES, *routing.routes)]
    return [
        DocPath(folders[0], HOME),
        *(each for name in folders for each in islice(paths_in(db, name), _A_FEW)),
    ]


def _varied(pages: list[DocPath]) -> list[DocPath]:
    """One of each collection comes first, and the home page before all."""
    by_collection: dict[str, dict[str, DocPath]] = {}
    for page in sorted(pages, key=lambda page: (page.collection, page.id) != (PAGES, HOME)):
        by_collection.setdefault(page.collection, {}).setdefault(page.id, page)
    turns = zip_longest(*(each.values() for each in by_collection.values()))
    return [page for turn in turns for page in turn if page]


async def _with_a_page(pages: Sequence[DocPath], sites: Sequence[Site], most: int) -> list[PicturedPage]:
    found: list[PicturedPage] = []
    for page in pages:
        for site in reversed(sites):
            if len(found) < most and await site.address_at(page):
                entry = await site.entry(page.locale, page.collection, page.id)
                title = title_in(entry.values if entry else None) or in_words(page.id)
                if page.locale != site.routing.default_locale:
                    title += f" ({language(page.locale)})"
                found.append(PicturedPage(page=str(page), title=title))
                break
    return found
