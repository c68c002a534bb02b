"""Which pages an edit to an element reaches, and in which languages."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from storewright.api.contracts.route import Reach, ReachedPage, Written
from storewright.content.comparison.headlines import title_in
from storewright.content.comparison.vocabulary import in_words, language, listed, short
from storewright.content.documents.paths import LAYOUT_PATH, DocPath
from storewright.content.guards.uses import thing_at
from storewright.core.calls import Call
from storewright.core.catalogue.edition import EditionStore, catalogue_of
from storewright.core.catalogue.uses import paths_in
from storewright.core.commits.draft import Draft
from storewright.core.commits.users_of import UnsavedWrites, Uses
from storewright.core.journal.change_set import ChangeSet
from storewright.core.space import View

if TYPE_CHECKING:
    from storewright.api.contracts.history import ChangedDocument

ON_EVERY_PAGE = (LAYOUT_PATH, "setup/design", "setup/elements", "setup/web")
# Pages use these, and may use more through them.
SHARED_FOLDERS = ("templates/web", "elements", "files")
_ELEMENTS_TOLD = 10
_PAGES_LISTED = 10
_PAGES_NAMED = 4


class Users(NamedTuple):
    # None for every page.
    entries: list[DocPath] | None
    mails: list[DocPath]


async def users_through(edition: View, start: DocPath, unsaved: UnsavedWrites | None = None) -> Users:
    """What shows the document: directly, or through elements, templates and stylesheets."""
    uses = Uses(edition, await edition.routing(), unsaved or UnsavedWrites())
    found = {start}
    pending = [start]
    while pending:
        path = pending.pop()
        if str(path) in ON_EVERY_PAGE:
            return Users(None, [])
        if path.folder in SHARED_FOLDERS and (thing := thing_at(path)):
            users = set(await uses.users_of(thing)) - found
            found |= users
            pending += [user for user in users if not user.is_content]
    entries = sorted(path for path in found if path.is_content and path != start)
    return Users(entries, sorted(path for path in found if path.folder == "templates/store"))


async def tell_reach(answer: Written, draft: Draft) -> None:
    """Adds the reach of each element that the draft edits. A new one has reached nothing yet."""
    edited = [
        path
        for path, values in draft.changed.items()
        if path.folder == "elements" and values is not None and await draft.stored(path) is not None
    ]
    if edited and _is_edit(draft.change):
        answer["reach"] = await reach_in(await draft.saved(), edited, UnsavedWrites(draft.changed))


async def tell_saved_reach(
    answer: Written, call: Call, change: ChangeSet, changes: "Sequence[ChangedDocument]"
) -> None:
    """The same for a job that has written these documents."""
    paths = (DocPath.stored(each["path"]) for each in changes if each["action"] == "updated")
    if (edited := [path for path in paths if path.folder == "elements"]) and _is_edit(change):
        latest = EditionStore(call.documents, await call.catalogues.open(change.space, "latest"))
        answer["reach"] = await reach_in(View(latest, change.space), edited)


def _is_edit(change: ChangeSet) -> bool:
    """Publishing and going back carry edits whose reach was told, and have reviews of their own."""
    return not (change.publishes or change.goes_back)


async def reach_in(
    edition: View, elements: Sequence[DocPath], unsaved: UnsavedWrites | None = None
) -> list[Reach]:
    return [await _reach(edition, path, unsaved) for path in elements[:_ELEMENTS_TOLD]]


async def _reach(edition: View, element: DocPath, unsaved: UnsavedWrites | None) -> Reach:
    entries, mails = await users_through(edition, element, unsaved)
    locales = await edition.locales()
    if entries is None:
        return Reach(
            element=str(element), summary=f"It is on every page{_in(locales, locales)}.", everyPage=True
        )
    families = _by_family(edition, entries, locales)
    pages = [await _page(edition, *each) for each in list(families.values())[:_PAGES_LISTED]]
    reach = Reach(element=str(element), summary="No page places it.", total=len(families), pages=pages)
    if families:
        shown_in = [locale for locale in locales if any(locale in each for _, each in families.values())]
        names = [page["title"] for page in pages[:_PAGES_NAMED]]
        if len(families) > _PAGES_NAMED:
            names.append(f"{len(families) - _PAGES_NAMED:,} more")
        count = "1 page" if len(families) == 1 else f"{len(families):,} pages"
        reach["summary"] = f"It is on {count}{_in(shown_in, locales)}: {listed(names)}."
        if len(families) > 1 or len(shown_in) > 1:
            reach["summary"] += " Its HTML is the same for all; a placement's data is that page's own."
    if mails:
        reach["summary"] += f" Mails that place it: {listed([mail.id for mail in mails[:_PAGES_LISTED]])}."
    return reach


def _by_family(
    edition: View, entries: list[DocPath], locales: list[str]
) -> dict[str, tuple[DocPath, list[str]]]:
    """Each entry's first document that shows it, and the locales in which visitors get one that does."""
    db = catalogue_of(edition).db
    showing = set(entries)
    folders = {f"{locale}/{entry.collection}" for entry in entries for locale in locales[1:]}
    translated = {path for folder in folders for path in paths_in(db, folder)}
    families: dict[str, tuple[DocPath, list[str]]] = {}
    for entry in sorted(entries, key=lambda each: (each.collection != "pages", each.locale != locales[0])):
        if entry.family not in families:
            # An entry that is not translated is shown as its original.
            is_original = entry.locale == locales[0]
            paths = map(entry.in_locale, locales)
            shown = [
                each.locale for each in paths if each in showing or (is_original and each not in translated)
            ]
            families[entry.family] = (entry, shown)
    return families


async def _page(edition: View, entry: DocPath, locales: list[str]) -> ReachedPage:
    title = title_in(await edition.stored(entry)) or in_words(entry.id)
    return ReachedPage(path=str(entry), title=short(title), locales=locales)


def _in(shown_in: list[str], locales: list[str]) -> str:
    return f", in {listed([language(locale) for locale in shown_in])}" if len(locales) > 1 else ""
