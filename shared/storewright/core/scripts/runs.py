"""Runs a script over one moment of its store, and keeps what it wrote."""

from contextlib import closing

from storewright.api.contracts.scripts import RunScriptBody, ScriptRun
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.commits.kept_writes import KeptRun, Pages, find_run, missing_run, run_id_of, run_put
from storewright.core.comparison.reader import overview
from storewright.core.comparison.scripted import Scripted
from storewright.core.journal.change_set import ChangeSet
from storewright.core.scripts.operations import Operations
from storewright.core.scripts.running import Running, slot
from storewright.core.scripts.workspace import Workspace
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.storage.records import Contended

# The `reviewId` of a dry run that wrote nothing, and so kept nothing.
WROTE_NOTHING = "wrote-nothing"
NOTHING_CHANGED = "Nothing was changed."


async def run_of(call: Call, body: RunScriptBody, change: ChangeSet) -> tuple[str, KeptRun]:
    """The run that the request names, or else a new one, with its id."""
    space = change.space
    subject = call.caller.subject
    script = digest(body.code, body.input)
    if body.review_id and body.review_id != WROTE_NOTHING:
        if (kept := await find_run(call.documents, space, body.review_id, subject)) is None:
            raise missing_run()
        if kept["script"] != script:
            raise ApiError("conflict", 'This "reviewId" is of other code or input. Nothing was changed.')
        return body.review_id, kept
    run_id = run_id_of(space.env, new_id("run"))
    if body.dry_run and body.idempotency_key:
        # A turn that is resumed after a kill then comes to the same writes, not to new ones on top of them.
        run_id = run_id_of(space.env, digest(subject, body.idempotency_key, script)[:32])
        if kept := await find_run(call.documents, space, run_id, subject):
            return run_id, kept
    run = await _run(call, body, change, script)
    if not run["total"]:
        return WROTE_NOTHING, run
    run["summary"] = (await overview(Scripted.of(call, space, run)))["summary"]
    try:
        await call.documents.commit([run_put(space, run_id, run)])
    except Contended:
        return await run_of(call, body, change)
    return run_id, run


async def _run(call: Call, body: RunScriptBody, change: ChangeSet, script: str) -> KeptRun:
    space = change.space
    pages = Pages.new(call.documents, space)
    async with slot(call, space.store_id):
        with closing(Workspace(call.documents, await call.catalogues.open(space, "live"))) as workspace:
            await workspace.view().root()
            operations = Operations(call, change, workspace, _why_no_writes(body))
            return KeptRun(
                subject=call.caller.subject,
                script=script,
                outcome=await Running(body.code, operations).finish(body.input),
                summary=NOTHING_CHANGED,
                total=workspace.total,
                pages=pages.name,
                firsts=await pages.save(workspace.writes()),
                schemas=await _schemas_relied_on(workspace),
            )


def _why_no_writes(body: RunScriptBody) -> ApiError | None:
    if body.read_only:
        return ApiError("forbidden", "This is read-only. Use dryRun to say what you would change.")
    if body.review_id == WROTE_NOTHING:
        return ApiError("conflict", "Its dry run wrote nothing, so it may only read. Run it again.")
    return None


async def _schemas_relied_on(workspace: Workspace) -> dict[str, int]:
    folders = [DocPath(folder, "") for folder in workspace.written_folders()]
    schemas = {DocPath("schemas", folder.collection) for folder in folders if folder.is_content}
    moment = workspace.moment_view()
    return {str(path): await moment.latest_rev(path) for path in schemas if not workspace.is_written(path)}


def answer_of(run: KeptRun) -> ScriptRun:
    outcome = run["outcome"]
    answer = ScriptRun(
        result=outcome["result"], logs=outcome["logs"], summary=run["summary"], total=run["total"]
    )
    if outcome["warnings"]:
        answer["warning"] = " ".join(outcome["warnings"])
    return answer
