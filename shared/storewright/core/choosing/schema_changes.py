"""A schema that carried its data along goes live with all of it: half of a rename would show blank pages."""

from collections.abc import Container, Iterable

from storewright.api.contracts.history import Needed
from storewright.content.comparison.vocabulary import in_words
from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.core.choosing.by_change import OfChanges, of_changes
from storewright.core.choosing.marks import in_pages, with_marks
from storewright.core.choosing.selection import Carried
from storewright.core.commits.unpublished import published_base
from storewright.core.journal.reading import find_header
from storewright.core.journal.records import Carrying
from storewright.core.schemas.naming import SOURCE_KEYS
from storewright.core.space import View
from storewright.core.stored import mark_in


async def schema_changes_in(demo: View, documents: dict[DocPath, Carried]) -> dict[str, list[Carrying]]:
    """The unpublished changes of schema that the documents would bring a part of, by their ids."""
    found = {}
    for some in in_pages(documents):
        # An entry that was written after such a change has no part in it, and still needs it.
        schemas = {
            path: [DocPath("schemas", name) for name in path.schema_ids] for path in some if path.is_content
        }
        changes = await _unpublished_changes(
            demo, {*some, *(each for own in schemas.values() for each in own)}
        )
        for path in some:
            for change_id in {each for of in (path, *schemas.get(path, ())) for each in changes.get(of, ())}:
                header = await find_header(demo, change_id)
                carried = header.get("carries", []) if header else []
                if any(_shares_a_key(each, path, documents[path]) for each in carried):
                    found[change_id] = carried
    return found


async def rest_of(
    demo: View, change_ids: list[str], carried: list[Carrying], chosen: Container[DocPath]
) -> dict[DocPath, Carried]:
    """What the changes did to the documents of these changes of schema. What was never live stays out."""
    documents = (await of_changes(demo, change_ids)).documents
    rest = {}
    for some in in_pages(path for path in documents if any(_belongs_to(each, path) for each in carried)):
        view = await with_marks(demo, some)
        for path in some:
            if path in chosen or await published_base(view, path) is not None:
                rest[path] = documents[path]
    return rest


async def without_never_live(demo: View, change_ids: list[str], changed: OfChanges) -> OfChanges:
    """A change of schema also rewrites entries that were never published. That does not make them its own."""
    headers = [await find_header(demo, change_id) for change_id in change_ids]
    carried = [each for header in headers if header for each in header.get("carries", [])]
    followers = (path for path in changed.with_other_work if path.folder != "schemas" and path != REGISTRY)
    left_out = set()
    for some in in_pages(path for path in followers if any(_belongs_to(each, path) for each in carried)):
        view = await with_marks(demo, some)
        left_out |= {path for path in some if await published_base(view, path) is None}
    return OfChanges(
        {path: each for path, each in changed.documents.items() if path not in left_out},
        [path for path in changed.with_other_work if path not in left_out],
    )


def why_it_goes(carrying: Carrying) -> Needed:
    why = (
        f"The fields of {in_words(carrying['schema'].rpartition('/')[2])} were renamed or changed kind. "
        "That goes live whole, with every entry and template that followed."
    )
    return Needed(path=f"schemas/{carrying['schema']}", why=why)


async def _unpublished_changes(demo: View, paths: Iterable[DocPath]) -> dict[DocPath, list[str]]:
    listed = list(paths)
    marks = await demo.only([]).fetch(map(demo.space.unpublished, listed))
    return {path: mark_in(mark).get("changes", []) for path, mark in zip(listed, marks, strict=True) if mark}


def _belongs_to(carrying: Carrying, path: DocPath) -> bool:
    """Whether the change of schema can have written this document. Its change may hold other work too."""
    schema = DocPath("schemas", carrying["schema"])
    if path.is_content:
        return carrying["schema"] in path.schema_ids
    return path in (schema, REGISTRY) or path.folder in SOURCE_KEYS


def _shares_a_key(carrying: Carrying, path: DocPath, carried: Carried) -> bool:
    if not _belongs_to(carrying, path) or (carried.parts is None and carried.rev is None):
        return False
    keys = [key for _, key in carried.parts] if carried.parts is not None else [()]
    if path.folder == "schemas":
        return any(len(key) < 2 or key[1] in carrying["keys"] for key in keys)
    if path == REGISTRY:
        return False
    ours = carrying["keys"] if path.is_content else SOURCE_KEYS[path.folder]
    return any(not key or key[0] in ours for key in keys)
