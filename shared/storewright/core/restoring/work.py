"""The two jobs that go back: one restores the working copy, and one rolls the live site back."""

import time
from abc import abstractmethod
from dataclasses import replace
from typing import Self, TypeVar

from storewright.api.contracts.history import Conflict
from storewright.api.contracts.restoring import LIVE, START, GoBackBody, RestoreBody, Restored, RollBackBody
from storewright.content.documents.diff import three_way
from storewright.content.documents.moments import moment_of
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.commits.draft import Draft
from storewright.core.commits.entry_deletion import remained_at
from storewright.core.commits.permissions import authorise
from storewright.core.commits.unpublished import mark_writes, published_base
from storewright.core.comparison.going_back import outdated_review, review_id_of
from storewright.core.jobs.resuming import finish_all
from storewright.core.jobs.tally import Tally
from storewright.core.jobs.work import Family, Plan, Staged, Work
from storewright.core.journal.change_set import ChangeSet
from storewright.core.journal.reading import find_header, read_revisions
from storewright.core.past.way_back import Step, values_of, way_back
from storewright.core.publishing.entry_publish import unhiding
from storewright.core.space import View
from storewright.jsontext import Json, same

B = TypeVar("B", bound=GoBackBody)

LOST = "lost"
_EDITED = "edited"
_NOTES = {
    LOST: "What has been purged cannot come back.",
    _EDITED: "What was edited while this ran is left as it is; run it again to put that back too.",
}


class _GoBack(Work[B, Restored]):
    """Its plan has a `Step` for each document."""

    async def plan(self) -> Plan:
        space = self.change.space
        if self.change.job is None:
            await finish_all(self.call, space.store_id)
        began = time.time()
        way = await way_back(self.call, space, self.body.to)
        if self.body.review_id and self.body.review_id != review_id_of(way, self.body.to):
            raise outdated_review()
        # All or nothing: a part of an earlier state is no state that the store ever had.
        for path, step in way.steps.items():
            if step.differs:
                authorise(replace(self.change, publishes=False) if step.has_direct else self.change, path)
        return Plan(dict(way.steps), {"source": way.source, "began": began})

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        draft.is_verbatim = True
        steps = {path: Step(*plan.documents[path]) for family in families for path in family}
        source = draft.in_env(plan.facts["source"])
        found = await read_revisions(source, [(path, step.then) for path, step in steps.items()])
        revisions = dict(zip(steps, found, strict=True))
        staged = Staged()
        wanted: dict[DocPath, Json | None] = {}
        for family in families:
            if not draft.is_rehearsal and await _was_edited(draft, family, steps, plan.facts["began"]):
                staged.flags.add(_EDITED)
                message = "It was edited while this ran, and is left as it is."
                staged.conflicts += [{"path": str(path), "keys": [], "message": message} for path in family]
                continue
            for path in family:
                wanted[path] = values_of(revisions[path])
                if steps[path].is_lost:
                    staged.flags.add(LOST)
                    staged.conflicts.append(lost_conflict(path))
                if steps[path].unhides:
                    draft.also += await unhiding(draft, path)
                elif steps[path].unhides is False:
                    staged.conflicts.append(hidden_conflict(path))
                if steps[path].differs:
                    await draft.stage(path, wanted[path])
                if wanted[path] is None:
                    draft.entry_remains[path] = remained_at(revisions[path])
        if not draft.is_rehearsal:
            await self._move_bases(draft, source, steps, wanted)
        return staged

    @abstractmethod
    async def _move_bases(
        self, draft: Draft, source: View, steps: dict[DocPath, Step], wanted: dict[DocPath, Json | None]
    ) -> None:
        """Stages what this does to the marks that say what is unpublished."""

    def answer(self, tally: Tally) -> Restored:
        answer = Restored(
            to=self.body.to, changes=tally["changes"], total=tally["changed"], conflicts=tally["conflicts"]
        )
        if tally["changed"]:
            answer["changeId"] = self.change.id
        if tally["conflicting"]:
            answer["warning"] = warning_of(tally["conflicting"], tally["flags"])
        elif not tally["changed"]:
            answer["warning"] = "Nothing differed, so nothing was changed."
        return answer


class Restore(_GoBack[RestoreBody]):
    kind = "restore"
    body_type = RestoreBody

    @classmethod
    async def of(cls, call: Call, body: RestoreBody) -> Self:
        change = replace(ChangeSet.of(call.caller, body, "demo"), restores=True)
        view = call.view(body, "demo")
        if body.to == LIVE:
            change = change.titled("Restored to what is live")
        elif body.to == START:
            change = change.titled("Restored to how the store was made")
        elif await find_header(view, body.to):
            change = change.titled("Restored to just after", body.to)
        elif moment := moment_of(body.to, await view.time_zone()):
            change = change.titled(f"Restored to {moment.day} {moment:%B %Y, %H:%M}")
        return cls(call, body, change)

    async def _move_bases(
        self, draft: Draft, source: View, steps: dict[DocPath, Step], wanted: dict[DocPath, Json | None]
    ) -> None:
        if source.space.env == "demo":
            return
        await source.fetch(
            key(path) for path in wanted for key in (source.space.document, source.space.deletion)
        )
        for path, values in wanted.items():
            # Otherwise it has been published or edited live since, which has left its base right.
            if await source.latest_rev(path) != steps[path].then:
                continue
            if deletion := await source.deletion(path):
                draft.entry_remains[path] = deletion.get("entryRemains", False)
            if path in draft.changed:
                draft.bases[path] = values
            else:
                draft.also += await mark_writes(draft, path, values, values)


class RollBack(_GoBack[RollBackBody]):
    kind = "rollback"
    body_type = RollBackBody

    @classmethod
    async def of(cls, call: Call, body: RollBackBody) -> Self:
        change = replace(ChangeSet.of(call.caller, body, "prod"), publishes=True, restores=True)
        if body.to == START:
            return cls(call, body, change.titled("Rolled the live site back to how the store was made"))
        return cls(call, body, change.titled("Rolled the live site back to", body.to))

    async def _move_bases(
        self, draft: Draft, source: View, steps: dict[DocPath, Step], wanted: dict[DocPath, Json | None]
    ) -> None:
        demo = draft.in_env("demo")
        await demo.fetch(
            key(path) for path in wanted for key in (demo.space.unpublished, demo.space.document)
        )
        for path, values in wanted.items():
            base = await published_base(demo, path)
            # A base differs from the live values where those were edited directly. Such an edit that
            # the edition has too stays out of the base, so that the next publish leaves it alone.
            earlier, _ = three_way(await draft.stored(path), base, values)
            if not same(earlier, base):
                draft.also += await mark_writes(demo, path, earlier, await demo.stored(path))


async def _was_edited(draft: Draft, family: Family, steps: dict[DocPath, Step], since: float) -> bool:
    """Whether any of the entry's documents has changed since the plan. An entry goes back whole, or not."""
    for path in family:
        if await draft.latest_rev(path) != steps[path].now:
            return True
    if not family[0].is_content or draft.space.env == "prod":
        return False
    others = {family[0].in_locale(locale) for locale in await draft.locales()} - set(family)
    documents = [await draft.document(path) for path in others]
    return any(document and document.get("updated", 0) > since for document in documents)


def lost_conflict(path: DocPath) -> Conflict:
    return {"path": str(path), "keys": [], "message": "It has been purged, and cannot come back."}


def hidden_conflict(path: DocPath) -> Conflict:
    message = "It was added and deleted since, which hides its translations. Undo its deletion to show them."
    return {"path": str(path), "keys": [], "message": message}


def warning_of(conflicting: int, flags: list[str]) -> str:
    notes = [_NOTES[flag] for flag in flags]
    return " ".join([f"{conflicting} document(s) are not as they were then; see conflicts.", *notes])
