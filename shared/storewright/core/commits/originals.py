"""An entry's original, its document in the default locale, as readers of the other locales need it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from storewright.content.documents.paths import DocPath
from storewright.content.documents.status import schedule_of
from storewright.content.fields.general import with_general
from storewright.core.space import View
from storewright.jsontext import Json

# The site reads originals, and starts without pydantic.
if TYPE_CHECKING:
    from storewright.api.contracts.documents import EntryStatus


async def original_of(view: View, path: DocPath) -> DocPath:
    return path.in_locale(await view.default_locale())


async def is_deleted(view: View, original: DocPath) -> bool:
    """Whether the entry was deleted, rather than never written in this locale."""
    await view.fetch([view.space.document(original), view.space.deletion(original)])
    deletion = await view.deletion(original)
    return deletion is not None and not deletion.get("entryRemains") and await view.values(original) is None


async def entry_status(view: View, path: DocPath) -> "EntryStatus | None":
    """The status of a translation's entry; None if that is simply published."""
    if not path.is_content or (original := await original_of(view, path)) == path:
        return None
    if (values := await view.stored(original)) is None:
        return "deleted" if await is_deleted(view, original) else None
    return schedule_of(values).get("status")


async def fetch_originals(view: View, paths: Iterable[DocPath]) -> None:
    """Fetches, in one round trip, what `as_read` needs for these documents."""
    default = await view.default_locale()
    needed: list[DocPath] = []
    for path in paths:
        if path.is_content and path.locale != default:
            needed += [path.in_locale(default), *(DocPath("schemas", name) for name in path.schema_ids)]
    await view.fetch(map(view.space.document, needed))


async def as_read(view: View, path: DocPath, values: Json) -> Json:
    """A document's stored values, with the original's general ones.

    A translation can hold older copies: from before a field was general, or while its locale was dropped.
    """
    if not path.is_content or (original := await original_of(view, path)) == path:
        return values
    await fetch_originals(view, [path])
    if (source := await view.stored(original)) is None:
        return values
    return with_general(values, source, await view.fields(path) or [])
