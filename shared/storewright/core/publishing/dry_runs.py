"""A publish's dry run, a hundred documents at a time."""

from bisect import bisect_right
from dataclasses import replace

from storewright.api.contracts.comparison import Breaks
from storewright.api.contracts.history import Needed, PublishBody, Published
from storewright.api.cursors import Cursors
from storewright.content.comparison.gists import Gist
from storewright.content.documents.keys import list_index
from storewright.content.documents.paths import DocPath
from storewright.core.choosing.reviews import PinnedReview
from storewright.core.choosing.selecting import Choice
from storewright.core.choosing.selection import Carried
from storewright.core.comparison.indexes import StoredIndex
from storewright.core.comparison.reader import overview
from storewright.core.comparison.source import family_of
from storewright.core.comparison.unpublished import Unpublished
from storewright.core.jobs.batches import in_order
from storewright.core.jobs.rehearsal import dry_run
from storewright.core.jobs.resuming import finish_all
from storewright.core.jobs.tally import REPORTED
from storewright.core.jobs.work import Plan, Work
from storewright.core.journal.records import direct_revisions, revision_in
from storewright.core.publishing.breaks import check_pages
from storewright.errors import ApiError
from storewright.storage.records import Position, Query

# Up to this many documents are all staged for the first page, which then knows of every refusal.
_STAGED_WHOLE = 1000
# Up to this many, the first page also checks pages, which takes a pass over all of the publish.
_CHECKED_AT_ONCE = 200
_ATTEMPTS = 4


async def dry_run_page(work: Work[PublishBody, Published]) -> Published:
    """Every page is of one review. The first makes it, unless the request names one."""
    call = work.call
    body = work.body
    if body.cursor:
        review_id, last, counted = _cursors(body).place(body.cursor, 3)
        return await _page(work, await PinnedReview.find(call, body.store_id, review_id[:64]), last, counted)
    if body.review_id:
        return await _page(work, await PinnedReview.find(call, body.store_id, body.review_id))
    for _ in range(_ATTEMPTS):
        await finish_all(call, body.store_id)
        review = await PinnedReview.make(
            call, body.store_id, Choice(body.paths, body.changes), force=body.force
        )
        try:
            return await _page(work, review)
        except ApiError as error:
            if error.code != "conflict":
                raise
    raise ApiError("unavailable", "The working copy kept changing while it was reviewed. Try again.")


async def breaks_page(work: Work[PublishBody, Published], review_id: str, cursor: str | None) -> Breaks:
    cursors = Cursors("breaks", review_id)
    start = (list_index(cursors.place(cursor, 1)[0]) or 0) if cursor else 0
    review = await PinnedReview.find(work.call, work.body.store_id, review_id)
    await finish_all(work.call, work.body.store_id)
    found = await check_pages(work, (await review.selection()).plan(), start)
    if found["checked"] < found["total"]:
        found["cursor"] = cursors.at(str(found["checked"]))
    return found


def _cursors(body: PublishBody) -> Cursors:
    return Cursors("dry run", body.force)


async def _page(
    work: Work[PublishBody, Published], review: PinnedReview, last: str = "", counted: str = ""
) -> Published:
    source = await Unpublished.reviewed(review)
    answer = await _listing(work, review, source, last, counted)
    if source.selection is None and not await review.is_of_the_present():
        # It was read from the marks, and somebody has written meanwhile.
        source = await Unpublished.reviewed(review)
        answer = await _listing(work, review, source, last, counted)
    answer["reviewId"] = review.id
    listed = {document["path"] for document in answer["changes"]}

    def on_this_page(needed: list[Needed]) -> list[Needed]:
        first = 0 if last else REPORTED
        return needed[:first] + [each for each in needed[first:] if each["path"] in listed][:REPORTED]

    answer["alsoPublishes"] = on_this_page(source.selection.also_publishes if source.selection else [])
    if source.selection and (brings := on_this_page(source.selection.brings)):
        answer["brings"] = brings
    if not last:
        await _add_breaks(answer, work, review.id)
    return answer


async def _add_breaks(answer: Published, work: Work[PublishBody, Published], review_id: str) -> None:
    answer["breaks"] = []
    if answer["total"] > _CHECKED_AT_ONCE:
        answer["unchecked"] = "It is large, so no page has been checked for dead links and errors yet."
        answer["breaksCursor"] = Cursors("breaks", review_id).at("0")
    elif answer["total"]:
        found = await breaks_page(work, review_id, None)
        answer["breaks"] = found["breaks"]
        if "cursor" in found:
            answer["unchecked"] = (
                f"{found['checked']:,} of the {found['total']:,} pages that it may change have been checked."
            )
            answer["breaksCursor"] = found["cursor"]


async def _listing(
    work: Work[PublishBody, Published], review: PinnedReview, source: Unpublished, last: str, counted: str
) -> Published:
    body = work.body
    paths = await _paths_after(source, last)
    if not last and len(paths) <= REPORTED:
        answer = await dry_run(work, await _plan(review, source), diff=body.diff)
    else:
        shown = paths[:REPORTED]
        answer = await _dry_run_of(work, source, shown, diff=body.diff)
        if last:
            answer["total"] = int(counted) if counted.isdecimal() and len(counted) < 10 else source.size
        else:
            answer = await _whole(work, review, source) | {"changes": answer["changes"]}
        if len(paths) > REPORTED:
            answer["cursor"] = _cursors(body).at(review.id, str(shown[-1]), str(answer["total"]))
    shown_as = await overview(source)
    answer.pop("changeId", None)
    answer["dryRun"] = True
    answer["summary"] = shown_as["summary"] if shown_as["total"] else "There is nothing to publish."
    if not last:
        answer["review"] = shown_as["lines"]
    return answer


async def _plan(review: PinnedReview, source: Unpublished) -> Plan:
    return (source.selection or await review.selection()).plan()


async def _paths_after(source: Unpublished, last: str) -> list[DocPath]:
    """One more than a page, if there are that many."""
    if source.selection:
        paths = sorted(source.selection.documents, key=str)
        start = bisect_right(paths, last, key=str)
        return paths[start : start + REPORTED + 1]
    after = Position("", last) if last else None
    marks = Query(source.view.space.shelf("unpublished"), after=after, limit=REPORTED + 1 + len(source.left))
    paths = [DocPath.stored(mark.key.id) for mark in await source.call.documents.query(marks)]
    return [path for path in paths if source.takes(path)][: REPORTED + 1]


async def _dry_run_of(
    work: Work[PublishBody, Published], source: Unpublished, paths: list[DocPath], *, diff: bool
) -> Published:
    """Stages these documents with the rest of their entries, and lists only these."""
    demo = source.view.only([])
    locales = await source.view.locales()
    wanted = list(dict.fromkeys(member for path in paths for member in family_of(path, locales)))
    if source.selection:
        documents = {
            path: source.selection.documents[path] for path in wanted if path in source.selection.documents
        }
    else:
        await demo.fetch(
            key(path) for path in wanted for key in (demo.space.unpublished, demo.space.document)
        )
        documents = {}
        for path in wanted:
            if source.takes(path) and await demo.record(demo.space.unpublished(path)):
                document = await demo.document(path)
                documents[path] = Carried(document["rev"] if document else None, True)
    plan = Plan({path: documents[path] for path in in_order(documents)})
    return await dry_run(work, plan, diff=diff, listed=set(paths))


async def _whole(work: Work[PublishBody, Published], review: PinnedReview, source: Unpublished) -> Published:
    """The total, conflicts and warning of the whole publish.

    Of a large one that deletes nothing, only what may conflict is staged: what was also edited live, and
    the settings and schemas.
    """
    index = await source.complete_index() if source.size > _STAGED_WHOLE else None
    if index and not await _deletes(index):
        query = replace(direct_revisions(source.view.in_env("prod").space), limit=_STAGED_WHOLE)
        edited = await work.call.documents.query(query)
        if len(edited) < _STAGED_WHOLE:
            paths = [DocPath.stored(revision_in(record)["path"]) for record in edited]
            paths += [row.path for row in await index.rows("c", "f", _STAGED_WHOLE)]
            staged = await source.versions(list(dict.fromkeys(paths)))
            locales = await source.view.locales()
            members = {member for each in staged for member in family_of(each.path, locales)}
            marked = [each.path for each in await source.versions(sorted(members))]
            answer = await _dry_run_of(work, source, marked, diff=False)
            answer["total"] += source.size - len(marked)
            return answer
    return await dry_run(work, await _plan(review, source), diff=False)


async def _deletes(index: StoredIndex) -> bool:
    """Looks at one row for each action on each collection or folder."""
    start = ""
    while rows := await index.rows(start, "}", 1):
        group = Gist.of(rows[0].gist).group
        if group.action == "deleted":
            return True
        start = f"{group.rank}|{group.subject}|{group.action}}}"
    return False
