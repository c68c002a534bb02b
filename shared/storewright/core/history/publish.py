"""Publishing: merges demo's unpublished changes, three-way, into prod."""

from dataclasses import replace
from typing import Self

from storewright.api.contracts import history as routes
from storewright.api.contracts.history import Conflict, PublishBody, Published, UnpublishedCount
from storewright.api.contracts.route import StoreBody
from storewright.content.documents.diff import three_way
from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.core.calls import Call, implements
from storewright.core.commits.draft import Draft
from storewright.core.commits.unpublished import mark_writes, published_base
from storewright.core.history.dry_runs import dry_run_page
from storewright.core.history.entry_publish import EntryPublish
from storewright.core.history.selection import Carried, latest_point, registry_to_publish, select
from storewright.core.jobs.batches import conflict_at, in_order
from storewright.core.jobs.records import running_jobs
from storewright.core.jobs.resuming import finish_all
from storewright.core.jobs.starting import perform
from storewright.core.jobs.tally import REPORTED, Tally
from storewright.core.jobs.work import Family, Plan, Staged, Work
from storewright.core.journal import ChangeSet, values_at
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Query


@implements(routes.PUBLISH)
async def publish(call: Call, body: PublishBody) -> Published:
    await call.view(body, "demo").root()
    if body.cursor and not body.dry_run:
        raise ApiError(
            "invalid", '"cursor" pages a dry run. Send "dryRun" with it, or leave it out to publish.'
        )
    if not body.dry_run:
        return await perform(call, Publish, body)
    # A dry run saves nothing, so whoever may read may ask for one.
    caller = replace(call.caller, capabilities=call.caller.capabilities | {"publish"})
    return await dry_run_page(await Publish.of(replace(call, caller=caller), body))


@implements(routes.COUNT_UNPUBLISHED)
async def count_unpublished(call: Call, body: StoreBody) -> UnpublishedCount:
    marks = await call.documents.count(Query(call.view(body, "demo").space.shelf("unpublished")))
    # An unfinished edition has moved marks, and nothing on the live site.
    jobs = await running_jobs(call.documents, body.store_id)
    return {"total": max(0, marks + sum(job["state"].get("marksCleared", 0) for job in jobs))}


class Publish(Work[PublishBody, Published]):
    """Its plan has a `Carried` for each document, so what is edited while it runs stays unpublished."""

    kind = "publish"
    body_type = PublishBody

    @classmethod
    async def of(cls, call: Call, body: PublishBody) -> Self:
        return cls(call, body, replace(ChangeSet.of(call.caller, body, "prod"), publishes=True))

    async def plan(self) -> Plan:
        # Half of an undo in the working copy is nothing that anybody meant to publish.
        await finish_all(self.call, self.body.store_id, "demo")
        demo = self.call.view(self.body, "demo")
        selection = await select(demo, demo.in_env("prod"), self.body.paths)
        documents = {path: selection.documents[path] for path in in_order(selection.documents)}
        return Plan(documents, {"rows": selection.rows, "point": selection.point["token"]})

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        demo = draft.in_env("demo")
        locales = await draft.locales()
        paths = {path for family in families for path in family}
        paths |= {path.in_locale(locale) for path in paths if path.is_content for locale in locales}
        await demo.fetch(key(path) for path in paths for key in (demo.space.unpublished, demo.space.document))
        staged = Staged()
        for family in families:
            staged.conflicts += await self._stage_family(demo, draft, plan, family)
        return staged

    async def _stage_family(self, demo: View, draft: Draft, plan: Plan, family: Family) -> list[Conflict]:
        """Stages the whole family or, if any of it conflicts, none."""
        force = self.body.force
        planned = {path: Carried(*plan.documents[path]) for path in family}
        carried: list[tuple[DocPath, Json | None, Json | None]] = []
        conflicts: list[Conflict] = []
        entry = await EntryPublish.of(demo, draft, [path for path in family if planned[path].is_chosen])
        for path in entry.paths:
            base = await published_base(demo, path)
            # One that is not in the plan had nothing unpublished then.
            then = await _values_of(demo, path, planned[path].rev) if path in planned else base
            source = entry.source(path, base, then)
            if path == REGISTRY and plan.facts["rows"] is not None:
                source = registry_to_publish(base, source, set(plan.facts["rows"]))
            was, wanted, live = map(entry.comparable, (base, source, await draft.stored(path)))
            # A conflict keeps the last argument's value.
            if force:
                merged, keys = three_way(was, live, wanted)
            else:
                merged, keys = three_way(was, wanted, live)
            entry.merged(merged, live)
            carried.append((path, source, merged))
            if keys and not force:
                conflicts.append(conflict_at(path, keys))
        if conflicts:
            return conflicts
        for path, source, merged in carried:
            await draft.stage(path, merged)
            draft.also += await mark_writes(demo, path, source, await demo.stored(path))
        await entry.carry_deletion(demo, draft)
        return []

    def answer(self, tally: Tally) -> Published:
        answer = Published(changes=tally["changes"], total=tally["changed"], conflicts=tally["conflicts"])
        if tally["conflicting"]:
            answer["warning"] = _warning(tally)
        if tally["changed"]:
            answer["changeId"] = self.change.id
        return answer

    async def caught_up(self, answer: Published, facts: Json) -> Published:
        """Whoever publishes again means what has been edited since too. It joins the same change."""
        if (await latest_point(self.call.view(self.body, "demo")))["token"] == facts["point"]:
            return answer
        rest = await perform(self.call, Publish, self.body)
        listed = {document["path"] for document in answer["changes"]}
        again = [document for document in rest["changes"] if document["path"] in listed]
        added = [document for document in rest["changes"] if document["path"] not in listed]
        whole = answer | rest
        whole["changes"] = [*answer["changes"], *added][:REPORTED]
        whole["total"] = answer["total"] + rest["total"] - len(again)
        if answer["conflicts"] and "warning" not in rest:
            del whole["warning"]
        return whole


async def _values_of(demo: View, path: DocPath, rev: int | None) -> Json | None:
    if rev is None:
        return None
    document = await demo.document(path)
    return document["values"] if document and document["rev"] == rev else await values_at(demo, path, rev)


def _warning(tally: Tally) -> str:
    notes = []
    if edited := tally["conflicting"] - tally["refused"]:
        notes.append(
            f"{edited} document(s) are not published, because the live site was changed too; "
            "see conflicts. Make demo agree, or publish them with force to overwrite the live values."
        )
    if refused := tally["refused"]:
        notes.append(f"{refused} document(s) are not published; the message of each in conflicts says why.")
    return " ".join(notes)
