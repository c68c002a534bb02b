"""The tick's part in an import: it goes on with one whose runner has died, as whoever started it."""

from functools import partial

from storewright.ai.tools.importing.job import ImportJob
from storewright.ai.tools.importing.options import ImportOptions
from storewright.ai.tools.importing.source import stored_source
from storewright.ai.tools.kit.facilities import Facilities
from storewright.ai.tools.kit.tool import ToolContext
from storewright.api.gate import Gate
from storewright.api.seam import StoreClient, WriteTicket
from storewright.content.comparison.titles import title_of_import
from storewright.core.due.records import Due, due_put
from storewright.core.importing.records import IDLE_SECONDS, IMPORT, asked_of
from storewright.core.jobs.records import KEPT_SECONDS, Job, job_in, job_key, job_put
from storewright.core.jobs.starters import starter_now
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Record, get, retrying
from storewright.web.backend import Backend


async def handle(backend: Backend, due: Due) -> float | None:
    if (record := await _running(backend, due)) is None:
        return None
    job = job_in(record)
    asked = asked_of(job)
    # Nobody waits for a dry run's report, and only the command has its own file.
    path = None if asked["isDry"] else asked["path"]
    idle_at = job["updated"] + (IDLE_SECONDS if path else KEPT_SECONDS)
    if due.now < idle_at and not due.args.get("isTakenOver"):
        return idle_at
    try:
        if path is None:
            raise ApiError("not_found", "Nobody went on with this import for a week.")
        has_ended = await _go_on(backend, job, path, due)
    except ApiError as error:
        if error.status >= 500:
            raise
        await retrying(partial(_fail, backend, due, error))
        return None
    if has_ended:
        return None
    # The next tick need not wait to see whether the last batch was a live runner's.
    await backend.documents.commit([due_put(IMPORT, due.store_id, due.now, due.args | {"isTakenOver": True})])
    return None


async def _go_on(backend: Backend, job: Job, path: str, due: Due) -> bool:
    """Works until the tick's time is up. Tells whether the import has ended."""
    caller = await starter_now(backend.documents, job)

    async def api(route: str, body: Json) -> Json:
        return await backend.core.call(await starter_now(backend.documents, job), route, body)

    asked = asked_of(job)
    given = asked["ticket"]
    ticket = WriteTicket(
        job["changeId"],
        job["via"],
        read=given["read"],
        earlier_changes=given["earlierChanges"],
        gate=Gate.parse(given["gate"]) if given["gate"] else None,
        title=title_of_import(path),
    )
    store = StoreClient(api, job["storeId"], job["env"], ticket)
    ctx = ToolContext(store, caller, Facilities(fetcher=backend.fetcher))
    options = ImportOptions.parse(asked["options"])
    run = await ImportJob.open(ctx, await stored_source(store, path), options, path, job["nonce"])
    await run.run(due.deadline)
    return not run.is_running


async def _running(backend: Backend, due: Due) -> Record | None:
    record = await get(backend.documents, job_key(due.store_id, due.args["id"]))
    if record and (job_in(record)["nonce"], job_in(record)["status"]) == (due.args["nonce"], "running"):
        return record
    return None


async def _fail(backend: Backend, due: Due, error: ApiError) -> None:
    if record := await _running(backend, due):
        failed: Job = {**job_in(record), "status": "failed", "failure": error.body()}
        await backend.documents.commit([job_put(failed, record)])
