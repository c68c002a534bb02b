"""Where a change stands: unpublished, live, undone or replaced. It is worked out when it is read."""

from dataclasses import replace

from storewright.api.contracts.changes import ChangeStanding
from storewright.content.documents.diff import three_way
from storewright.content.documents.paths import BRIEF, DocPath
from storewright.core.commits.unpublished import marks_by_changes, marks_naming, published_base
from storewright.core.commits.unpublished_work import MAX_CHANGES, holds
from storewright.core.history.samples import Sample
from storewright.core.history.undo_notes import standing_of
from storewright.core.journal.reading import find_header, find_revision, spans_of, time_of
from storewright.core.journal.records import RevisionFacts
from storewright.core.space import View
from storewright.core.stored import mark_in
from storewright.jsontext import same

_MARKS_AT_ONCE = 20


async def state_of(store: View, change: Sample, *, is_unfinished: bool) -> ChangeStanding:
    standing = await standing_of(store, change.id)
    is_demo = change.header["env"] == "demo"
    state = ChangeStanding(state="live")
    if standing.undone == "wholly":
        state["state"] = "undone"
        if is_demo and await _is_on_site(change, list(change.revisions), as_written=True):
            state["stillLive"] = True
    elif is_demo:
        state = await _state_in_demo(change, standing.redone_by)
    elif is_unfinished:
        state["state"] = "unpublished"
    elif not await _is_on_site(change, list(change.revisions)):
        state["state"] = "replaced"
    if standing.note:
        state["undoneBy"] = standing.note["by"]
    if standing.undone == "partly":
        state["partlyUndone"] = True
    return state


async def _state_in_demo(change: Sample, redone_by: tuple[str, ...]) -> ChangeStanding:
    demo = change.view
    records = await demo.fetch(map(demo.space.unpublished, change.revisions))
    named = {
        path: mark_in(record).get("changes", []) if record else []
        for path, record in zip(change.revisions, records, strict=True)
    }
    await demo.fetch(demo.space.document(path) for path, changes in named.items() if change.id in changes)
    settled = [
        path
        for path, changes in named.items()
        if change.id not in changes or await _is_cancelled(change, path)
    ]
    is_on_site = await _is_on_site(change, settled)
    if len(settled) < len(named) or (not change.is_complete and await _is_waiting(demo, change.id)):
        return {"state": "unpublished", "partlyLive": True} if is_on_site else {"state": "unpublished"}
    # The brief counts from the moment that it is saved.
    if is_on_site or settled == [BRIEF]:
        return {"state": "live"}
    # A full mark has dropped its oldest changes.
    is_dropped = any(len(changes) >= MAX_CHANGES for changes in named.values())
    if is_dropped or any([await _is_waiting(demo, redo) for redo in redone_by]):
        return {"state": "unpublished"}
    return {"state": "live" if await _matches_site(change) else "replaced"}


async def _matches_site(change: Sample) -> bool:
    """Whether it put the working copy back to what the live site has, which left nothing to publish."""
    if "undoes" in change.header:
        return False
    prod = change.view.in_env("prod")
    for path in change.revisions:
        spans = await spans_of(change.view, path, change.numbers(path))
        if not spans or same(spans[0].before, spans[-1].after):
            return False
        for view in (change.view, prod):
            if not holds(await view.stored(path), spans[0].before, spans[-1].after):
                return False
    return True


async def _is_cancelled(change: Sample, path: DocPath) -> bool:
    """Whether its edit of an unpublished document was put back, or only put another's back."""
    base = await published_base(change.view, path)
    current = await change.view.stored(path)
    spans = await spans_of(change.view, path, change.numbers(path))
    return all(
        holds(base, span.before, span.after) or holds(current, span.after, span.before) for span in spans
    )


async def _is_waiting(demo: View, change_id: str) -> bool:
    return bool(await demo.documents.query(replace(marks_naming(demo.space, change_id), limit=1)))


async def _is_on_site(change: Sample, paths: list[DocPath], *, as_written: bool = False) -> bool:
    """Whether one of these documents has gone live since the change, and has not been put back there.

    With `as_written`, a value that later work has replaced there does not count.
    """
    prod = change.view.in_env("prod")
    await prod.fetch(key(path) for path in paths for key in (prod.space.document, prod.space.deletion))
    for path in paths:
        rev = await prod.latest_rev(path)
        live = await find_revision(prod, path, rev) if rev else None
        written = change.revisions[path][0].get("at") or change.header["at"]
        if live and await time_of(prod, live) >= written and not await _rolls_back(prod, live, change):
            spans = await spans_of(change.view, path, change.numbers(path))
            for span in spans:
                without, replaced = three_way(span.after, span.before, live["values"])
                if not same(without, live["values"]) or (replaced and not as_written):
                    return True
    return False


async def _rolls_back(prod: View, live: RevisionFacts, change: Sample) -> bool:
    """Whether the live revision put the site back to an edition from before the change."""
    header = await find_header(prod, live["changeId"])
    if header is None or "quotes" not in header or live["changeId"] == change.id:
        return False
    # A roll-back's title quotes its edition.
    edition = await find_header(prod, header["quotes"])
    return edition is not None and edition["env"] == "prod" and edition["at"] < change.header["at"]


async def named_by_marks(demo: View) -> set[str]:
    """The changes that the marks name. Marks that name the same ones cost as much as a few of them."""
    found: set[str] = set()
    query = replace(marks_by_changes(demo.space), limit=_MARKS_AT_ONCE)
    while marks := await demo.documents.query(query):
        found.update(change_id for mark in marks for change_id in mark_in(mark).get("changes", []))
        if len(marks) < _MARKS_AT_ONCE:
            break
        query = replace(query, low=marks[-1].sorted_as + "~")
    return found
