"""Selects everything, or some paths and changes with what they need, all as of one moment."""

from typing import NamedTuple

from storewright.api.contracts.history import Needed
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.choosing.by_change import OfChanges, of_changes
from storewright.core.choosing.marks import current_revs, in_pages, marked, marked_among, written_since
from storewright.core.choosing.needs import Needs
from storewright.core.choosing.schema_changes import (
    rest_of,
    schema_changes_in,
    why_it_goes,
    without_never_live,
)
from storewright.core.choosing.selection import Carried, Selection, latest_point
from storewright.core.editions.head import Point
from storewright.core.editions.log import BrokenLog
from storewright.core.space import Space, View, missing_document
from storewright.errors import ApiError

_ATTEMPTS = 5


class Choice(NamedTuple):
    """With neither, it is everything."""

    paths: list[str] | None = None
    changes: list[str] | None = None

    @property
    def is_everything(self) -> bool:
        return self.paths is None and self.changes is None


async def select(call: Call, store_id: str, choice: Choice) -> Selection:
    """People may be editing meanwhile. The log says what they changed, and what it was at the start."""
    for name, given in choice._asdict().items():
        if given == []:
            raise ApiError(
                "invalid", f'"{name}" is empty. Name what to publish, or leave it out to publish everything.'
            )
    for attempts_left in reversed(range(_ATTEMPTS)):
        demo = View(call.documents, Space(store_id, "demo"))
        start = await latest_point(demo)
        try:
            if choice.is_everything:
                revs = await current_revs(demo, await marked(demo, "")) | await written_since(demo, start)
                return Selection(start, {path: Carried(rev) for path, rev in revs.items()})
            if selection := await _some(call, demo, start, choice, insists=not attempts_left):
                return selection
        except BrokenLog:
            continue
    raise ApiError("unavailable", "The working copy kept changing. Nothing was published; try again.")


async def _some(call: Call, demo: View, start: Point, choice: Choice, *, insists: bool) -> Selection | None:
    """None if it was edited meanwhile, since what it needs may have changed too."""
    named, folders = await _named(demo, choice.paths or [])
    changed = await of_changes(demo, choice.changes) if choice.changes else OfChanges()
    changed = await without_never_live(demo, choice.changes or [], changed)
    revs = await current_revs(demo, await marked_among(demo, named))
    chosen = changed.documents | {path: Carried(rev) for path, rev in revs.items()}
    joined: list[str] = list(choice.changes or ())
    along: list[Needed] = []
    while True:
        documents = dict(chosen)
        needs = Needs(call, demo, documents, named)
        await needs.follow(changed.with_other_work)
        found = await schema_changes_in(demo, documents)
        if not (parted := {change_id: each for change_id, each in found.items() if change_id not in joined}):
            break
        joined += parted
        carried = [carrying for each in parted.values() for carrying in each]
        rest = await rest_of(demo, joined, carried, chosen.keys())
        chosen |= {path: each for path, each in rest.items() if path not in revs}
        along += map(why_it_goes, carried)

    locales = await demo.locales()
    others = {path.in_locale(locale) for path in revs if path.is_content for locale in locales}
    for path, rev in (await current_revs(demo, await marked_among(demo, others - documents.keys()))).items():
        documents[path] = Carried(rev, is_chosen=False)

    edited = {
        path: rev
        for path, rev in (await written_since(demo, start)).items()
        if path in documents or path in named or path.folder in folders
    }
    if edited and not insists:
        return None
    for path, rev in edited.items():
        if path in named or path.folder in folders:
            documents[path] = Carried(rev)
    return Selection(start, documents, [*along, *needs.also_publishes], needs.brings)


async def _named(demo: View, texts: list[str]) -> tuple[set[DocPath], set[str]]:
    """The documents that the texts name, with the unpublished ones of each folder; and the folders."""
    named: set[DocPath] = set()
    folders: set[str] = set()
    documents: list[DocPath] = []
    for text in texts:
        try:
            path = await demo.path(text)
        except ApiError as not_a_document:
            try:
                folder = await demo.folder(text)
            except ApiError:
                raise not_a_document from None
            folders.add(folder)
            named.update(await marked(demo, f"{folder}/"))
        else:
            documents.append(path)
    for some in in_pages(documents):
        # One read serves the questions about each.
        await demo.has_had(*some)
        for path in some:
            if not await demo.has_had(path):
                raise missing_document(path)
    return named.union(documents), folders
