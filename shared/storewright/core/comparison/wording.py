"""Reads what a review needs to put some documents in words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from storewright.content.comparison.differences import FILE_TEXT
from storewright.content.comparison.headlines import Versions, title_in
from storewright.content.comparison.vocabulary import Vocabulary
from storewright.content.documents.limits import MAX_TEXT_BYTES
from storewright.content.documents.paths import REGISTRY, WEB_SETTINGS, DocPath
from storewright.content.fields.placements import placed_ids
from storewright.content.files.names import is_text_type
from storewright.content.guards.uses import named_by, reference_keys, referenced_by
from storewright.core.comparison.source import Source
from storewright.core.space import View
from storewright.jsontext import Json

# Past this many, an element's fields are named by their keys, and an entry by its id.
_MAX_LOOKED_UP = 1000
_ID_CHARACTERS = 130


async def vocabulary_for(
    source: Source,
    documents: Sequence[Versions],
    collections: Iterable[str] = (),
    *,
    references: bool = False,
) -> Vocabulary:
    view = source.view
    locales = await view.locales()
    declaring = [DocPath("schemas", name) for name in collections]
    entries: list[tuple[str, str]] = []
    for path, before, after in documents:
        if path.is_content:
            declaring += [DocPath("schemas", name) for name in path.schema_ids]
            declaring += [DocPath("elements", name) for name in sorted(placed_ids([before, after]))]
            if path.locale != locales[0]:
                entries.append((path.collection, path.id))
        elif path.folder in ("schemas", "templates/web") and path.id.startswith("general/"):
            collection, _, entry_id = path.id.removeprefix("general/").partition("/")
            entries.append((collection, entry_id))
        elif path == WEB_SETTINGS:
            entries += [
                thing.entry for side in (before, after) for thing in named_by(path, side) if thing.entry
            ]
    declared = {path: values.get("fields") or [] for path, values in (await _read(view, declaring)).items()}
    commerce = await source.commerce() or {}
    words = Vocabulary(
        locales,
        await view.values(REGISTRY),
        commerce.get("currency") or "EUR",
        await view.time_zone(),
        declared,
    )
    if references:
        entries += _referred_to(documents, words)
    originals = await _read(
        view, [DocPath(f"{locales[0]}/{collection}", name) for collection, name in entries]
    )
    titles = {
        (path.collection, path.id): title for path, values in originals.items() if (title := title_in(values))
    }
    return replace(words, titles=titles, purged=source.purged)


def _referred_to(documents: Sequence[Versions], words: Vocabulary) -> list[tuple[str, str]]:
    elements = {path.id: fields for path, fields in words.declared.items() if path.folder == "elements"}
    if not any(map(reference_keys, words.declared.values())):
        return []
    things = []
    for path, before, after in documents:
        if path.is_content:
            old, new = (
                referenced_by(side or {}, words.fields_of(path), elements) for side in (before, after)
            )
            things += [*sorted(old ^ new), *sorted(old & new)]
    return [thing.entry for thing in things if thing.entry]


async def _read(view: View, paths: Iterable[DocPath]) -> dict[DocPath, Json]:
    """A document may name anything at all, so what cannot be a path is not asked for."""
    named = (path for path in dict.fromkeys(paths) if str(path).isprintable() and path.id)
    wanted = list(islice((path for path in named if len(str(path)) < 3 * _ID_CHARACTERS), _MAX_LOOKED_UP))
    await view.fetch(map(view.space.document, wanted))
    return {path: values for path in wanted if (values := await view.values(path)) is not None}


async def with_texts(source: Source, versions: Versions) -> Versions:
    """A stylesheet, script or other public text file is compared by its lines."""
    sides = (versions.before, versions.after)
    if versions.path.folder != "files" or not all(map(_is_compared_by_lines, filter(None, sides))):
        return versions
    read: list[Json | None] = []
    for record in sides:
        if record is None:
            read.append(None)
        elif (
            content := await source.call.blobs.get(f"{source.view.space.store_id}/{record['blob']}")
        ) is None:
            return versions
        else:
            read.append(record | {FILE_TEXT: content.decode(errors="replace")})
    return Versions(versions.path, read[0], read[1])


def _is_compared_by_lines(record: Json) -> bool:
    is_picture = record["contentType"].startswith("image/")
    is_text = is_text_type(record["contentType"]) and record["size"] <= MAX_TEXT_BYTES
    return is_text and not is_picture and not record.get("private")
