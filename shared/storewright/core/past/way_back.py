"""Decides what going back does to each document."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from storewright.api.contracts.restoring import LIVE, START
from storewright.content.comparison.headlines import Versions
from storewright.content.documents.moments import moment_of
from storewright.content.documents.paths import BRIEF, DocPath, Env
from storewright.core.calls import Call
from storewright.core.catalogue.differing import maybe_differing
from storewright.core.catalogue.edition import EditionStore
from storewright.core.commits.entry_deletion import remained_at
from storewright.core.jobs.batches import in_order
from storewright.core.journal.reading import read_revisions
from storewright.core.journal.records import Revision, change_shelf, header_in
from storewright.core.past.moments import (
    CREATION,
    Moment,
    end_of,
    written_since,
)
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json, same
from storewright.storage.records import DocumentStore, Query, get, scan

AT_ONCE = 50


class Step(NamedTuple):
    """One document's way back, in revisions. 0 is before its first."""

    now: int
    then: int
    # Its values change. Otherwise only its mark does, or it cannot come back.
    differs: bool = True
    # What it was then has been purged.
    is_lost: bool = False
    has_direct: bool = False
    # For an original that was added and deleted since, which hides the translations that were there:
    # whether they are shown again, as they are if one of them comes back.
    unhides: bool | None = None


@frozen
class WayBack:
    space: Space
    # Whose revisions the steps' `then` are.
    source: Env
    # In the order of writing.
    steps: dict[DocPath, Step]


async def way_back(call: Call, space: Space, to: str) -> WayBack:
    documents = call.documents
    if space.env == "demo" and to == LIVE:
        return await _compared(documents, space, "prod", await _steps_to_live(call, space))
    written = await written_since(documents, space, await _moment(documents, space, to))
    steps = {
        path: Step(since.last, since.first - 1, has_direct=since.has_direct)
        for path, since in written.items()
    }
    if space.root in steps and steps[space.root].then == 0:
        raise _too_early()
    return await _compared(documents, space, space.env, steps)


async def _moment(documents: DocumentStore, space: Space, to: str) -> Moment:
    if to == START:
        return await end_of(documents, space, CREATION)
    header = await get(documents, change_shelf(space.store_id).key(to))
    env = header_in(header)["env"] if header else None
    if space.env == "prod" and env != "prod":
        raise ApiError("not_found", f'The live site has no edition "{to}". listEditions shows them.')
    if env:
        end = await end_of(documents, Space(space.store_id, env), to)
        return end if env == space.env else Moment(end.at)
    view = View(documents, space)
    moment = moment_of(to, await view.time_zone())
    if moment is None:
        raise ApiError(
            "not_found",
            f'There is no change "{to}" in this store. "to" is a change\'s id from listChanges, '
            'a time such as 2026-05-01T14:30, or "live".',
        )
    if moment.timestamp() > time.time():
        raise ApiError("invalid", f"{moment.isoformat()} has not come yet.")
    root = await view.document(space.root)
    if root and moment.timestamp() < root["created"]:
        raise _too_early()
    return Moment(moment.timestamp())


def _too_early() -> ApiError:
    return ApiError("invalid", 'The store did not exist yet. "start" goes back to how it was made.')


async def _steps_to_live(call: Call, demo: Space) -> dict[DocPath, Step]:
    """The marks do not tell all: a direct edit, or a rule of a publish's commit, changes only prod."""
    working = await call.catalogues.open(demo, "latest")
    live = await call.catalogues.open(Space(demo.store_id, "prod"), "live")
    marks = scan(call.documents, Query(demo.shelf("unpublished")))
    marked = {DocPath.stored(mark.key.id) async for mark in marks}
    paths = list(marked | await maybe_differing(working, live))
    steps: dict[DocPath, Step] = {}
    for start in range(0, len(paths), AT_ONCE):
        some = paths[start : start + AT_ONCE]
        views = [View(EditionStore(call.documents, each), each.space) for each in (working, live)]
        revs = [await _latest_revs(view, some) for view in views]
        steps |= {path: Step(now, then) for path, now, then in zip(some, *revs, strict=True)}
    return steps


async def _latest_revs(view: View, paths: list[DocPath]) -> list[int]:
    await view.fetch(key(path) for path in paths for key in (view.space.document, view.space.deletion))
    return [await view.latest_rev(path) for path in paths]


async def _compared(
    documents: DocumentStore, space: Space, source: Env, steps: dict[DocPath, Step]
) -> WayBack:
    """Leaves out what has come back to its old values by itself, and the brief, which is not of the site."""
    whole = WayBack(space, source, steps)
    paths = [path for path in steps if path != BRIEF]
    kept: dict[DocPath, Step] = {}
    deleted: set[DocPath] = set()
    returning: set[str] = set()
    hiding: list[DocPath] = []
    for start in range(0, len(paths), AT_ONCE):
        some = paths[start : start + AT_ONCE]
        nows, thens = await _both_ends(documents, whole, some)
        lost = await _lost(
            View(documents, Space(space.store_id, source)), dict(zip(some, thens, strict=True))
        )
        marks = await documents.get_many([space.unpublished(path) for path in some if source != space.env])
        marked = {DocPath.stored(mark.key.id) for mark in marks if mark}
        for path, now, then in zip(some, nows, thens, strict=True):
            differs = not same(values_of(now), values_of(then))
            if differs or path in lost or path in marked:
                kept[path] = steps[path]._replace(differs=differs, is_lost=path in lost)
            if path.is_content and values_of(then) is None:
                deleted.add(path)
                if source == space.env and not differs and remained_at(then) and not remained_at(now):
                    hiding.append(path)
            elif path.is_content and values_of(now) is None:
                returning.add(path.family)
    for path in await _hiding_translations(View(documents, space), hiding, returning, deleted):
        kept.setdefault(path, steps[path]._replace(differs=False, unhides=path.family in returning))
    # An entry that goes gives up its slug, which one that comes back may want.
    ordered = sorted(in_order(kept), key=lambda path: (path.is_content, path not in deleted))
    return WayBack(space, source, {path: kept[path] for path in ordered})


async def _hiding_translations(
    view: View, paths: list[DocPath], returning: set[str], deleted: set[DocPath]
) -> list[DocPath]:
    """Those of these deleted documents that are the originals of entries which will have a translation."""
    if not paths:
        return []
    default, *others = await view.locales()
    originals = [path for path in paths if path.locale == default]
    staying = [path.in_locale(each) for path in originals for each in others]
    staying = [path for path in staying if path not in deleted]
    translated = set(returning)
    for start in range(0, len(staying), AT_ONCE):
        some = staying[start : start + AT_ONCE]
        records = await view.documents.get_many([view.space.document(path) for path in some])
        translated.update(path.family for path, record in zip(some, records, strict=True) if record)
    return [path for path in originals if path.family in translated]


async def _lost(view: View, revisions: Mapping[DocPath, Revision | None]) -> set[DocPath]:
    """Those that were there, and have been purged. A purge's last revision is the deletion itself."""
    purged = [(path, each["rev"] + 1) for path, each in revisions.items() if each and "purged" in each]
    following = await read_revisions(view, purged)
    return {path for (path, _), each in zip(purged, following, strict=True) if each and "purged" in each}


async def _both_ends(
    documents: DocumentStore, way: WayBack, paths: Sequence[DocPath]
) -> tuple[list[Revision | None], list[Revision | None]]:
    view = View(documents, way.space)
    nows = await read_revisions(view, [(path, way.steps[path].now) for path in paths])
    thens = await read_revisions(view.in_env(way.source), [(path, way.steps[path].then) for path in paths])
    return nows, thens


async def versions_of(documents: DocumentStore, way: WayBack, paths: Sequence[DocPath]) -> list[Versions]:
    """Those of these documents that would change, as they are and as they would be."""
    changing = [path for path in paths if path in way.steps and way.steps[path].differs]
    nows, thens = await _both_ends(documents, way, changing)
    return [
        Versions(path, values_of(now), values_of(then))
        for path, now, then in zip(changing, nows, thens, strict=True)
    ]


def values_of(revision: Revision | None) -> Json | None:
    return revision["values"] if revision else None
