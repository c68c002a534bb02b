"""Undo: carries a change set backwards, as a new change set."""

from dataclasses import replace

from storewright.api.contracts import history as routes
from storewright.api.contracts.history import Conflict, UndoBody, Undone
from storewright.content.documents.diff import three_way
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call, implements
from storewright.core.commits.batches import BatchJob, conflict_at
from storewright.core.commits.draft import Draft
from storewright.core.commits.locales import documents_of, share, values_before
from storewright.core.commits.permissions import authorise
from storewright.core.commits.receipts import Receipt
from storewright.core.commits.unpublished import mark_writes, published_base
from storewright.core.history.later_work import LaterWork, Need, keeping, kept_conflict
from storewright.core.journal import (
    ChangeSet,
    Span,
    find_change,
    find_revision,
    header_in,
    revisions_by_path,
    spans_of,
)
from storewright.core.space import View
from storewright.core.stored import document_in
from storewright.jsontext import Json, same
from storewright.storage.records import Write


@implements(routes.UNDO)
async def undo(call: Call, body: UndoBody) -> Undone:
    receipt = Receipt.of(call.caller, body)
    if (earlier := await receipt.earlier_answer(call.view(body), Undone)) is not None:
        return earlier
    header = header_in(await find_change(call.documents, body.store_id, body.undo))
    view = call.view(body, header["env"])
    revisions = await revisions_by_path(call.documents, view.space, body.undo)
    # Each revision of a publish says that it is one.
    first_path = next(iter(revisions))
    first = await find_revision(view, first_path, revisions[first_path][0])
    change = ChangeSet.of(call.caller, body, header["env"])
    change = replace(change, undoes=body.undo, publishes=bool(first and first["published"]))
    # All or nothing: a caller who may restore only part of the change must not leave it half undone.
    for path in revisions:
        authorise(change, path)
    live: set[DocPath] = set()
    later = LaterWork(body.undo, revisions, header["at"], lambda spans, current: _reversed(spans, current)[0])

    async def plan(draft: Draft, family: list[DocPath]) -> list[Conflict]:
        other = draft.in_env("prod" if header["env"] == "demo" else "demo")
        conflicts: list[Conflict] = []
        for path in family:
            spans = await spans_of(draft, path, revisions[path])
            stored = await draft.stored(path)
            restored, keys = _reversed(spans, stored)
            needs = await later.needs(draft, path, restored)
            await draft.stage(path, keeping(path, stored, restored, needs))
            if needs:
                conflicts.append(kept_conflict(path, needs))
            if keys:
                conflicts.append(conflict_at(path, keys))
            if header["env"] == "prod":
                draft.also += await _marks_after_undo(other, path, spans, needs)
            elif path in draft.changed and not draft.is_rehearsal and await _is_live(other, path, spans):
                live.add(path)
        await _reach_newer_locales(draft, family, header["at"])
        return conflicts

    job = BatchJob(call, change, plan)
    outcome = await job.run(revisions, last=await later.removing(view))
    answer = Undone(
        undone=body.undo,
        env=header["env"],
        restored=outcome.reported_changes,
        total=len(outcome.changed),
        conflicts=outcome.reported_conflicts,
    )
    if outcome.changed:
        answer["changeId"] = change.id
    if live:
        answer["live"] = True
    if warning := _warning(bool(outcome.changed), outcome.conflicts, bool(live)):
        answer["warning"] = warning
    return await job.finish(receipt, answer)


def _reversed(spans: list[Span], current: Json | None) -> tuple[Json | None, list[str]]:
    """The values with these spans taken back, and the keys that were changed since and so stay."""
    if spans and same(current, spans[0].before):
        return current, []
    kept: list[str] = []
    for span in reversed(spans):
        current, keys = three_way(span.after, span.before, current)
        kept += keys
    return current, list(dict.fromkeys(kept))


async def _marks_after_undo(demo: View, path: DocPath, spans: list[Span], needs: list[Need]) -> list[Write]:
    """The writes that make what an undone publish took live unpublished in demo again."""
    base = await published_base(demo, path)
    earlier, _ = _reversed([span for span in spans if span.published], base)
    return await mark_writes(demo, path, keeping(path, base, earlier, needs), await demo.stored(path))


async def _is_live(prod: View, path: DocPath, spans: list[Span]) -> bool:
    if not await prod.has_had(path):
        return False
    values = await prod.stored(path)
    return not same(_reversed(spans, values)[0], values)


async def _reach_newer_locales(draft: Draft, family: list[DocPath], changed_at: float) -> None:
    """A translation added since took its general fields from the change, so it gives them back too."""
    for path in family:
        before = await draft.stored(path)
        if path.is_content and path in draft.changed and before is not None:
            others = [other for other in await documents_of(draft, path) if other not in family]
            records = await draft.fetch(map(draft.space.document, others))
            for other, record in zip(others, records, strict=True):
                is_newer = record and document_in(record)["created"] > changed_at
                # One that an undo has brought back since is not new.
                if is_newer and await values_before(draft, other, changed_at) is None:
                    await share(draft, path, other, before)


def _warning(changed: bool, conflicts: list[Conflict], live: bool) -> str:
    notes = []
    if any("message" in conflict for conflict in conflicts):
        notes.append("What is listed in conflicts was left as it is: see its message, or its changed keys.")
    elif conflicts:
        notes.append("What is listed in conflicts has been changed since, and was left as it is.")
    elif not changed:
        notes.append("Nothing was left to restore.")
    if live:
        notes.append(
            "This change is already live. It is undone in demo only; publish to take it off the site."
        )
    return " ".join(notes)
