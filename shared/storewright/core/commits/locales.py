"""What every commit holds for an entry's locales: one value for what is general, and one schema stamp."""

from storewright.content.documents.keys import MISSING
from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import SCHEMA_STAMP
from storewright.content.fields.general import category_of, described_as, with_general
from storewright.core.commits.draft import Draft
from storewright.core.commits.originals import ENTRY_REMAINS, original_of
from storewright.core.journal import change_shelf, revision_key
from storewright.core.space import View
from storewright.jsontext import Json, same

_REVISIONS_SEARCHED = 50


async def documents_of(view: View, path: DocPath) -> dict[DocPath, Json]:
    """The entry's document in each of the store's locales that has one, the default locale's first."""
    paths = [path.in_locale(locale) for locale in await view.locales()]
    await view.fetch(map(view.space.document, paths))
    return {each: values for each in paths if (values := await view.values(each)) is not None}


async def fetch_entries(view: View, paths: list[DocPath]) -> None:
    """Fetches these entries' documents in every locale, in one round trip."""
    locales = await view.locales()
    await view.fetch(view.space.document(path.in_locale(locale)) for path in paths for locale in locales)


async def keep_general_equal(draft: Draft) -> None:
    """Gives each changed entry, in every locale, the general values of its first document."""
    entries = list({path.family: path for path in draft.changed if path.is_content}.values())
    if not entries or len(await draft.locales()) == 1:
        return
    await fetch_entries(draft, entries)
    for entry in entries:
        documents = await documents_of(draft, entry)
        if len(documents) > 1:
            await _follow_first(draft, list(documents))


async def _follow_first(draft: Draft, paths: list[DocPath]) -> None:
    first, *others = paths
    before = await draft.stored(first)
    for other in others:
        own = await draft.values(other) or {}
        if draft.change.undoes and await _differed_so_before(draft, first, other):
            continue
        if before is None and category_of(await draft.values(first)) is MISSING:
            await draft.stage(first, with_general(await draft.values(first) or {}, own, []))
        # A translation that alone has always had a category keeps it. One that an undo brings back does not.
        is_kept = same(category_of(own), category_of(await draft.stored(other)))
        if not is_kept and draft.change.publishes and category_of(await draft.values(first)) is MISSING:
            working = await draft.in_env("demo").stored(first)
            is_kept = working is not None and category_of(working) is MISSING
        earlier = (None if other in draft.changed else before) if is_kept else own
        await share(draft, first, other, earlier)


async def _differed_so_before(draft: Draft, first: DocPath, other: DocPath) -> bool:
    """Whether an undo gives back exactly what was there, such as values from before a field was general."""
    source, own = await draft.values(first) or {}, await draft.values(other) or {}
    if first != await original_of(draft, first):
        return False
    if same(own, with_general(own, source, await draft.fields(first) or [])):
        return False
    undone = await draft.record(change_shelf(draft.space.store_id).key(draft.change.undoes or ""))
    then = [await values_before(draft, path, undone.data["at"]) for path in (first, other)] if undone else []
    return same(then, [source, own])


async def values_before(view: View, path: DocPath, moment: float) -> Json | None:
    """What the last change begun before this moment left; None also if that is too long ago."""
    latest = await view.record(view.space.document(path)) or await view.record(view.space.grave(path))
    newest = latest.data["rev"] if latest else 0
    for rev in range(newest, max(0, newest - _REVISIONS_SEARCHED), -1):
        if revision := await view.record(revision_key(view.space, path, rev)):
            header = await view.record(change_shelf(view.space.store_id).key(revision.data["changeId"]))
            if header is None or header.data["at"] < moment:
                values: Json | None = revision.data["values"]
                return values
    return None


async def share(draft: Draft, source: DocPath, target: DocPath, earlier: Json | None) -> None:
    """Gives `target` the general values of `source`, which was `earlier` before this commit."""
    own, theirs = await draft.values(target), await draft.values(source)
    if own is not None and theirs is not None:
        # An untranslated alt follows the original's, but never a translation's.
        if earlier and source != await original_of(draft, source):
            theirs = described_as(earlier, theirs)
        values = with_general(own, theirs, await draft.fields(source) or [], earlier)
        if not same(values, own):
            await draft.stage(target, values)


async def grave_note(draft: Draft, path: DocPath) -> Json:
    """What the grave of a document that is being deleted says of its entry."""
    return {ENTRY_REMAINS: True} if path.is_content and await _entry_remains(draft, path) else {}


async def _entry_remains(draft: Draft, path: DocPath) -> bool:
    """Deleting the original deletes the entry, unless that only takes back a late addition to it."""
    change, space = draft.change, draft.space
    if path != await original_of(draft, path):
        return True
    if not (others := await documents_of(draft, path)):
        return False
    if change.undoes:
        first, own, *theirs = await draft.fetch(
            [revision_key(space, path, 1), *map(space.document, (path, *others))]
        )
        if not first or not own or first.data["changeId"] != change.undoes:
            return False
        return any(record and record.data["created"] < own.data["created"] for record in theirs)
    if change.publishes:
        demo = draft.in_env("demo")
        grave = await demo.record(demo.space.grave(path))
        return bool(grave and grave.data.get(ENTRY_REMAINS))
    # The live site has the entry without this document, so no publish could carry the deletion.
    prod = draft.in_env("prod")
    document, grave, *translations = await prod.fetch(
        [prod.space.document(path), prod.space.grave(path), *map(prod.space.document, others)]
    )
    return not document and (not grave or bool(grave.data.get(ENTRY_REMAINS))) and any(translations)


async def stamped(draft: Draft, path: DocPath, values: Json) -> Json:
    """The entry's values, naming its own schema exactly if it has one."""
    own = path.schema_ids[0]
    if await draft.values(DocPath("schemas", own)) is not None:
        return values | {SCHEMA_STAMP: own}
    return {key: value for key, value in values.items() if (key, _is_stamp(value)) != (SCHEMA_STAMP, True)}


def _is_stamp(value: object) -> bool:
    return isinstance(value, str) and value.startswith("general/")


async def restamp(draft: Draft, schema: DocPath) -> list[DocPath]:
    """After a write of one entry's own schema, stamp that entry in every locale. Returns what changed."""
    if schema.folder != "schemas" or not schema.id.startswith("general/"):
        return []
    _, collection, entry_id = schema.id.split("/")
    entries = [DocPath(f"{locale}/{collection}", entry_id) for locale in await draft.locales()]
    await draft.prepare(entries)
    for entry in entries:
        if (values := await draft.values(entry)) is not None:
            await draft.stage(entry, await stamped(draft, entry, values))
    return [entry for entry in entries if entry in draft.changed]
