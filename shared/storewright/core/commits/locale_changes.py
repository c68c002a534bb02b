"""Keeps each entry what it was when the store's locales change, or what is general in a schema.

A locale that comes back catches up with the general values. When another locale becomes the default,
its documents take over what the originals decided: the general values, and whether the entry is shown.
"""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from storewright.content.documents.paths import DocPath
from storewright.content.documents.status import is_visible, rescheduled, schedule_of
from storewright.content.fields.declarations import declarations
from storewright.content.fields.general import unshareable, with_general
from storewright.content.fields.records import FieldDeclaration
from storewright.core.commits.draft import Draft, rebase
from storewright.core.commits.originals import ENTRY_REMAINS, is_deleted
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, same, size_of
from storewright.storage.records import Put, Query, Write

# What fits in the commit that changes the locales.
MAX_REWRITTEN = 200
_MAX_REWRITTEN_BYTES = 768 * 1024
_PAGE = 200
_NAMED = 5


async def follow_locales(draft: Draft) -> list[str]:
    """Call this once, after the store's root document may have been staged. Returns warnings."""
    root = draft.space.root
    if root not in draft.changed or (stored := await draft.stored(root)) is None:
        return []
    change = _LocaleChange(draft, stored["locales"], await draft.locales(), await draft.now())
    if change.searched:
        # The scan is too wide to guard record by record. Any change to a document moves this count.
        await draft.documents.count(Query(draft.space.shelf("journal")))
    staged = {path.family for path in draft.changed}
    async for view, entry in _entries(draft, change.searched, [change.old[0], *change.new, *change.old[1:]]):
        if entry.family not in staged:
            await change.consider(view, entry)
    return await change.stage()


async def newly_general(draft: Draft, schema: DocPath) -> list[str]:
    """Warns of the translations whose own values a staged schema puts out of sight. It rewrites none."""
    if schema.folder != "schemas" or (after := await draft.values(schema)) is None:
        return []
    fields: list[FieldDeclaration] = after["fields"]
    warnings = [
        f'"{key}" is not shared: its list\'s rows need a "key", "id" or "sku" to be matched by.'
        for key in unshareable(fields)
    ]
    earlier = (await draft.stored(schema) or {}).get("fields", [])
    if not _general_keys(fields) - _general_keys(earlier):
        return warnings
    default, *others = await draft.locales()
    collection, _, only = schema.id.removeprefix("general/").partition("/")
    differing: list[DocPath] = []
    async for view, path in _entries(draft, others, [default, *others], collection):
        original = await view.stored(path.in_locale(default))
        uses_it = (
            path.id == only if only else await view.stored(DocPath("schemas", path.schema_ids[0])) is None
        )
        for translation in map(path.in_locale, others if uses_it else ()):
            if original is not None and (values := await view.stored(translation)) is not None:
                shown = with_general(values, original, earlier)
                differing += [] if same(shown, with_general(shown, original, fields)) else [translation]
    if differing:
        warnings.append(f'What is now general differed in {_named(differing)}. The "{default}" value holds.')
    return warnings


def _general_keys(fields: list[FieldDeclaration]) -> set[str]:
    return {key for key, field in declarations(fields) if field.get("general")}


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
    rebased: dict[DocPath, list[Write]] = field(default_factory=dict)
    revived: list[DocPath] = field(default_factory=list)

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
        former, heir = entry.in_locale(self.old[0]), entry.in_locale(self.new[0])
        paths = (entry.in_locale(locale) for locale in self.searched if locale != former.locale)
        stored = {path: values for path in paths if (values := await view.stored(path)) is not None}
        wanted = dict(stored)
        listed = [await view.stored(entry.in_locale(locale)) for locale in (*self.old, *self.new)]
        first = next(values for values in listed if values is not None)
        for path, values in stored.items():
            # A category that was removed while this locale was away does not come back with it.
            earlier = None if path.locale in self.old else values
            wanted[path] = with_general(values, first, await self._fields(view, entry), earlier)
        leading = [heir] if heir in stored else list(stored) if self.has_new_default else []
        if self.has_new_default:
            await self._hand_over(view, former, heir, leading, wanted)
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

    async def _hand_over(
        self, view: View, former: DocPath, heir: DocPath, leading: list[DocPath], wanted: dict[DocPath, Json]
    ) -> None:
        """`leading` are the documents that no other will govern: the heir, or else each for itself."""
        original = await view.stored(former)
        if original is not None:
            schedule = {} if is_visible(original, self.now) else schedule_of(original)
        else:
            schedule = {"status": "draft"} if await is_deleted(view, former) else {}
        if heir not in wanted:
            self.untranslated += [former] if original is not None else []
            # An undo goes on to take the draft status off translations that only this grave hides.
            if not (schedule and self.draft.change.undoes) and await is_deleted(view, heir):
                self.revived.append(heir)
        for path in leading:
            if (decided := await self._decided_in_demo(path)) is not None:
                wanted[path] = rescheduled(wanted[path], decided)
            elif is_visible(wanted[path], self.now) or schedule.get("status") == "draft":
                wanted[path] = rescheduled(wanted[path], schedule) if schedule else wanted[path]
            elif path == heir and original is not None and not same(schedule_of(wanted[path]), schedule):
                self.held_back.append(heir)
        if original is not None and schedule and heir in wanted:
            wanted[former] = rescheduled(original, await self._decided_in_demo(former) or {})

    async def _decided_in_demo(self, path: DocPath) -> Json | None:
        """The schedule that this publish, or a later one, brings. Any other would then be a conflict."""
        if not self.draft.change.publishes or self.draft.change.undoes:
            return None
        demo = self.draft.in_env("demo")
        mark, record = await demo.fetch([demo.space.unpublished(path), demo.space.document(path)])
        if (
            not mark
            or not record
            or same(schedule_of(mark.data["base"] or {}), schedule_of(record.data["values"]))
        ):
            return None
        schedule = schedule_of(record.data["values"])
        if mark.data["base"] is not None:
            base = rescheduled(mark.data["base"], schedule)
            self.rebased[path] = await rebase(demo, path, base, record.data["values"])
        return schedule

    async def stage(self) -> list[str]:
        draft, default = self.draft, self.new[0]
        if self.held_back:
            raise ApiError(
                "conflict",
                f'"{default}" cannot be the default locale yet. These translations are held back, and would '
                f"hide their entries: {_named(self.held_back)}. Publish or delete them first.",
            )
        if len(self.needed) > MAX_REWRITTEN:
            raise ApiError(
                "conflict",
                f'"{default}" cannot be the default locale yet. Over {MAX_REWRITTEN} of its documents would '
                f'have to take over a status or general values from "{self.old[0]}", such as '
                f"{_named(list(self.needed)[:_NAMED])}. First write to each the status that its entry has.",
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
            draft.also += self.rebased.get(path, [])
        for grave in filter(None, await draft.fetch(map(draft.space.grave, self.revived))):
            draft.also.append(Put(grave.key, grave.data | {ENTRY_REMAINS: True}, grave))
        if not self.untranslated:
            return []
        where = f"only under /{self.old[0]}" if self.old[0] in self.new else "nowhere"
        return [
            f'These have no document in "{default}", the new default locale, and until they do are shown '
            f"{where}: {_named(self.untranslated)}."
        ]


def _named(paths: list[DocPath]) -> str:
    more = f" and {len(paths) - _NAMED} more" if len(paths) > _NAMED else ""
    return ", ".join(map(str, paths[:_NAMED])) + more


async def _entries(
    draft: Draft, searched: list[str], read: list[str], collection: str | None = None
) -> AsyncIterator[tuple[View, DocPath]]:
    """Each entry in a `searched` locale, with a view that has fetched it in the locales to `read`."""
    seen: set[str] = set()
    for locale in searched:
        async for folder in _folders(draft.unguarded(), locale):
            if collection not in (None, folder.partition("/")[2]):
                continue
            query = Query(draft.space.folder(folder), limit=_PAGE)
            while records := await (view := draft.unguarded()).documents.query(query):
                for record in records:
                    view.remember(record)
                paths = [DocPath(folder, record.key.id) for record in records]
                paths = [path for path in paths if path.family not in seen]
                seen.update(path.family for path in paths)
                family = [path.in_locale(each) for path in paths for each in read]
                schemas = [DocPath("schemas", name) for path in paths for name in path.schema_ids]
                graves = [view.space.grave(path.in_locale(each)) for path in paths for each in read[:2]]
                await view.fetch([*map(view.space.document, family + schemas), *graves])
                for path in paths:
                    yield view, path
                query = replace(query, after=records[-1].position)


async def _folders(view: View, locale: str) -> AsyncIterator[str]:
    """The locale's collections, registered or not, at one read for each."""
    query = Query(view.space.shelf("search"), limit=1).starting_with(f"{locale}/")
    while found := await view.documents.query(query):
        folder = DocPath.stored(found[0].key.id).folder
        yield folder
        query = replace(query, low=f"{folder}/\U0010ffff")
