"""The routes that go back."""

from bisect import bisect_right

from storewright.api.contracts import restoring as routes
from storewright.api.contracts.restoring import GoBackBody, RestoreBody, Restored, RollBackBody
from storewright.api.cursors import Cursors
from storewright.content.documents.paths import Env
from storewright.core.calls import Call, implements
from storewright.core.commits.diffs import changed_document
from storewright.core.comparison.going_back import GoingBack
from storewright.core.comparison.reader import overview
from storewright.core.jobs.starting import perform
from storewright.core.jobs.tally import REPORTED
from storewright.core.publishing.releases.showing import still_to_come
from storewright.core.restoring.work import (
    LOST,
    Restore,
    RollBack,
    hidden_conflict,
    lost_conflict,
    warning_of,
)
from storewright.errors import ApiError


@implements(routes.RESTORE)
async def restore(call: Call, body: RestoreBody) -> Restored:
    await _check(call, body)
    return await _dry_run(call, body, "demo") if body.dry_run else await perform(call, Restore, body)


@implements(routes.ROLL_BACK)
async def roll_back(call: Call, body: RollBackBody) -> Restored:
    await _check(call, body)
    return await _dry_run(call, body, "prod") if body.dry_run else await perform(call, RollBack, body)


async def _check(call: Call, body: GoBackBody) -> None:
    await call.view(body).root()
    if body.cursor and not body.dry_run:
        raise ApiError("invalid", '"cursor" pages a dry run. Send "dryRun" with it, or leave it out.')


async def _dry_run(call: Call, body: GoBackBody, env: Env) -> Restored:
    source = await GoingBack.of(call, call.view(body, env).space, body.to)
    cursors = Cursors("dry run", *source.name)
    start = bisect_right(source.paths, cursors.place(body.cursor, 1)[0], key=str) if body.cursor else 0
    shown = source.paths[start : start + REPORTED]
    lost = [path for path, step in source.way.steps.items() if step.is_lost]
    hidden = [path for path, step in source.way.steps.items() if step.unhides is False]
    review = await overview(source)
    answer = Restored(
        to=body.to,
        changes=[
            changed_document(path, [(before, after)], with_diff=False)
            for path, before, after in await source.versions(shown)
        ],
        total=source.size,
        conflicts=[*map(lost_conflict, lost), *map(hidden_conflict, hidden)][:REPORTED],
        dryRun=True,
        summary=review["summary"] if source.size else "Nothing differs.",
        reviewId=source.review_id,
    )
    if not body.cursor:
        answer["review"] = review["lines"]
        if scheduled := await still_to_come(call.view(body, "demo")):
            answer["scheduled"] = scheduled
    if lost or hidden:
        answer["warning"] = warning_of(len(lost) + len(hidden), [LOST] if lost else [])
    if start + REPORTED < source.size:
        answer["cursor"] = cursors.at(str(shown[-1]))
    return answer
