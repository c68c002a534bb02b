"""What else must be published for chosen documents to look on the site as they do in demo."""

from collections.abc import Iterable, Iterator

from storewright.content.documents.paths import LAYOUT, REGISTRY, DocPath
from storewright.content.documents.spelling import spellings
from storewright.content.fields.values import walk
from storewright.content.guards.uses import files_named_in
from storewright.content.routing.addresses import slug_of
from storewright.core.commits.originals import original_of
from storewright.core.commits.slugs import locate
from storewright.core.commits.template_tags import quoted_names, tags_in
from storewright.core.space import View
from storewright.jsontext import Json


async def with_dependencies(demo: View, prod: View, chosen: Iterable[DocPath]) -> set[DocPath]:
    needed: set[DocPath] = set()
    frontier = set(chosen)
    while frontier:
        needed |= frontier
        await demo.fetch(map(demo.space.document, frontier))
        found: set[DocPath] = set()
        for path in frontier:
            if (values := await demo.stored(path)) is not None:
                found.update(_mentioned(values))
                if path.is_content:
                    found.update(await _entry_needs(demo, prod, path, values))
        frontier = found - needed
    return needed


async def _entry_needs(demo: View, prod: View, path: DocPath, values: Json) -> list[DocPath]:
    needs = [REGISTRY]
    for folder in ("schemas", "templates/web"):
        own, shared = (DocPath(folder, schema_id) for schema_id in path.schema_ids)
        needs.append(own)
        if not await demo.stored(own):
            needs.append(shared)
    if path.locale not in await prod.locales():
        needs.append(demo.space.root)
    # Without its original, a translation would be live even if its entry is a draft.
    if await prod.stored(original := await original_of(demo, path)) is None:
        needs.append(original)
    if await prod.stored(layout := DocPath("templates/web", LAYOUT)) is None:
        needs.append(layout)
    if holder := await locate(prod, path.locale, path.collection, slug_of(path.id, values)):
        needs.append(holder)
    return needs


def _mentioned(values: Json) -> Iterator[DocPath]:
    for value in walk(values):
        if isinstance(value, dict) and value.get("type") == "element":
            yield from _elements_in(f'"{value.get("id")}"')
        elif isinstance(value, str):
            yield from (DocPath("files", name) for name in files_named_in(value))
            # A name in a template's tag that is no element finds no document, and so costs nothing.
            for tag in tags_in(value):
                yield from _elements_in(tag)


def _elements_in(text: str) -> Iterator[DocPath]:
    for spelling in spellings(text):
        yield from (DocPath("elements", name) for name in quoted_names(spelling))
