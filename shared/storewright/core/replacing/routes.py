"""The route that replaces a text."""

from storewright.api.contracts import replacing as routes
from storewright.api.contracts.replacing import ReplacedText, ReplaceTextBody
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call, implements
from storewright.core.commits.kept_writes import KeptRun, Outcome, Pages, run_id_of, run_put
from storewright.core.comparison.reader import overview
from storewright.core.comparison.scripted import Scripted
from storewright.core.jobs.starting import perform
from storewright.core.jobs.tally import empty_tally
from storewright.core.replacing.work import Replace, Unsaved, in_pages
from storewright.errors import ApiError
from storewright.ids import new_id


@implements(routes.REPLACE_TEXT)
async def replace_text(call: Call, body: ReplaceTextBody) -> ReplacedText:
    await call.view(body).root()
    if body.dry_run:
        return await _dry_run(await Replace.of(call, body))
    if body.cursor:
        raise ApiError("invalid", '"cursor" pages what is left. Send "dryRun" with it, or leave it out.')
    return await perform(call, Replace, body)


async def _dry_run(work: Replace) -> ReplacedText:
    """Its writes are kept as a script's are, so that all of their review can be read."""
    call = work.call
    space = work.change.space
    plan = await work.surveyed()
    answer = work.answer(empty_tally())
    answer["dryRun"] = True
    if work.body.cursor:
        answer["total"] = len(plan.documents)
        answer["summary"] = "More of what is left."
        answer.pop("reach", None)
        return answer
    kept: dict[DocPath, Unsaved] = {}
    await work.check(plan, kept)
    pages = Pages.new(call.documents, space)
    run = KeptRun(
        subject=call.caller.subject,
        script=work.digest_of(plan),
        outcome=Outcome(result=None, logs=[], warnings=[]),
        summary="",
        total=len(kept),
        pages=pages.name,
        firsts=await pages.save(in_pages(kept)),
        schemas={},
    )
    answer["reviewId"] = run_id_of(space.env, new_id("replace"))
    await call.documents.commit([run_put(space, answer["reviewId"], run)])
    answer["total"] = len(kept)
    answer["summary"] = "Nothing would be replaced."
    if kept:
        review = await overview(Scripted.of(call, space, run))
        answer["summary"] = review["summary"]
        answer["review"] = review["lines"]
    return answer
