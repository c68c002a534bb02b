"""The route that runs a script."""

from storewright.api.contracts import scripts as routes
from storewright.api.contracts.scripts import RunScriptBody, ScriptRun
from storewright.core.calls import Call, implements
from storewright.core.comparison.reader import overview
from storewright.core.comparison.scripted import Scripted
from storewright.core.jobs.starting import perform
from storewright.core.journal.change_set import ChangeSet
from storewright.core.scripts.runs import answer_of, run_of
from storewright.core.scripts.work import OnlyRead, Script


@implements(routes.RUN_SCRIPT)
async def run_script(call: Call, body: RunScriptBody) -> ScriptRun:
    change = ChangeSet.of(call.caller, body)
    if body.dry_run:
        run_id, run = await run_of(call, body, change)
        answer = answer_of(run)
        answer["dryRun"] = True
        answer["reviewId"] = run_id
        if run["total"]:
            answer["review"] = (await overview(Scripted.of(call, change.space, run)))["lines"]
        return answer
    if (body.read_only or not call.caller.can_write_in(body.env)) and not body.review_id:
        # It need not wait for a job that holds the live site.
        return answer_of((await run_of(call, body, change))[1])
    try:
        return await perform(call, Script, body)
    except OnlyRead as read:
        return read.answer
