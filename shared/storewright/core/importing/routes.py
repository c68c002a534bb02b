"""The routes that open an import, save its steps, and read what it found."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from storewright.api.contracts import importing as routes
from storewright.api.contracts.importing import (
    Findings,
    FindingsPage,
    ImportProgress,
    ImportStep,
    OpenImportBody,
    ReadFindingsBody,
    SaveStepsBody,
    Tally,
    WantedCollection,
)
from storewright.api.cursors import Cursors
from storewright.core.calls import Call, implements
from storewright.core.commerce.orders import release_lapsed
from storewright.core.commits.commit import commit, commit_request
from storewright.core.commits.draft import Draft
from storewright.core.due.records import due_put
from storewright.core.importing.records import (
    IDLE_SECONDS,
    IMPORT,
    Asked,
    RunningImport,
    State,
    asked_of,
    ended_import,
    findings_of,
    moved,
    own_job,
    progress_of,
)
from storewright.core.importing.steps import STEP_FAULTS, setup_keys, staged_steps, stocked_envs
from storewright.core.importing.structure import staged_structure, structure_keys
from storewright.core.jobs.records import Job, job_id_for, job_in, job_key, job_put, new_job
from storewright.core.journal.change_set import ChangeSet
from storewright.errors import ApiError
from storewright.storage.records import Position, get

# Fewer changed entries are as quickly caught up with from the log.
_ENTRIES_A_SNAPSHOT = 1000
_BATCHES_A_PAGE = 20
_log = logging.getLogger(__name__)


@implements(routes.OPEN_IMPORT)
async def open_import(call: Call, body: OpenImportBody) -> ImportProgress:
    request = (call.caller.subject, body.env, body.source, body.source_path, body.options, body.dry_run)
    job_id = job_id_for(IMPORT, *request)
    key = job_key(body.store_id, job_id)
    if body.has_stock and not body.dry_run:
        # Otherwise goods that were due back before these counts would be added to them afterwards.
        for env in stocked_envs(call.caller, body.env):
            await release_lapsed(call.view(body, env))

    async def plan(draft: Draft) -> ImportProgress:
        record, *_ = await draft.fetch([key, *setup_keys(draft), *structure_keys(draft, body.collections)])
        await draft.root()
        earlier = job_in(record) if record else None
        if body.nonce:
            if earlier is None or earlier["nonce"] != body.nonce:
                raise ended_import()
            return progress_of(earlier)
        # What an earlier dry run counted may no longer hold.
        if earlier and earlier["status"] == "running" and not body.dry_run:
            return progress_of(earlier)
        # A dry run is refused whatever the import would be.
        structure = await staged_structure(draft, body.collections, body.menu)
        if not body.dry_run:
            draft.changed = structure
        job = _new_import(job_id, draft, body)
        draft.also.append(job_put(job, record))
        draft.also.append(
            due_put(IMPORT, body.store_id, time.time() + IDLE_SECONDS, {"id": job_id, "nonce": job["nonce"]})
        )
        return {**progress_of(job), "alsoWritten": list(map(str, draft.changed))}

    return await commit_request(call, body, plan, IMPORT)


def _new_import(job_id: str, draft: Draft, body: OpenImportBody) -> Job:
    asked = Asked(
        path=body.source_path,
        options=body.options,
        isDry=body.dry_run,
        assumed=[each.model_dump(by_alias=True) for each in body.collections] if body.dry_run else [],
        ticket=body.model_dump(mode="json", by_alias=True, include={"read", "earlier_changes", "gate"}),
    )
    nothing = Tally(created=0, updated=0, unchanged=0, filesCopied=0)
    state = State(tally=nothing, hasWritten=bool(draft.changed), hasFindings=False)
    return moved(new_job(job_id, IMPORT, draft.change, dict(asked), body.total), 0, state)


@implements(routes.SAVE_STEPS)
async def save_steps(call: Call, body: SaveStepsBody) -> ImportProgress:
    progress = await _saved_start(call, body, body.steps)
    tally = progress["tally"]
    has_just_ended = progress["status"] == "done" and "alsoWritten" in progress
    if (
        has_just_ended
        and progress["hasWritten"]
        and tally["created"] + tally["updated"] >= _ENTRIES_A_SNAPSHOT
    ):
        try:
            await call.catalogues.save_snapshot(call.view(body).space)
        except ApiError as error:
            # The import is saved, and the tick makes a snapshot in any case.
            _log.warning("No snapshot after an import: %s", error.message)
    return progress


async def _saved_start(call: Call, body: SaveStepsBody, steps: Sequence[ImportStep]) -> ImportProgress:
    """Saves the steps or, if the commit as a whole refuses them, as many of the first as it takes."""
    while True:
        try:
            return await _saved(call, body, steps)
        except ApiError as error:
            if error.code not in STEP_FAULTS or (len(steps) == 1 and steps[0].fault):
                raise
            if len(steps) > 1:
                steps = steps[: len(steps) // 2]
            else:
                steps = [steps[0].model_copy(update={"fault": error.message})]


async def _saved(call: Call, body: SaveStepsBody, steps: Sequence[ImportStep]) -> ImportProgress:
    async def plan(draft: Draft) -> ImportProgress:
        await draft.fetch([job_key(body.store_id, body.job_id), *setup_keys(draft)])
        running = await RunningImport.of(draft, body)
        job = running.job
        if job["status"] != "running" or job["done"] != body.start:
            return progress_of(job)
        asked = asked_of(job)
        assumed = [WantedCollection.parse(each) for each in asked["assumed"]]
        staged = await staged_steps(draft, call.hosts, steps, assumed)
        if not asked["isDry"]:
            draft.changed = staged.changed
            draft.also += staged.counters
        return running.advance(staged.taken, staged.tally, staged.findings)

    return await commit(call, ChangeSet.of(call.caller, body), plan, queue=IMPORT)


@implements(routes.READ_FINDINGS)
async def read_findings(call: Call, body: ReadFindingsBody) -> FindingsPage:
    job = own_job(await get(call.documents, job_key(body.store_id, body.job_id)), call.caller, body)
    cursors = Cursors("findings", body.nonce)
    query = replace(findings_of(job), limit=_BATCHES_A_PAGE)
    if body.cursor:
        query = replace(query, after=Position("", cursors.place(body.cursor, 1)[0]))
    records = await call.documents.query(query)
    page = FindingsPage(batches=[cast(Findings, record.data) for record in records])
    if len(records) == query.limit:
        page["cursor"] = cursors.at(records[-1].key.id)
    return page
