"""Keeps each entry what it was when the store's locales change.

A locale that comes back catches up with the general values. When another locale becomes the default,
its documents take over what the originals decided: the general values, and whether the entry is shown.
"""

from dataclasses import dataclass, field
from datetime import datetime

from storewright.content.documents.paths import DocPath
from storewright.content.documents.status import is_visible, rescheduled, schedule_of
from storewright.content.fields.general import with_general
from storewright.content.fields.records import FieldDeclaration
from storewright.core.commits.draft import Draft
from storewright.core.commits.entry_scan import PATHS_NAMED, first_few, scan_entries
from storewright.core.commits.originals import is_deleted
from storewright.core.commits.unpublished import mark_writes
from storewright.core.space import View
from storewright.core.stored import deletion_in, document_in, mark_in
from storewright.errors import ApiError
from storewright.jsontext import Json, same, size_of
from storewright.storage.records import Put, Write

# What fits in the commit that changes the locales.
MAX_REWRITTEN = 200
_MAX_REWRITTEN_BYTES = 768 * 1024


async def follow_locales(draft: Draft) -> list[str]:
    """Stages what a staged change of the store's locales takes, and returns warnings. Call it once."""
    root = draft.space.root
    if root not in draft.changed or draft.is_verbatim or (stored := await draft.stored(root)) is None:
        return []
    change = _LocaleChange(draft, stored["locales"], await draft.locales(), await draft.now())
    if change.searched:
        # The scan is too wide to guard record by record.
        await draft.guard_everything()
    staged = {path.family for path in draft.changed}
    async for view, entry in scan_entries(draft, change.searched):
        if entry.family not in staged:
            await change.consider(view, entry)
    return await change.stage()


@dataclass
class _LocaleChange:
    draft: Draft
    old: list[str]
    new: list[str]
    now: datetime
    # Without these, visitors would see another site. The others only tidy what no reader is shown.
    needed: dict[DocPath, Json] = field(default_factory=dict)
    tidied: dict[DocPath, Json] = field(default_factory=dict)
    held_back: list[DocPath] = field(default_factory=list)
    untranslated: list[DocPath] = field(default_factory=list)
    # What tells demo that a document's schedule is now published.
    marks: dict[DocPath, list[Write]] = field(default_factory=dict)
    # Deleted documents in the new default locale, which must not come to hide their entries.
    deleted_translations: list[DocPath] = field(default_factory=list)

    @property
    def has_new_default(self) -> bool:
        return self.old[0] != self.new[0]

    @property
    def searched(self) -> list[str]:
        """The locales in which an entry that is affected has a document."""
        if self.has_new_default:
            return list(dict.fromkeys([self.old[0], *self.new]))
        return [locale for locale in self.new if locale not in self.old]

    async def consider(self, view: View, entry: DocPath) -> None:
        old_original = entry.in_locale(self.old[0])
        new_original = entry.in_locale(self.new[0])
        paths = (entry.in_locale(locale) for locale in self.searched if locale != old_original.locale)
        stored = {path: values for path in paths if (values := await view.stored(path)) is not None}
        wanted = dict(stored)
        listed = [await view.stored(entry.in_locale(locale)) for locale in (*self.old, *self.new)]
        first = next(values for values in listed if values is not None)
        for path, values in stored.items():
            # A category that was removed while this locale was away does not come back with it.
            earlier = None if path.locale in self.old else values
            wanted[path] = with_general(values, first, await self._fields(view, entry), earlier)
        # The documents that no other will govern: the new original, or else each for itself.
        leading: list[DocPath] = []
        if new_original in stored:
            leading = [new_original]
        elif self.has_new_default:
            leading = list(stored)
        if self.has_new_default:
            await self._pass_on_status(view, old_original, new_original, leading, wanted)
        for path, values in wanted.items():
            if not same(values, await view.stored(path)):
                self._note(self.needed if path in leading else self.tidied, path, values)

    async def _fields(self, view: View, entry: DocPath) -> list[FieldDeclaration]:
        for path in (DocPath("schemas", name) for name in entry.schema_ids):
            if schema := await (self.draft if path in self.draft.changed else view).values(path):
                return list(schema["fields"])
        return []

    @staticmethod
    def _note(writes: dict[DocPath, Json], path: DocPath, values: Json) -> None:
        if len(writes) <= MAX_REWRITTEN:
            writes[path] = values

    async def _pass_on_status(
        self,
        view: View,
        old_original: DocPath,
        new_original: DocPath,
        leading: list[DocPath],
        wanted: dict[DocPath, Json],
    ) -> None:
        """Gives the `leading` documents the status that the old original gave the entry."""
        original = await view.stored(old_original)
        if original is not None:
            schedule = {} if is_visible(original, self.now) else schedule_of(original)
        else:
            schedule = {"status": "draft"} if await is_deleted(view, old_original) else {}
        if new_original not in wanted:
            if original is not None:
                self.untranslated.append(old_original)
            # An undo goes on to take the draft status off translations that only this deletion hides.
            if not (schedule and self.draft.change.undoes) and await is_deleted(view, new_original):
                self.deleted_translations.append(new_original)
        for path in leading:
            if (decided := await self._decided_in_demo(path)) is not None:
                wanted[path] = rescheduled(wanted[path], decided)
            elif is_visible(wanted[path], self.now) or schedule.get("status") == "draft":
                if schedule:
                    wanted[path] = rescheduled(wanted[path], schedule)
            elif (
                path == new_original
                and original is not None
                and not same(schedule_of(wanted[path]), schedule)
            ):
                self.held_back.append(new_original)
        if original is not None and schedule and new_original in wanted:
            wanted[old_original] = rescheduled(original, await self._decided_in_demo(old_original) or {})

    async def _decided_in_demo(self, path: DocPath) -> Json | None:
        """The schedule that this publish, or a later one, brings. Any other would then be a conflict."""
        if not self.draft.change.publishes or self.draft.change.undoes:
            return None
        demo = self.draft.in_env("demo")
        mark, record = await demo.fetch([demo.space.unpublished(path), demo.space.document(path)])
        if not mark or not record:
            return None
        base = mark_in(mark)["base"]
        values = document_in(record)["values"]
        schedule = schedule_of(values)
        if same(schedule_of(base or {}), schedule):
            return None
        if base is not None:
            self.marks[path] = await mark_writes(demo, path, rescheduled(base, schedule), values)
        return schedule

    async def stage(self) -> list[str]:
        draft = self.draft
        default = self.new[0]
        if self.held_back:
            raise ApiError(
                "conflict",
                f'"{default}" cannot be the default locale yet. These translations are held back, and would '
                f"hide their entries: {first_few(self.held_back)}. Publish or delete them first.",
            )
        if len(self.needed) > MAX_REWRITTEN:
            examples = first_few(list(self.needed)[:PATHS_NAMED])
            raise ApiError(
                "conflict",
                f'"{default}" cannot be the default locale yet. Over {MAX_REWRITTEN} of its documents would '
                f'have to take over a status or general values from "{self.old[0]}", such as '
                f"{examples}. First write to each the status that its entry has.",
            )
        writes = dict(self.needed)
        size = sum(map(size_of, writes.values()))
        for path, values in self.tidied.items():
            size += size_of(values)
            if len(writes) >= MAX_REWRITTEN or size > _MAX_REWRITTEN_BYTES:
                break
            writes[path] = values
        await draft.prepare(writes)
        for path, values in writes.items():
            await draft.stage(path, values)
            draft.also += self.marks.get(path, [])
        for record in filter(None, await draft.fetch(map(draft.space.deletion, self.deleted_translations))):
            deletion = deletion_in(record).copy()
            deletion["entryRemains"] = True
            draft.also.append(Put(record.key, dict(deletion), record))
        if not self.untranslated:
            return []
        where = f"only under /{self.old[0]}" if self.old[0] in self.new else "nowhere"
        return [
            f'These have no document in "{default}", the new default locale, and until they do are shown '
            f"{where}: {first_few(self.untranslated)}."
        ]
