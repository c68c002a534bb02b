"""The job that writes a schema, and then carries its entries and templates along.

The schema goes first, so whoever edits an entry meanwhile is held to the new fields. Each document is
converted from what it holds when its turn comes, and no edit is lost.
"""

import time
from dataclasses import replace
from typing import Self

from storewright.api.contracts import schemas as routes
from storewright.api.contracts.documents import WrittenDocument
from storewright.api.contracts.schemas import ChangeSchemaBody
from storewright.content.documents.paths import DocPath
from storewright.content.guards.validation import NO_LONGER_DECLARED
from storewright.content.schemas.migration import Migration
from storewright.content.schemas.renames import Renames
from storewright.core.calls import Call, implements
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import authorise
from storewright.core.commits.rehearsed import keep_for_review
from storewright.core.documents.staging import check_rev, stage_edit
from storewright.core.jobs.batches import concerns_one_family, in_order
from storewright.core.jobs.resuming import finish_all
from storewright.core.jobs.starting import perform
from storewright.core.jobs.tally import Tally
from storewright.core.jobs.work import B, Family, Plan, Staged, W, Work
from storewright.core.journal.change_set import ChangeSet
from storewright.core.journal.reading import find_revision, time_of
from storewright.core.journal.records import Carrying
from storewright.core.schemas.entries import AT_ONCE, Entries, fields_with
from storewright.core.schemas.naming import Namers
from storewright.errors import ApiError
from storewright.jsontext import Json, size_of

_ATTEMPTS = 4
_DOUBTS_SHOWN = 12
_PATHS_SHOWN = 20
# A card's review is one record.
_REVIEWED_DOCUMENTS = 600
_REVIEWED_BYTES = 2 * 1024 * 1024
# Instances' clocks differ a little.
_CLOCK_SECONDS = 5


@implements(routes.CHANGE_SCHEMA)
async def change_schema(call: Call, body: ChangeSchemaBody) -> WrittenDocument:
    return await perform_replanning(call, SchemaChange, body)


async def perform_replanning(call: Call, kind: type[Work[B, W]], body: B) -> W:
    """Performs the work, and plans it again if its staging finds the plan `outdated`."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return await perform(call, kind, body)
        except ApiError as error:
            if not error.details.get("outdatedPlan"):
                raise
    return await perform(call, kind, body)


class SchemaChange(Work[ChangeSchemaBody, WrittenDocument]):
    """Its plan has each document's revision. Its facts have the old fields, and the schema's new values."""

    kind = "schema"
    body_type = ChangeSchemaBody

    @classmethod
    async def of(cls, call: Call, body: ChangeSchemaBody) -> Self:
        return cls(call, body, ChangeSet.of(call.caller, body))

    async def plan(self) -> Plan:
        call = self.call
        if self.change.job is None:
            await finish_all(call, self.body.store_id, self.body.env)
        began = time.time() - _CLOCK_SECONDS
        trial = Draft(call.documents, self.change, call.catalogues)
        schema = await trial.path(self.body.path)
        if schema.folder != "schemas":
            raise ApiError("invalid", f'{schema} is no schema. Give a path such as "schemas/products".')
        await check_rev(trial, schema, self.body.rev)
        stored = await trial.stored(schema)
        values = (stored or {}) | self.body.values
        warnings: list[str] = []
        await stage_edit(trial, schema, lambda *_: values, warnings, converts=False)
        old = await fields_with(trial, schema, stored)
        renames = Renames.checked(self.body.renames, old, values["fields"])
        if renames.names and stored and stored.get("locked") and values.get("locked"):
            raise ApiError("invalid", f'{schema} is locked. If the person agrees, send "locked": false.')

        saved = await trial.saved()
        entries = Entries(saved, schema, Migration(old, values["fields"], renames))
        namers = Namers(entries)
        namers.refuse_fixed_names()
        followers, doubts = await namers.survey()
        warnings = _without_renamed(warnings, entries.migration)
        documents = {schema: await trial.latest_rev(schema)}
        for path in in_order([*followers, *await entries.changing({})]):
            authorise(self.change, path)
            documents[path] = await saved.only(()).latest_rev(path)
        facts = {"schema": str(schema), "old": old, "values": values, "began": began}
        facts["rev"] = await trial.rev(schema)
        facts["warning"] = " ".join([*warnings, *to_look_at(doubts)])
        plan = Plan(documents, facts)
        await self.adopt(plan)
        if self.change.gate and self.change.gate.keep_as:
            await self._keep_for_review(plan)
        return plan

    async def _keep_for_review(self, plan: Plan) -> None:
        paths = list(plan.documents)[:_REVIEWED_DOCUMENTS]
        draft = Draft(self.call.documents, self.change, self.call.catalogues)
        draft.is_rehearsal = True
        for start in range(0, len(paths), AT_ONCE):
            some = paths[start : start + AT_ONCE]
            await draft.prepare(some)
            await self.stage(draft, plan, [some])
            if sum(map(size_of, draft.changed.values())) > _REVIEWED_BYTES:
                break
        await keep_for_review(draft)

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        facts = plan.facts
        schema = DocPath.stored(facts["schema"])
        paths = [path for family in families for path in family]
        is_first = schema in paths
        if is_first and not draft.is_rehearsal:
            await draft.guard_everything()
        new = facts["values"]["fields"]
        migration = Migration(facts["old"], new, Renames.checked(self.body.renames, facts["old"], new))
        entries = Entries(await draft.saved(), schema, migration)
        if len(plan.documents) > 1:
            carrying = Carrying(schema=schema.id, keys=migration.top_keys)
            draft.change = replace(draft.change, carries=(carrying,))
        staged = Staged()
        for path in paths:
            if path == schema:
                await self._stage_schema(draft, plan, entries)
            elif (values := await draft.values(path)) is None:
                continue
            elif not path.is_content:
                await draft.stage(path, (await Namers(entries).followed(path, values))[0])
            else:
                earlier = None if is_first else await _before_schema(draft, plan, path)
                if earlier is None:
                    moved, problems = entries.migration.apply(values)
                else:
                    moved, problems = entries.migration.apply_beneath(earlier, values)
                staged.conflicts += [
                    {"path": str(path), "keys": [], "message": each} for each in problems[:1]
                ]
                await draft.stage(path, moved)
        return staged

    async def _stage_schema(self, draft: Draft, plan: Plan, entries: Entries) -> None:
        """Nothing is saved yet, so whatever the plan has missed can still refuse the whole change."""
        schema = entries.schema
        if not draft.is_rehearsal:
            since = plan.facts["began"]
            written = [*await entries.changing({}, since), *(await Namers(entries).survey(since))[0]]
            if (
                await draft.latest_rev(schema) != plan.documents[schema]
                or set(written) - plan.documents.keys()
            ):
                raise outdated("The collection kept changing while it was checked. Nothing was saved.")
        try:
            await stage_edit(draft, schema, lambda *_: plan.facts["values"], [], converts=False)
        except ApiError as error:
            # A job would report such a refusal, and go on without its schema.
            raise (outdated(error.message) if concerns_one_family(error) else error) from None

    def answer(self, tally: Tally) -> WrittenDocument:
        facts = self._facts
        answer = WrittenDocument(path=facts["schema"], rev=facts["rev"], changeId=self.change.id)
        answer["total"] = tally["changed"]
        if others := [each["path"] for each in tally["changes"] if each["path"] != facts["schema"]]:
            answer["alsoWritten"] = others[:_PATHS_SHOWN]
        warnings = [facts["warning"]]
        if tally["conflicting"]:
            left = [f"{each['path']}: {each.get('message')}" for each in tally["conflicts"][:_DOUBTS_SHOWN]]
            warnings.append(f"Mend {tally['conflicting']} that changed while this ran. {' '.join(left)}")
        if warning := " ".join(filter(None, warnings)):
            answer["warning"] = warning
        if not tally["changed"]:
            answer["unchanged"] = True
        return answer

    async def adopt(self, plan: Plan) -> None:
        self._facts = plan.facts


async def _before_schema(draft: Draft, plan: Plan, path: DocPath) -> Json | None:
    """What the document held when the schema was saved; None if it has not been written since."""
    latest = await draft.latest_rev(path)
    if latest == plan.documents[path]:
        return None
    schema = DocPath.stored(plan.facts["schema"])
    # A swap of two like fields leaves the schema as it was.
    is_written = plan.facts["rev"] > plan.documents[schema]
    written = await find_revision(draft, schema, plan.facts["rev"]) if is_written else None
    moment = await time_of(draft, written) if written else plan.facts["began"] + _CLOCK_SECONDS
    for rev in range(latest, plan.documents[path] - 1, -1):
        revision = await find_revision(draft, path, rev)
        if revision and (rev == plan.documents[path] or await time_of(draft, revision) < moment):
            return None if rev == latest else revision["values"] or {}
    return {}


def outdated(message: str) -> ApiError:
    return ApiError("busy", message, outdatedPlan=True)


def _without_renamed(warnings: list[str], migration: Migration) -> list[str]:
    """The warnings, with a field that is only renamed not called one that is no longer declared."""
    kept = [warning for warning in warnings if not warning.startswith(NO_LONGER_DECLARED)]
    gone = [key for key in migration.before if migration.renames.key_after(key) not in migration.after]
    return [*kept, f"{NO_LONGER_DECLARED}{'; '.join(map('.'.join, gone[:_DOUBTS_SHOWN]))}."] if gone else kept


def to_look_at(doubts: list[str]) -> list[str]:
    more = f"; and {len(doubts) - _DOUBTS_SHOWN} more" if len(doubts) > _DOUBTS_SHOWN else ""
    return [f"Look at these: {'; '.join(doubts[:_DOUBTS_SHOWN])}{more}."] if doubts else []
