"""What a direct write of one locale's document means for the rest of its entry."""

from collections.abc import AsyncIterator

from storewright.content.commerce.products import PRICE, PRODUCTS, is_priced_by_variants, with_lowest_price
from storewright.content.documents.diff import three_way
from storewright.content.documents.keys import MISSING
from storewright.content.documents.paths import DocPath
from storewright.content.documents.status import rescheduled, schedule_of, with_schedule_of
from storewright.content.fields.general import alts_left_behind, category_of, with_general
from storewright.core.commits.draft import Draft
from storewright.core.commits.entry_deletion import entry_remains
from storewright.core.commits.locales import documents_of, share
from storewright.core.commits.originals import as_read, is_deleted, original_of
from storewright.core.journal.reading import recent_revisions, start_of
from storewright.core.space import View
from storewright.frozen import frozen
from storewright.jsontext import Json, same

_REVISIONS_SEARCHED = 200
_REVISIONS_AT_ONCE = 10


@frozen
class EntryWrite:
    """One such write. The writer edits `start`: the document as read, or its entry's general values."""

    draft: Draft
    path: DocPath
    original: DocPath
    # The entry's other documents, before this write.
    others: dict[DocPath, Json]
    is_new: bool
    start: Json

    @classmethod
    async def of(cls, draft: Draft, path: DocPath) -> "EntryWrite":
        others = {each: values for each, values in (await documents_of(draft, path)).items() if each != path}
        if (stored := await draft.stored(path)) is not None:
            start = await as_read(draft, path, stored)
        else:
            start = with_general({}, next(iter(others.values()), {}), await draft.fields(path) or [])
        return cls(draft, path, await original_of(draft, path), others, stored is None, start)

    async def meant(self, after: Json, warnings: list[str]) -> Json:
        """What the writer's values amount to, without what they only copied from another locale."""
        if self.path.collection == PRODUCTS:
            after = await self._without_stale_price(after)
        if (staged := self.draft.changed.get(self.path)) is not None:
            # An earlier write of this commit has reached it, and the writer could not know.
            return three_way(self.start, staged, after)[0] or {}
        if not self.is_new or not self.others or self.path == self.original:
            return after
        schedule = schedule_of(after)
        if schedule and same(schedule, schedule_of(self.others.get(self.original, {}))):
            after = rescheduled(after, {})
            warnings.append(
                f"This translation follows {self.original}, and goes live with it. "
                'To hold it back longer, set its "status" now.'
            )
        return await self._without_outdated(after, warnings)

    def as_judged(self, values: Json) -> Json:
        """The translation of a draft is a draft, and need not be complete either."""
        return with_schedule_of(values, self.others.get(self.original, {}))

    async def reach_others(self, warnings: list[str]) -> list[DocPath]:
        """Brings the staged write to the entry's other documents, and returns those that it changes."""
        draft = self.draft
        path = self.path
        after = await draft.values(path)
        if after is None:
            warnings += await self._deletion_warnings()
            return []
        for other, before in self.others.items():
            await share(draft, path, other, None if self.is_new else self.start)
            if alts_left_behind(before, await draft.values(other) or {}):
                warnings.append(f'The "alt" in {other} was written for the picture that this replaces.')
        if path == self.original:
            await self._release_copies(after)
        warnings += await self._visibility_warnings(after)
        return [other for other in self.others if other in draft.changed]

    async def _without_stale_price(self, after: Json) -> Json:
        """Drops the stored copy of the variants' price, which would show again once the last one goes."""
        if not is_priced_by_variants(self.start) or is_priced_by_variants(after):
            return after
        is_copy = after.get(PRICE) in (self.start.get(PRICE), with_lowest_price(self.start).get(PRICE))
        fields = await self.draft.fields(self.path) or []
        if not is_copy or any(field["key"] == PRICE and field.get("required") for field in fields):
            return after
        return {key: value for key, value in after.items() if key != PRICE}

    async def _without_outdated(self, after: Json, warnings: list[str]) -> Json:
        """A new translation is usually a copy of the original, which may have been read long ago."""
        source_path, source = next(iter(self.others.items()))
        fields = await self.draft.fields(self.path) or []
        if category_of(after) is MISSING:
            after = with_general(after, source, [])
        current = with_general(after, source, fields)
        after = current | after
        differing = {key for key in after if not same(after[key], current.get(key, MISSING))}
        if not differing:
            return after
        outdated: set[str] = set()
        async for _, earlier in _revisions(self.draft, source_path):
            then = with_general(after, earlier, fields, after)
            outdated |= {key for key in differing if same(after[key], then.get(key, MISSING))}
            if outdated == differing:
                break
        if outdated:
            warnings.append(
                f"All languages share {', '.join(sorted(outdated))}, and you sent what {source_path} had "
                "earlier. Its present value is kept. Write it again to change it in every language."
            )
        meant = {key: value for key, value in after.items() if key not in outdated}
        meant.update({key: current[key] for key in outdated if key in current})
        return meant

    async def _release_copies(self, after: Json) -> None:
        """Translations that were hidden only because their entry was go on following it."""
        schedule = schedule_of(self.start)
        if not schedule or same(schedule, schedule_of(after)):
            return
        for other in self.others:
            values = await self.draft.values(other) or {}
            if same(schedule_of(values), schedule) and await self._is_copy(other, schedule):
                await self.draft.stage(other, rescheduled(values, {}))

    async def _is_copy(self, translation: DocPath, schedule: Json) -> bool:
        """Whether it got the schedule in the same change as its entry, or began with the entry's."""
        draft = self.draft
        document = await draft.document(translation)
        own, _ = await _scheduling(draft, self.path, schedule)
        theirs, is_first = await _scheduling(draft, translation, schedule)
        if not document or not own or not theirs:
            return False
        if own == theirs:
            return True
        return is_first and await start_of(draft, own) <= document["created"]

    async def _deletion_warnings(self) -> list[str]:
        if self.path != self.original or self.is_new or not self.others:
            return []
        translations = ", ".join(map(str, self.others))
        if await entry_remains(self.draft, self.path):
            return [f"The entry was live without this document, and stays so: {translations}."]
        return [f"This deletes the entry in every language. Hidden, but kept until deleted: {translations}."]

    async def _visibility_warnings(self, after: Json) -> list[str]:
        draft = self.draft
        original = self.original
        if self.path == original:
            goes_live = schedule_of(self.start) and after.get("status") != "draft"
            held = [str(each) for each in self.others if schedule_of(await draft.values(each) or {})]
            if held and goes_live and not same(schedule_of(self.start), schedule_of(after)):
                return [f"Held back by a status of their own: {', '.join(held)}."]
            if self.is_new and self.others and await draft.deletion(original):
                return [f"Its earlier translations belong to it again: {', '.join(map(str, self.others))}."]
        elif original not in self.others:
            if await is_deleted(draft, original):
                return [f"Visitors do not see this: its entry, {original}, is deleted."]
        elif (
            schedule_of(self.others[original])
            and after.get("status") == "published"
            and self.start.get("status") != "published"
        ):
            return [f"This follows its entry, and is hidden while {original} is."]
        return []


async def _revisions(view: View, path: DocPath) -> AsyncIterator[tuple[str, Json]]:
    """The change and the values of each of the document's revisions, newest first, back to its creation."""
    if await view.document(path) is None:
        return
    # A view of its own, so that the draft does not go on holding them.
    reader = view.only([view.space.document(path)])
    async for revision in recent_revisions(reader, path, _REVISIONS_SEARCHED, _REVISIONS_AT_ONCE):
        if revision["values"] is None:
            return
        yield revision["changeId"], revision["values"]


async def _scheduling(view: View, path: DocPath, schedule: Json) -> tuple[str | None, bool]:
    """The change since which the document has had this schedule, and whether it never had another."""
    change_id = None
    async for made_by, values in _revisions(view, path):
        if not same(schedule_of(values), schedule):
            return change_id, False
        change_id = made_by
    return change_id, True
