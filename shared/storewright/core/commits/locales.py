"""What every commit holds for an entry's locales: one value for what is general."""

from storewright.content.documents.keys import MISSING
from storewright.content.documents.paths import DocPath
from storewright.content.fields.general import category_of, described_as, with_general
from storewright.core.commits.draft import Draft
from storewright.core.commits.originals import original_of
from storewright.core.journal.reading import find_header, recent_revisions, start_of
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
    if not entries or draft.is_verbatim or len(await draft.locales()) == 1:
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
        if not await _keeps_own_category(draft, first, other, own):
            earlier: Json | None = own
        elif other in draft.changed:
            earlier = None
        else:
            earlier = before
        await share(draft, first, other, earlier)


async def _keeps_own_category(draft: Draft, first: DocPath, other: DocPath, own: Json) -> bool:
    """A translation that alone has always had a category keeps it. One that an undo brings back does not."""
    if same(category_of(own), category_of(await draft.stored(other))):
        return True
    if draft.change.publishes and category_of(await draft.values(first)) is MISSING:
        in_demo = await draft.in_env("demo").stored(first)
        return in_demo is not None and category_of(in_demo) is MISSING
    return False


async def _differed_so_before(draft: Draft, first: DocPath, other: DocPath) -> bool:
    """Whether an undo gives back exactly what was there, such as values from before a field was general."""
    source = await draft.values(first) or {}
    own = await draft.values(other) or {}
    if first != await original_of(draft, first):
        return False
    if same(own, with_general(own, source, await draft.fields(first) or [])):
        return False
    undone = await find_header(draft, draft.change.undoes or "")
    if undone is None:
        return False
    then = [await values_before(draft, path, undone["at"]) for path in (first, other)]
    return same(then, [source, own])


async def values_before(view: View, path: DocPath, moment: float) -> Json | None:
    """What the last change begun before this moment left; None also if that is too long ago."""
    async for revision in recent_revisions(view, path, _REVISIONS_SEARCHED):
        if await start_of(view, revision["changeId"]) < moment:
            return revision["values"]
    return None


async def share(draft: Draft, source: DocPath, target: DocPath, earlier: Json | None) -> None:
    """Gives `target` the general values of `source`, which was `earlier` before this commit."""
    own = await draft.values(target)
    theirs = await draft.values(source)
    if own is not None and theirs is not None:
        # An untranslated alt follows the original's, but never a translation's.
        if earlier and source != await original_of(draft, source):
            theirs = described_as(earlier, theirs)
        values = with_general(own, theirs, await draft.fields(source) or [], earlier)
        if not same(values, own):
            await draft.stage(target, values)
