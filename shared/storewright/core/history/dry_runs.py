"""A publish's dry run, a hundred documents at a time."""

from bisect import bisect_right
from dataclasses import replace

from storewright.api.contracts.history import PublishBody, Published
from storewright.api.cursors import Cursors
from storewright.content.comparison.gists import Gist
from storewright.content.documents.paths import DocPath
from storewright.core.history.comparison.indexes import StoredIndex
from storewright.core.history.comparison.reader import overview
from storewright.core.history.comparison.source import family_of
from storewright.core.history.comparison.unpublished import Unpublished
from storewright.core.history.selection import Carried
from storewright.core.jobs.batches import in_order
from storewright.core.jobs.rehearsal import dry_run
from storewright.core.jobs.tally import REPORTED
from storewright.core.jobs.work import Plan, Work
from storewright.core.journal import direct_revisions, revision_in
from storewright.storage.records import Position, Query

# Up to this many documents are all staged for the first page, which then knows of every refusal.
_STAGED_WHOLE = 1000


async def dry_run_page(work: Work[PublishBody, Published]) -> Published:
    body = work.body
    source = await Unpublished.of(work.call, body.store_id, body.paths)
    cursors = Cursors("dry run", body.force, *source.name)
    last, counted = cursors.place(body.cursor, 2) if body.cursor else ("", "")
    paths = await _paths_after(source, last)
    if not last and len(paths) <= REPORTED:
        answer = await dry_run(work, await work.plan(), diff=body.diff)
    else:
        shown = paths[:REPORTED]
        answer = await _dry_run_of(work, source, shown, diff=body.diff)
        if last:
            answer["total"] = int(counted) if counted.isdecimal() and len(counted) < 10 else source.size
        else:
            answer = await _whole(work, source) | {"changes": answer["changes"]}
        if len(paths) > REPORTED:
            answer["cursor"] = cursors.at(str(shown[-1]), str(answer["total"]))
    review = await overview(source)
    answer.pop("changeId", None)
    answer["dryRun"] = True
    answer["summary"] = review["summary"] if review["total"] else "There is nothing to publish."
    if not last:
        answer["review"] = review["lines"]
    return answer


async def _paths_after(source: Unpublished, last: str) -> list[DocPath]:
    """One more than a page, if there are that many."""
    if source.selection:
        paths = sorted(source.selection.documents, key=str)
        start = bisect_right(paths, last, key=str)
        return paths[start : start + REPORTED + 1]
    after = Position("", last) if last else None
    marks = Query(source.view.space.shelf("unpublished"), after=after, limit=REPORTED + 1)
    return [DocPath.stored(mark.key.id) for mark in await source.call.documents.query(marks)]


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
            if await demo.record(demo.space.unpublished(path)):
                document = await demo.document(path)
                documents[path] = Carried(document["rev"] if document else None, True)
    facts = {"rows": source.selection.rows if source.selection else None}
    plan = Plan({path: documents[path] for path in in_order(documents)}, facts)
    return await dry_run(work, plan, diff=diff, listed=set(paths))


async def _whole(work: Work[PublishBody, Published], source: Unpublished) -> Published:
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
    return await dry_run(work, await work.plan(), diff=False)


async def _deletes(index: StoredIndex) -> bool:
    """Looks at one row for each action on each collection or folder."""
    start = ""
    while rows := await index.rows(start, "}", 1):
        group = Gist.of(rows[0].gist).group
        if group.action == "deleted":
            return True
        start = f"{group.rank}|{group.subject}|{group.action}}}"
    return False
