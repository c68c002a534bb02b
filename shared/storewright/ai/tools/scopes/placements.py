"""A document's placements of components, and the tool that changes one of them alone."""

from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

from pydantic import Field

from storewright.ai.tools.kit.tool import Result
from storewright.ai.tools.scopes.document_buffer import DocumentBuffer
from storewright.ai.tools.scopes.documents import NodeDocument, open_document, root_of
from storewright.ai.tools.scopes.entries import ScopedEntry
from storewright.ai.tools.scopes.scope_tool import scope_tool
from storewright.ai.tools.scopes.snapshots import Ref, SiteSnapshot
from storewright.api.shapes import Shape
from storewright.content.documents.keys import value_at
from storewright.content.documents.merge import Merge
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.typed import is_placement, typed_values
from storewright.content.templates.handlebars.offsets import placed_words
from storewright.content.templates.handlebars.scanner import Tag, Word
from storewright.content.templates.nodes.tree import Tree
from storewright.errors import ApiError
from storewright.jsontext import Json, as_text, is_number

_LISTED = 100


class Placement(NamedTuple):
    # A key of the page's entry, or `marker:N` for the template's Nth `{{element "id"}}`.
    id: str
    element: str
    data: Json | None = None
    marker: Tag | None = None


class UpdatePlacement(Shape):
    placement_id: str = Field(description="From site_read_document's placements.")
    document: Ref | None = Field(default=None, description="Default: the current one.")
    data: Json = Field(default_factory=dict, description="The component's fields to set.")
    detach: bool = Field(default=False, description="Give it a copy of the component, to edit by its nodes.")
    locale: str | None = None


def _placements(document: NodeDocument) -> Iterator[Placement]:
    for key, value, _ in typed_values(document.entry.values if document.entry else {}, [], {}):
        if is_placement(value):
            yield Placement(key, value["id"], value.get("data") or {})
    numbers = count(1)
    for marker in document.tree.parsed.markers:
        words = marker.words
        if words[:1] == (Word("path", "element"),) and words[1:] and words[1].kind == "string":
            yield Placement(f"marker:{next(numbers)}", words[1].text[1:-1], marker=marker)


def described_placements(document: NodeDocument) -> list[Result]:
    rows: list[Result] = []
    for placement, _ in zip(_placements(document), range(_LISTED), strict=False):
        texts = {key: text[:60] for key, text in (placement.data or {}).items() if isinstance(text, str)}
        shown: Result = {"marker": placement.marker.source[:80]} if placement.marker else {"data": texts}
        rows.append({"id": placement.id, "component": placement.element, **shown})
    return rows


@scope_tool("site_update_placement", "write", "content.write", subject=("placementId",))
async def update_placement(buffer: DocumentBuffer, args: UpdatePlacement) -> Result:
    """Change one placement of a component, and no other: its data, in the active locale, or with detach
    its markup. Editing a component's own nodes changes every page that places it."""
    if not args.data and not args.detach:
        raise ApiError("invalid", 'Give "data" to set, or "detach".')
    ref = args.document or SiteSnapshot.parse(buffer.ctx.editor).current
    document = await open_document(buffer, ref, args.locale)
    placements = {each.id: each for each in _placements(document)}
    if (placement := placements.get(args.placement_id)) is None:
        known = ", ".join(list(placements)[:_LISTED]) or "none"
        raise ApiError("not_found", f"This document's placements are: {known}.")
    if (element := await buffer.find(f"elements/{placement.element}")) is None:
        raise ApiError("not_found", f"There is no elements/{placement.element}.")
    fields = {field["key"]: field for field in element.get("fields", [])}
    if unknown := [key for key in args.data if key.partition(".")[0] not in fields]:
        raise ApiError(
            "invalid",
            f'The component has no field "{unknown[0][:60]}"; it has {", ".join(fields) or "none"}. '
            'To change its markup here alone, send "detach".',
        )
    result: Result = {"placementId": placement.id}
    copy = await _copy(buffer, placement.element, element, ref) if args.detach else None
    if copy:
        result |= {"component": copy, "rootNodeId": root_of("visualComponent", copy)}
    if placement.marker is None:
        assert document.entry
        return result | await _write_entry(buffer, document.entry, placement, args.data, copy)
    for key, value in args.data.items():
        if key not in fields or not kind_of(fields[key]).fits(value):
            raise ApiError("invalid", f'"{key[:60]}" must be {kind_of(fields.get(key)).expected}, set whole.')
    source = _with_options(document.tree.source, placement.marker, args.data, copy)
    document.tree = Tree(source, document.tree.kept)
    if args.data and len(await buffer.locales()) > 1:
        result["note"] = "A marker's values are the same in every language."
    return result | await document.save()


async def _copy(buffer: DocumentBuffer, element_id: str, element: Json, host: Ref) -> str:
    place = host.id.rpartition("/")[2]
    stem = f"{element_id[:60]}-{place[:60]}"
    name = stem
    numbers = count(2)
    while await buffer.find(f"elements/{name}") is not None:
        name = f"{stem}-{next(numbers)}"
    await buffer.put(f"elements/{name}", element | {"name": f"{element.get('name') or element_id} ({place})"})
    return name


async def _write_entry(
    buffer: DocumentBuffer, entry: ScopedEntry, placement: Placement, data: Json, copy: str | None
) -> Result:
    if data:
        patch = {f"{placement.id}.data.{key}": value for key, value in data.items()}
        await buffer.put(entry.path, Merge().apply(entry.values, patch))
    # A page's markup is the same in all its languages, so each translation of the placement takes the copy.
    for locale in await buffer.locales() if copy else ():
        path = f"{locale}/{entry.name}"
        values = await buffer.values(path)
        if value_at(values, [*placement.id.split("."), "id"]) == placement.element:
            await buffer.put(path, Merge().apply(values, {f"{placement.id}.id": copy}))
    return {"locale": entry.locale} if data else {}


def _with_options(source: str, marker: Tag, data: Json, copy: str | None) -> str:
    """The source, with the marker's options set, and its component exchanged for the copy."""
    words = list(placed_words(marker))
    splices = [(words[1][1], len(words[1][0].text), _literal(copy))] if copy else []
    added = dict(data)
    depth = 0
    for (word, _), (value, start) in pairwise(words):
        depth += (word == Word("bracket", "(")) - (word == Word("bracket", ")"))
        if depth == 0 and word.kind == "option" and word.text in added:
            if value.kind not in ("string", "number") and value.text not in ("true", "false"):
                raise ApiError(
                    "invalid",
                    f'"{word.text}" is bound in {marker.source[:120]}. Write the value that it shows.',
                )
            splices.append((start, len(value.text), _literal(added.pop(word.text))))
    last, start = words[-1]
    splices.append(
        (start + len(last.text), 0, "".join(f" {key}={_literal(each)}" for key, each in added.items()))
    )
    for start, length, text in sorted(splices, reverse=True):
        source = source[:start] + text + source[start + length :]
    return source


def _literal(value: object) -> str:
    if isinstance(value, str) and not value.endswith("\\"):
        return '"' + value.replace('"', '\\"') + '"'
    if isinstance(value, bool) or (is_number(value) and "e" not in str(value)):
        return as_text(value)
    raise ApiError(
        "invalid", "A marker takes only text, numbers, true and false. Bind any other value to a field."
    )
