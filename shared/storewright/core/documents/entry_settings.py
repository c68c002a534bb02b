"""Warns of an entry's built-in settings that, as they are written, would have no effect."""

from collections.abc import Iterator
from difflib import get_close_matches

from storewright.content.documents.moments import moment_of
from storewright.content.documents.paths import DocPath
from storewright.content.fields.general import category_of
from storewright.core.space import View
from storewright.jsontext import Json

_SEO_KEYS = ("title", "description", "noindex", "category", "image")
_NAMED = 20


async def entry_setting_warnings(view: View, path: DocPath, before: Json, after: Json) -> list[str]:
    """Warns of an entry's settings that will have no effect, if this write brings them."""
    return [
        *_seo_near_misses(before.get("seo"), after.get("seo")),
        *await _unknown_category(view, path, before, after),
        *await _unscheduled_time(view, before, after),
    ]


def _seo_near_misses(before: object, after: object) -> Iterator[str]:
    known = set(_SEO_KEYS)
    if isinstance(before, dict):
        known.update(before)
    added = [key for key in after if key not in known] if isinstance(after, dict) else []
    for key in added[:_NAMED]:
        for meant in get_close_matches(key[:100].lower(), _SEO_KEYS, 1, 0.8):
            yield f'"seo.{key[:100]}" is not a setting. Did you mean "seo.{meant}"?'


async def _unknown_category(view: View, path: DocPath, before: Json, after: Json) -> list[str]:
    category = category_of(after)
    if not isinstance(category, str) or not category or category == category_of(before):
        return []
    routing = await view.routing()
    keys = [each["key"] for each in routing.categories.get(path.collection, ())]
    # A collection that registers none may still filter by its own.
    if not keys or routing.category(path.collection, category):
        return []
    return [f'"{category[:100]}" is no category of {path.collection}, which has {", ".join(keys[:_NAMED])}.']


async def _unscheduled_time(view: View, before: Json, after: Json) -> list[str]:
    written = after.get("publishAt")
    if written in (None, before.get("publishAt")) or after.get("status") in ("draft", "scheduled"):
        return []
    due = moment_of(written, await view.time_zone())
    if due is None or due.timestamp() <= (await view.now()).timestamp():
        return []
    return ['"publishAt" holds nothing back unless "status" is "scheduled".']
