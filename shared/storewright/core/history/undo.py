"""Undo: carries a change set backwards, as a new change set."""

from dataclasses import dataclass, replace
from typing import Self

from storewright.api.contracts import history as routes
from storewright.api.contracts.history import UndoBody, Undone, UndoOutcome
from storewright.content.documents.diff import three_way
from storewright.content.documents.paths import BRIEF, DocPath
from storewright.core.calls import Call, implements
from storewright.core.commits.draft import Draft
from storewright.core.commits.entry_deletion import remained_at
from storewright.core.commits.locales import documents_of, share, values_before
from storewright.core.commits.permissions import authorise
from storewright.core.commits.unpublished import mark_writes, published_base
from storewright.core.history.earlier_formats import index_headers
from storewright.core.history.later_work import LaterWork, Need, keeping, kept_conflict
from storewright.core.history.undo_notes import standing_of, undo_noted
from storewright.core.jobs.batches import conflict_at, in_order
from storewright.core.jobs.records import running_jobs
from storewright.core.jobs.resuming import outwait
from storewright.core.jobs.starting import perform
from storewright.core.jobs.stopping import stop
from storewright.core.jobs.tally import Tally
from storewright.core.jobs.work import Family, Plan, Staged, Work, is_run_by_core
from storewright.core.journal.change_set import ChangeSet
from storewright.core.journal.reading import (
    Span,
    find_change,
    find_revision,
    read_revisions,
    revisions_by_path,
    spans_of,
)
from storewright.core.journal.records import header_in, revision_in, revision_key, revisions_of
from storewright.core.past.moments import is_all_since
from storewright.core.space import View
from storewright.core.stored import document_in
from storewright.jsontext import Json, same
from storewright.storage.records import Write

_LIVE = "live"
_ALREADY = "already"


@implements(routes.UNDO)
async def undo(call: Call, body: UndoBody) -> Undone:
    if not (body.gate and body.gate.rehearsal) and not body.replay_only:
        await _end_jobs_of(call, body)
    answer = await perform(call, Undo, body)
    if conflicts := answer["conflicts"]:
        from storewright.core.comparison.conflict_words import conflicts_in_words

        view = call.view(body, answer["env"])
        answer["conflictsInWords"] = await conflicts_in_words(
            call, view, conflicts, "It has been changed since"
        )
    return answer


async def _end_jobs_of(call: Call, body: UndoBody) -> None:
    """A change that is still being written would go on after its undo."""
    for job in await running_jobs(call.documents, body.store_id, body.undo):
        if is_run_by_core(job["kind"]):
            await outwait(call, body.store_id, job["id"])
        else:
            call.caller.require("content.write", f"Undoing an unfinished {job['kind']}")
            call.caller.require_in(job["env"])
            await stop(call, job)


@dataclass
class Undo(Work[UndoBody, Undone]):
    """Its plan has the undone change's revisions of each document."""

    kind = "undo"
    body_type = UndoBody

    # When the undone change began.
    since: float

    @classmethod
    async def of(cls, call: Call, body: UndoBody) -> Self:
        header = header_in(await find_change(call.documents, body.store_id, body.undo))
        change = ChangeSet.of(call.caller, body, header["env"])
        # Each revision of a publish says that it is one.
        first = await call.documents.query(replace(revisions_of(change.space, body.undo), limit=1))
        publishes = any(revision_in(record)["published"] for record in first)
        return cls(call, body, replace(change, undoes=body.undo, publishes=publishes), header["at"])

    async def plan(self) -> Plan:
        space = self.change.space
        await index_headers(self.call.documents, space.store_id)
        if (await standing_of(View(self.call.documents, space), self.body.undo)).undone == "wholly":
            # Someone may have written the same values again since, and those are not this change's.
            return Plan({}, {_ALREADY: True})
        revisions = await revisions_by_path(self.call.documents, space, self.body.undo)
        # All or nothing: a caller who may restore only part of the change must not leave it half undone.
        for path in revisions:
            authorise(self.change, path)
        removing = await self._later_work(revisions).removing(View(self.call.documents, space))
        facts = {"isLast": await is_all_since(self.call.documents, space, self.body.undo, self.since)}
        return Plan({path: revisions[path] for path in in_order(revisions, last=removing)}, facts)

    def _later_work(self, revisions: dict[DocPath, list[int]]) -> LaterWork:
        return LaterWork(self.body.undo, revisions, self.since, lambda spans, now: _reversed(spans, now)[0])

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        revisions: dict[DocPath, list[int]] = plan.documents
        later = self._later_work(revisions)
        is_live = draft.space.env == "prod"
        other = draft.in_env("demo" if is_live else "prod")
        paths = [path for family in families for path in family]
        await draft.fetch(
            revision_key(draft.space, path, rev)
            for path in paths
            for rev in (revisions[path][0] - 1, revisions[path][-1])
        )
        if not draft.is_rehearsal:
            beside = other.space.unpublished if is_live else other.space.deletion
            await other.fetch(key(path) for path in paths for key in (other.space.document, beside))
        if is_live:
            await _fetch_last_steps(other, paths)
        # With nothing written since, this gives back a state that the store had.
        draft.is_verbatim = plan.facts.get("isLast", False) and all(
            [await draft.latest_rev(path) == revisions[path][-1] for path in paths]
        )
        staged = Staged(flags={_ALREADY} & plan.facts.keys())
        for family in families:
            for path in family:
                spans = await spans_of(draft, path, revisions[path])
                stored = await draft.stored(path)
                if path == BRIEF:
                    # The first note made the document, and undoing it must leave the notes added since.
                    spans = [replace(span, before=span.before or {"notes": {}}) for span in spans]
                restored, keys = _reversed(spans, stored)
                needs = await later.needs(draft, path, restored)
                await draft.stage(path, keeping(path, stored, restored, needs))
                if draft.is_verbatim and restored is None:
                    before = await find_revision(draft, path, revisions[path][0] - 1)
                    draft.entry_remains[path] = remained_at(before)
                if needs:
                    staged.conflicts.append(kept_conflict(path, needs))
                if keys:
                    staged.conflicts.append(conflict_at(path, keys))
                if is_live:
                    draft.also += await _marks_after_undo(other, path, spans, needs)
                elif path in draft.changed and not draft.is_rehearsal and await _is_live(other, path, spans):
                    staged.flags.add(_LIVE)
            await _reach_newer_locales(draft, family, self.since)
        # In demo a job's batches stay if it is stopped. On prod they are taken back.
        if self.change.job and not is_live and draft.changed:
            draft.also += await undo_noted(draft, self.body.undo, self.change, whole=False)
        return staged

    async def closing(self, view: View, tally: Tally) -> list[Write]:
        if not tally["changed"]:
            return []
        return await undo_noted(view, self.body.undo, self.change, whole=not tally["conflicting"])

    def answer(self, tally: Tally) -> Undone:
        outcome, summary = _outcome(tally)
        answer = Undone(
            outcome=outcome,
            summary=summary,
            env=self.change.space.env,
            restored=tally["changes"],
            total=tally["changed"],
            conflicts=tally["conflicts"],
        )
        if outcome != "blocked":
            answer["undone"] = self.body.undo
        if tally["changed"]:
            answer["changeId"] = self.change.id
        if _LIVE in tally["flags"]:
            answer["live"] = True
        if warning := _warning(tally):
            answer["warning"] = warning
        return answer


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


async def _fetch_last_steps(demo: View, paths: list[DocPath]) -> None:
    """A mark that comes back names its changes, which as a rule these revisions tell."""
    space = demo.space
    await demo.fetch(key(path) for path in paths for key in (space.document, space.deletion))
    await read_revisions(
        demo, [(path, await demo.latest_rev(path) - back) for path in paths for back in (0, 1)]
    )


def _outcome(tally: Tally) -> tuple[UndoOutcome, str]:
    restored = f"{_documents(tally['changed'])} restored"
    left = f"later work is in the way in {_documents(tally['conflicting'])}"
    if tally["conflicting"] and tally["changed"]:
        return "partly", f"Only partly undone: {restored}, but {left}."
    if tally["conflicting"]:
        return "blocked", f"Nothing was undone: {left}."
    if tally["changed"]:
        return "undone", f"Undone: {restored}."
    if _ALREADY in tally["flags"]:
        return "already", "This change is already undone. Nothing was changed."
    return "already", "Nothing was left to restore."


def _documents(count: int) -> str:
    return f"{count:,} {'document' if count == 1 else 'documents'}"


def _warning(tally: Tally) -> str:
    notes = []
    if tally["refused"]:
        notes.append("What is listed was left as it is.")
    elif tally["conflicting"]:
        notes.append("What is listed has been changed since, and was left as it is.")
    if _LIVE in tally["flags"]:
        notes.append(
            "This change is already live. It is undone in the working copy only; "
            "publish to take it off the site."
        )
    return " ".join(notes)
