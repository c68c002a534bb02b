"""Takes an ended release out of the working copy, where the next publish would put it live again."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self, TypedDict

from storewright.api.contracts.route import WriteBody, Written
from storewright.content.documents.diff import three_way
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.commits.draft import Draft
from storewright.core.history.later_work import LaterWork, keeping
from storewright.core.jobs.batches import in_order
from storewright.core.jobs.tally import Tally
from storewright.core.jobs.work import Family, Plan, Staged, Work
from storewright.core.journal.change_set import ChangeSet
from storewright.core.journal.reading import Span, revisions_by_path, spans_of
from storewright.core.journal.records import revision_key
from storewright.core.past.pins import Pin, load_pins, pinned_versions
from storewright.core.publishing.releases.records import releases_of
from storewright.core.space import View
from storewright.frozen import frozen
from storewright.jsontext import Json


class DiscardBody(WriteBody):
    # The release's change to the live site.
    published: str


class _Ended(TypedDict):
    # That change's revisions of the live document.
    revisions: list[int]
    # The document in the releases that are still to come.
    awaited: list[Pin]


@dataclass
class Discard(Work[DiscardBody, Written]):
    """Its plan has an `_Ended` for each document."""

    kind = "discard"
    body_type = DiscardBody

    @classmethod
    async def of(cls, call: Call, body: DiscardBody) -> Self:
        change = replace(ChangeSet.of(call.caller, body, "demo"), restores=True)
        return cls(call, body, change.titled("Took out of the working copy what ended:", body.published))

    async def plan(self) -> Plan:
        documents = self.call.documents
        store_id = self.body.store_id
        prod = self.call.view(self.body, "prod")
        revisions = await revisions_by_path(documents, prod.space, self.body.published)
        ended = {path: _Ended(revisions=numbers, awaited=[]) for path, numbers in revisions.items()}
        for release in await releases_of(documents, store_id):
            if release["status"] in ("scheduled", "publishing"):
                pins = await load_pins(documents, store_id, release["id"])
                for path in pins.keys() & ended.keys():
                    ended[path]["awaited"].append(pins[path])
        removing = await self._other_work(ended).removing(prod)
        return Plan({path: ended[path] for path in in_order(ended, last=removing)})

    def _other_work(self, ended: Mapping[DocPath, _Ended]) -> "_OtherWork":
        revisions = {path: each["revisions"] for path, each in ended.items()}
        return _OtherWork(self.body.published, revisions, 0, _without, ended)

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        other_work = self._other_work(plan.documents)
        paths = [path for family in families for path in family]
        prod = draft.in_env("prod")
        await prod.fetch(
            key
            for path in paths
            for key in (
                prod.space.document(path),
                revision_key(prod.space, path, other_work.revisions[path][0] - 1),
                revision_key(prod.space, path, other_work.revisions[path][-1]),
            )
        )
        for path in paths:
            left = await _left_of(draft, prod, path, plan.documents[path])
            needs = await other_work.needs(draft, path, left)
            await draft.stage(path, keeping(path, await draft.stored(path), left, needs))
        return Staged()

    def answer(self, tally: Tally) -> Written:
        return Written()


@frozen
class _OtherWork(LaterWork):
    """Whatever the working copy has beside the release, and the live site lacks."""

    ended: Mapping[DocPath, _Ended]

    async def remaining(self, view: View, path: DocPath) -> Json | None:
        if path not in self.ended:
            return await view.stored(path)
        return await _left_of(view, view.in_env("prod"), path, self.ended[path])

    async def as_before(self, view: View, path: DocPath) -> Json | None:
        return await view.in_env("prod").stored(path)


async def _left_of(demo: View, prod: View, path: DocPath, ended: _Ended) -> Json | None:
    """The working copy's document without the release, but for what is still live or is scheduled again."""
    spans = await spans_of(prod, path, ended["revisions"])
    stored = await demo.stored(path)
    live = await prod.stored(path)
    kept = [(_without(spans, live), live)]
    for pin in ended["awaited"]:
        pinned = await pinned_versions(prod, {path: pin}, [path])
        kept += [(each.before, each.after) for each in pinned.values()]
    left = _without(spans, stored)
    for before, after in kept:
        # Only so much of it as the working copy has: its owner may have taken it out.
        lacking, _ = three_way(after, before, stored)
        left, _ = three_way(lacking, stored, left)
    return left


def _without(spans: list[Span], values: Json | None) -> Json | None:
    """Keys that have been changed since stay as they are."""
    for span in reversed(spans):
        values, _ = three_way(span.after, span.before, values)
    return values
