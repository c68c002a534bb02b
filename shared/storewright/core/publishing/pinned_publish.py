"""Publishes pinned documents, all of them or none, and shows the site that they would make."""

from dataclasses import replace
from typing import Self

from storewright.api.contracts.history import Conflict, Published
from storewright.api.contracts.route import WriteBody
from storewright.content.comparison.headlines import Versions
from storewright.content.documents.diff import three_way
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.commits.draft import Draft
from storewright.core.commits.unpublished import mark_writes, published_base
from storewright.core.jobs.batches import conflict_at, in_order
from storewright.core.jobs.tally import Tally
from storewright.core.jobs.work import Family, Plan, Staged, Work
from storewright.core.journal.change_set import ChangeSet
from storewright.core.past.pins import Pins, load_pins, pinned_versions
from storewright.core.publishing.entry_publish import EntryPublish
from storewright.core.publishing.pinned_merge import merge_pinned
from storewright.core.publishing.proposals import proposed_edition
from storewright.core.space import View
from storewright.errors import ApiError

WAS_PARTLY_LIVE = "Some of it was live already, so that part will not be taken back."
_PARTLY_LIVE = "partlyLive"
_CONFLICT = "conflict"


class PinnedBody(WriteBody):
    # The release or the link.
    owner_id: str
    force: bool = False


def plan_of(pins: Pins) -> Plan:
    return Plan({path: pins[path] for path in in_order(pins)})


class PinnedPublish(Work[PinnedBody, Published]):
    """Its plan has a `Pin` for each document. Its answer refuses any conflict, so all is taken back."""

    kind = "release"
    body_type = PinnedBody

    @classmethod
    async def of(cls, call: Call, body: PinnedBody) -> Self:
        return cls(call, body, replace(ChangeSet.of(call.caller, body, "prod"), publishes=True))

    async def plan(self) -> Plan:
        return plan_of(await load_pins(self.call.documents, self.body.store_id, self.body.owner_id))

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        demo = draft.in_env("demo")
        paths = [path for family in families for path in family]
        await demo.fetch(key(path) for path in paths for key in (demo.space.unpublished, demo.space.document))
        reviewed = await pinned_versions(draft, plan.documents, paths)
        staged = Staged()
        for family in families:
            if purged := [path for path in family if path not in reviewed]:
                conflicts = [
                    Conflict(path=str(path), keys=[], message="It has been purged.") for path in purged
                ]
            else:
                conflicts = await self._stage_family(demo, draft, plan, [reviewed[p] for p in family], staged)
            if conflicts:
                staged.conflicts += conflicts
                staged.flags.add(_CONFLICT)
        return staged

    async def _stage_family(
        self, demo: View, draft: Draft, plan: Plan, family: list[Versions], staged: Staged
    ) -> list[Conflict]:
        reviewed = {each.path: each for each in family}
        entry = await EntryPublish.of(demo, draft, list(reviewed))
        merges = {}
        for path in entry.paths:
            live = entry.comparable(await draft.stored(path))
            if path in reviewed:
                base = await published_base(demo, path)
                merges[path] = await merge_pinned(
                    draft, entry, plan.documents[path], reviewed[path], base, force=self.body.force
                )
            entry.merged(merges[path].values if path in merges else live, live)
        if conflicts := [
            conflict_at(path, each.conflicts) for path, each in merges.items() if each.conflicts
        ]:
            return conflicts
        for path, merged in merges.items():
            await draft.stage(path, merged.values)
            draft.also += await mark_writes(demo, path, merged.base, await demo.stored(path))
            if merged.was_partly_live:
                staged.flags.add(_PARTLY_LIVE)
        await entry.carry_deletion(demo, draft)
        return []

    def answer(self, tally: Tally) -> Published:
        if tally["conflicting"]:
            raise _refusal(tally)
        answer = Published(changes=tally["changes"], total=tally["changed"], conflicts=[])
        if tally["changed"]:
            answer["changeId"] = self.change.id
        if _PARTLY_LIVE in tally["flags"]:
            answer["warning"] = WAS_PARTLY_LIVE
        return answer


class PinnedTrial(PinnedPublish):
    """For a dry run. Its batches do not see each other, so it leaves a clash of addresses to the real run."""

    def answer(self, tally: Tally) -> Published:
        if _CONFLICT in tally["flags"]:
            raise _refusal(tally)
        return Published(changes=tally["changes"], total=tally["changed"], conflicts=tally["conflicts"])


def _refusal(tally: Tally) -> ApiError:
    first = tally["conflicts"][0]
    why = f": {first['message']}" if "message" in first else " has been changed on the live site too."
    more = f" {tally['conflicting'] - 1:,} more document(s) conflict." if tally["conflicting"] > 1 else ""
    return ApiError("conflict", f"{first['path']}{why}{more}", conflicts=tally["conflicts"])


class _PinnedPreview(PinnedPublish):
    """Shows the pinned changes whatever has gone live since, and reads nothing else of the working copy."""

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        paths: list[DocPath] = [path for family in families for path in family]
        for path, before, after in (await pinned_versions(draft, plan.documents, paths)).values():
            await draft.stage(path, three_way(before, await draft.stored(path), after)[0])
        return Staged()


async def pinned_edition(call: Call, store_id: str, owner_id: str, pins: Pins) -> View:
    """The live site with these pins. `call` has every right, since nothing is saved."""
    work = await _PinnedPreview.of(call, PinnedBody.parse({"storeId": store_id, "ownerId": owner_id}))
    return await proposed_edition(work, plan_of(pins))
