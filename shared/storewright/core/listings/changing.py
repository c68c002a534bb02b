"""The job that changes many entries alike."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Self

from storewright.api.contracts import listings as routes
from storewright.api.contracts.listings import ChangedMany, ChangeEntriesBody
from storewright.content.documents.merge import Merge, without_keys
from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.content.documents.status import rescheduled, schedule_of
from storewright.content.routing.records import rows_of
from storewright.core.calls import Call, implements
from storewright.core.commits.draft import Draft
from storewright.core.documents.staging import stage_edit
from storewright.core.jobs.starting import perform
from storewright.core.jobs.sweeping import Sweep
from storewright.core.jobs.work import Plan
from storewright.core.journal.change_set import ChangeSet
from storewright.core.listings.choosing import chosen_entries, collection_folder, in_manual_order, present
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json

_CATEGORY = "seo.category"


@implements(routes.CHANGE_ENTRIES)
async def change_entries(call: Call, body: ChangeEntriesBody) -> ChangedMany:
    if body.ids is None and body.expected is None:
        raise ApiError("invalid", 'Name the entries in "ids", or say in "expected" how many match.')
    return await perform(call, ChangeEntries, body)


class ChangeEntries(Sweep[ChangeEntriesBody]):
    """For a move, its plan has each document's new number."""

    kind = "entries"
    body_type = ChangeEntriesBody

    @classmethod
    async def of(cls, call: Call, body: ChangeEntriesBody) -> Self:
        return cls(call, body, replace(ChangeSet.of(call.caller, body), checks_reads=False))

    async def plan(self) -> Plan:
        body = self.body
        edition = await self.call.edition(body)
        folder = await collection_folder(edition, body.path)
        chosen = await chosen_entries(edition, body)
        if body.expected not in (None, len(chosen)):
            raise ApiError(
                "conflict",
                f"The list has changed: it now has {len(chosen):,} entries, not {body.expected:,}. "
                "Nothing was saved.",
            )
        if body.action == "move":
            return Plan(await _renumbered(edition, folder, chosen, body.position))
        if body.action == "categorise" and body.category:
            await _require_category(edition, folder.partition("/")[2], body.category)
        documents: list[DocPath] = []
        for path in chosen:
            documents += await self._documents_of(edition, path)
            await asyncio.sleep(0)
        return Plan(dict.fromkeys(documents))

    async def _documents_of(self, edition: View, listed: DocPath) -> list[DocPath]:
        original, *translations = map(listed.in_locale, await edition.locales())
        if self.body.action == "delete":
            return await present(edition, [*translations, original])
        found = await present(edition, [original, listed])
        # Translations follow their original. One that is held back is let go only in its own language's list.
        return found if self.body.action == "show" else found[:1]

    async def stage_document(self, draft: Draft, plan: Plan, path: DocPath) -> None:
        await stage_edit(draft, path, partial(self._edited, plan.documents[path]), [])

    def _edited(self, number: int | None, path: DocPath, values: Json, warnings: list[str]) -> Json | None:
        match self.body.action:
            case "delete":
                return None
            case "show":
                return rescheduled(values, {"status": "published"}) if schedule_of(values) else values
            case "hide":
                return rescheduled(values, {"status": "draft"})
            case "move":
                return values | {"order": number}
            case "categorise" if self.body.category:
                return Merge().apply(values, {_CATEGORY: self.body.category})
            case _:
                return without_keys(values, [_CATEGORY])


async def _renumbered(edition: View, folder: str, moved: list[DocPath], position: int) -> dict[DocPath, int]:
    moving = set(moved)
    entries = [path for path in await in_manual_order(edition, folder) if path not in moving]
    entries[position:position] = moved
    numbers = {}
    for number, path in enumerate(entries, 1):
        if (await edition.only(()).stored(path) or {}).get("order") != number:
            numbers[path] = number
        await asyncio.sleep(0)
    return numbers


async def _require_category(edition: View, collection: str, category: str) -> None:
    for row in rows_of(await edition.values(REGISTRY)):
        if row["key"] == collection and any(each["key"] == category for each in row.get("categories") or ()):
            return
    raise ApiError("invalid", f'This collection has no category "{category}".')
