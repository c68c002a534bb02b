"""Every value inside a document, paired with the field that declares it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from storewright.content.fields.declarations import item_field
from storewright.content.fields.index import FieldIndex, Fields
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.jsontext import Json

# Each stored element's fields, by its id.
Elements = Mapping[str, list[FieldDeclaration]]


class Typed(NamedTuple):
    """A value at its dotted `key`. `field` is None where nothing declares it."""

    key: str
    value: Any
    field: ValueDeclaration | None


def is_rich_text(value: object) -> bool:
    return isinstance(value, dict) and value.get("type") == "html"


def is_placement(value: object) -> bool:
    return isinstance(value, dict) and value.get("type") == "element" and isinstance(value.get("id"), str)


def typed_values(
    values: Json, fields: list[FieldDeclaration], elements: Elements, prefix: str = ""
) -> Iterator[Typed]:
    """Every value, outermost first. Rich text and JSON-LD are leaves.

    A placement's data is declared by its element.
    A list's items that nothing declares are left out if they are numbers, booleans or empty.
    """
    # A stack, since nested generators would hand each value up through every level.
    index = FieldIndex()
    pending = [_members(values, index.of(fields), prefix)]
    while pending:
        for typed in pending[-1]:
            yield typed
            if isinstance(typed.value, dict | list) and typed.value:
                pending.append(_inside(typed, elements, index))
                break
        else:
            pending.pop()


def _members(values: Json, fields: Fields, prefix: str) -> Iterator[Typed]:
    for key, value in values.items():
        yield Typed(prefix + key, value, fields.by_key.get(key))


def _inside(typed: Typed, elements: Elements, index: FieldIndex) -> Iterator[Typed]:
    key, value, field = typed
    if kind_of(field).is_structured_data or is_rich_text(value):
        return
    if isinstance(value, list):
        item = item_field(field) if field and field["kind"] == "list" else None
        for place, member in enumerate(value):
            if item or (member and isinstance(member, str | dict | list)):
                yield Typed(f"{key}.{place}", member, item)
    elif is_placement(value):
        if isinstance(data := value.get("data"), dict):
            yield from _members(data, index.of(elements.get(value["id"], [])), f"{key}.data.")
    elif "@type" not in value:
        fields = field.get("fields") if field and field["kind"] == "object" else None
        yield from _members(value, index.of(fields or []), f"{key}.")
