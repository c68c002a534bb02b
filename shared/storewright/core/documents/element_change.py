"""The job that writes an element's fields, and then carries the data of its placements along."""

import asyncio
import sqlite3
from typing import Self, cast

from storewright.api.contracts import schemas as routes
from storewright.api.contracts.documents import WrittenDocument
from storewright.api.contracts.schemas import ChangeElementBody
from storewright.content.documents.paths import DocPath
from storewright.content.fields.records import FieldDeclaration
from storewright.content.guards.links import MARKUP_FOLDERS
from storewright.content.guards.uses import Thing
from storewright.content.schemas.placed import ElementMigration
from storewright.core.calls import Call, implements
from storewright.core.catalogue.edition import catalogue_of
from storewright.core.catalogue.tables import values_of
from storewright.core.catalogue.uses import naming
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import authorise
from storewright.core.documents.schema_change import outdated, perform_replanning, to_look_at
from storewright.core.documents.staging import check_rev, stage_edit
from storewright.core.jobs.batches import concerns_one_family, in_order
from storewright.core.jobs.resuming import finish_all
from storewright.core.jobs.tally import Tally
from storewright.core.jobs.work import Family, Plan, Staged, Work
from storewright.core.journal.change_set import ChangeSet
from storewright.core.schemas.entries import AT_ONCE, has_entry_in
from storewright.errors import ApiError
from storewright.jsontext import Json, same

_NAMED = 10


@implements(routes.CHANGE_ELEMENT)
async def change_element(call: Call, body: ChangeElementBody) -> WrittenDocument:
    return await perform_replanning(call, ElementChange, body)


class ElementChange(Work[ChangeElementBody, WrittenDocument]):
    """Its plan has each document's revision. Its facts have the old fields, and the element's new values."""

    kind = "element"
    body_type = ChangeElementBody

    @classmethod
    async def of(cls, call: Call, body: ChangeElementBody) -> Self:
        return cls(call, body, ChangeSet.of(call.caller, body))

    async def plan(self) -> Plan:
        call = self.call
        if self.change.job is None:
            await finish_all(call, self.body.store_id, self.body.env)
        trial = Draft(call.documents, self.change, call.catalogues)
        element = await trial.path(f"elements/{self.body.element_id}")
        if (stored := await trial.stored(element)) is None:
            raise ApiError("not_found", f"{element} does not exist.")
        await check_rev(trial, element, self.body.rev)
        values: Json = stored | {"fields": self.body.fields}
        # The fields must be sound before a migration is made of them. The sample does not fit them yet.
        await stage_edit(trial, element, lambda *_: values | {"sample": {}}, [])

        saved = await trial.saved()
        db = catalogue_of(saved).db
        old = stored.get("fields") or []
        migration = self._migration(db, element, old)
        values, doubts = _followed(element, values, migration)
        documents = {element: await trial.latest_rev(element)}
        for path in in_order(await _changing(db, element, migration)):
            authorise(self.change, path)
            documents[path] = await saved.only(()).latest_rev(path)
        if self.body.renames:
            doubts += _placed_by_name(db, element)
        facts = {"element": str(element), "old": old, "values": values, "rev": await trial.rev(element)}
        plan = Plan(documents, facts | {"warning": " ".join(to_look_at(doubts))})
        await self.adopt(plan)
        return plan

    def _migration(
        self, db: sqlite3.Connection, element: DocPath, old: list[FieldDeclaration]
    ) -> ElementMigration:
        new = cast(list[FieldDeclaration], self.body.fields)
        return ElementMigration(element.id, old, new, self.body.renames, has_entry_in(db))

    async def stage(self, draft: Draft, plan: Plan, families: list[Family]) -> Staged:
        element = DocPath.stored(plan.facts["element"])
        paths = [path for family in families for path in family]
        if element in paths and not draft.is_rehearsal:
            await draft.guard_everything()
        db = catalogue_of(await draft.saved()).db
        migration = self._migration(db, element, plan.facts["old"])
        staged = Staged()
        for path in paths:
            if path == element:
                await _stage_element(draft, plan, element, await _changing(db, element, migration))
            elif (values := await draft.values(path)) is not None:
                moved, problems = migration.document(values)
                staged.conflicts += [
                    {"path": str(path), "keys": [], "message": each} for each in problems[:1]
                ]
                await draft.stage(path, moved)
        return staged

    def answer(self, tally: Tally) -> WrittenDocument:
        facts = self._facts
        answer = WrittenDocument(path=facts["element"], rev=facts["rev"], changeId=self.change.id)
        answer["total"] = tally["changed"]
        left = [f"{each['path']}: {each.get('message')}" for each in tally["conflicts"]]
        if warning := " ".join([facts["warning"], *to_look_at(left)]).strip():
            answer["warning"] = warning
        if not tally["changed"]:
            answer["unchanged"] = True
        return answer

    async def adopt(self, plan: Plan) -> None:
        self._facts = plan.facts


def _followed(element: DocPath, values: Json, migration: ElementMigration) -> tuple[Json, list[str]]:
    """The element with its HTML and its sample under the new fields, and what someone must look at."""
    values, _ = migration.document(values)
    # A sample is only an example, so a value in it that does not fit stops nothing.
    if isinstance(sample := values.get("sample"), dict):
        fitting = [migration.data({key: value}) for key, value in sample.items()]
        values["sample"] = {key: each[key] for each, problems in fitting if not problems for key in each}
    if not values.get("html") or not migration.moves_values:
        return values, []
    html = migration.html(values["html"])
    return values | {"html": html.source}, [f"{element} {doubt}" for doubt in html.doubts]


async def _changing(db: sqlite3.Connection, element: DocPath, migration: ElementMigration) -> list[DocPath]:
    """The other documents whose placements change. Raises if any does not fit."""
    found = []
    misfits = []
    users = set(naming(db, Thing("element", element.id))) - {element} if migration.moves_values else set()
    for count, path in enumerate(sorted(users, key=str)):
        if count % AT_ONCE == 0:
            await asyncio.sleep(0)
        values = values_of(db, path) or {}
        moved, problems = migration.document(values)
        misfits += [f"{path}: {problem}" for problem in problems[:1]]
        if not same(moved, values):
            found.append(path)
    if misfits:
        raise ApiError(
            "invalid",
            f"{element} was not saved: {len(misfits)} document(s) would not fit without a loss. "
            f"{'. '.join(misfits[:_NAMED])}. Change those values first, or add a new field instead.",
        )
    return found


def _placed_by_name(db: sqlite3.Connection, element: DocPath) -> list[str]:
    templates = (path for path in naming(db, Thing("element", element.id)) if path.folder in MARKUP_FOLDERS)
    return [f"{path} places it, and may still give it the old name" for path in templates]


async def _stage_element(draft: Draft, plan: Plan, element: DocPath, changing: list[DocPath]) -> None:
    """Nothing is saved yet, so whatever the plan has missed can still refuse the whole change."""
    is_outdated = (
        await draft.latest_rev(element) != plan.documents[element] or set(changing) - plan.documents.keys()
    )
    if is_outdated and not draft.is_rehearsal:
        raise outdated("The pages that place it kept changing while they were checked. Nothing was saved.")
    try:
        await stage_edit(draft, element, lambda *_: plan.facts["values"], [])
    except ApiError as error:
        # A job would report such a refusal, and go on without its element.
        raise (outdated(error.message) if concerns_one_family(error) else error) from None
